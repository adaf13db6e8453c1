"""Masking and erasing personal data."""
