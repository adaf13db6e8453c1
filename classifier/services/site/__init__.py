"""The installation: roles, API tokens, set-up, settings, backup and upgrade."""
