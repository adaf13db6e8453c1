"""Leads and the lexicon, to and from files."""
