from classifier.admin import label_history, leads, rules, site_data, site_fields, users

__all__ = ["label_history", "leads", "rules", "site_data", "site_fields", "users"]
