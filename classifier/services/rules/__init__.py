"""Rules: what they can test, matching them, and keeping them."""
