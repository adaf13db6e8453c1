"""Floods and campaigns: noticing them, holding what matches, and deciding each as one."""
