from classifier.admin import label_history, leads, site_data, users

__all__ = ["label_history", "leads", "site_data", "users"]
