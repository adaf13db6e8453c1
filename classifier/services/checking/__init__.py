"""From a lead to its verdict, and keeping that verdict current."""
