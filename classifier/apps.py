from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _


class ClassifierConfig(AppConfig):
    default = True
    name = "classifier"
    verbose_name = _("Lead checking")

    def ready(self) -> None:
        from classifier.learning import hooks
        from classifier.models import sequences
        from classifier.models.lead import leads_changed

        pre_migrate.connect(sequences.before_migrate, sender=self)
        post_migrate.connect(sequences.after_migrate, sender=self)
        pre_migrate.connect(hooks.before_migrate, sender=self)
        post_migrate.connect(hooks.after_migrate, sender=self)
        leads_changed.connect(hooks.learn_on_commit)


class AdminConfig(admin_apps.SimpleAdminConfig):
    """Admin's modules are imported with the URLs, which spares every command their cost."""

    default = False
    default_site = "classifier.admin_site.AdminSite"
