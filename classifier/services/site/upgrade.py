"""Bringing the database to this version's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier import locks
from classifier.learning import schema
from classifier.learning.hooks import pending_migrations
from classifier.models import Lead, sql
from classifier.services import Refusal
from classifier.services.site import backup


@contextmanager
def _alone() -> Iterator[None]:
    """Servers and commands that share a database may all be started at once."""
    if not sql.on_postgresql():
        with locks.held(settings.DATA_DIR, "migrate"):
            yield
        return
    sql.rows("SELECT pg_advisory_lock(hashtext('leadcheck_migrate'))")
    try:
        yield
    finally:
        sql.rows("SELECT pg_advisory_unlock(hashtext('leadcheck_migrate'))")


def is_new() -> bool:
    return Lead._meta.db_table not in connection.introspection.table_names()


def migrate(backups: Path) -> Path | None:
    """Returns the backup that was made first, if one was called for."""
    saved = None
    with _alone():
        pending = pending_migrations()
        if pending and not is_new() and not sql.on_postgresql():
            backups.mkdir(mode=0o700, exist_ok=True)
            backup.write(saved := backups / f"before-upgrade-{timezone.localtime():%Y%m%d-%H%M%S}.zip")
        if pending or not schema.is_installed():
            call_command("migrate", verbosity=0)
    return saved


def require_current() -> None:
    """A command sets up an empty installation, but leaves an upgrade to whoever runs the server."""
    with _alone():
        if is_new():
            call_command("migrate", verbosity=0)
        elif pending_migrations():
            raise Refusal(_("The database is from an older version. Run the start or migrate command first."))
