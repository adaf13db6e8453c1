from classifier.admin import leads, site_data, users

__all__ = ["leads", "site_data", "users"]
