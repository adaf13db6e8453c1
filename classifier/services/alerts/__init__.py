"""Alerts: what raises them, how they read, and where they go."""
