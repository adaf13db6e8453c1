"""Figures about the model and the site."""
