from django.apps import AppConfig
from django.db.backends.signals import connection_created

from leadcheck import databases


class ProjectConfig(AppConfig):
    name = "leadcheck"

    def ready(self) -> None:
        connection_created.connect(databases.check_connection)
