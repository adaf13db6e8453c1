from classifier.admin import alerts, label_history, leads, rules, site_data, site_fields, users, webhooks

__all__ = ["alerts", "label_history", "leads", "rules", "site_data", "site_fields", "users", "webhooks"]
