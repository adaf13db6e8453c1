"""Loading a backup in place of whatever the installation holds."""

import base64
import json
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Max
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from classifier.learning import schema
from classifier.models import Event, Lead, LexiconTerm, Rule, Token, sequences, sql
from classifier.services import Refusal
from classifier.services.checking import activity
from classifier.services.feed import events
from classifier.services.site import backup

# As against a database that is busy, full or read-only. A search index that lacks a part gives SQLITE_ERROR.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _is_damaged() -> bool:
    if sql.on_postgresql():
        return False
    try:
        for table in connection.introspection.table_names():
            sql.rows(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return sql.rows("PRAGMA quick_check(1)") != [("ok",)]
    except DatabaseError as error:
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            return True
        raise


@contextmanager
def _database_set_aside() -> Iterator[Path]:
    """Move SQLite's files to a folder of their own, and back again if what follows fails."""
    database = Path(connection.settings_dict["NAME"])
    names = [database.name + suffix for suffix in ("", "-wal", "-shm")]

    def move(source: Path, target: Path) -> None:
        connection.close()
        for name in names:
            (target / name).unlink(missing_ok=True)
            if (source / name).exists():
                (source / name).rename(target / name)

    aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=database.parent))
    move(database.parent, aside)
    try:
        yield aside
    except BaseException:
        move(aside, database.parent)
        aside.rmdir()
        raise


def _holds_data() -> bool:
    tables = connection.introspection.table_names()
    owned = {model._meta.db_table: "TRUE" for model in (Lead, LexiconTerm, Token, get_user_model())}
    owned[Rule._meta.db_table] = "starter = ''"
    return any(
        table in tables and sql.rows(f"SELECT 1 FROM {table} WHERE {own} LIMIT 1")
        for table, own in owned.items()
    )


def _decoder(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.dumps
    if isinstance(field, models.BinaryField):
        return base64.b64decode
    if isinstance(field, models.DateTimeField):
        return lambda text: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(text))
    return None


def _rows(archive: zipfile.ZipFile, table: str, decoders: list[Any]) -> Iterator[list[Any]]:
    needed = [(place, decode) for place, decode in enumerate(decoders) if decode]
    with archive.open(backup.member(table)) as lines:
        for line in lines:
            if len(row := json.loads(line)) != len(decoders):
                raise ValueError(f"a row of {table} does not fit its columns")
            for place, decode in needed:
                if row[place] is not None:
                    row[place] = decode(row[place])
            yield row


def _drop_everything() -> None:
    schema.drop_triggers()
    ours = {*connection.introspection.django_table_names(), "django_migrations", *schema.TABLES}
    for table in ours & set(connection.introspection.table_names()):
        sql.run(f"DROP TABLE {table}{' CASCADE' * sql.on_postgresql()}")


def _create_tables(migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(step, backwards) for step, backwards in whole if (step.app_label, step.name) in migrations]
    executor.migrate(targets=[], plan=plan)


def _fill_tables(archive: zipfile.ZipFile, manifest: backup.Manifest) -> None:
    tables = backup.models_after(manifest.migrations)
    for table, model in tables.items():
        fields = {field.attname: field for field in model._meta.concrete_fields}
        chosen = [fields[name] for name in manifest.columns[table]]
        sql.run(f"DELETE FROM {table}")
        sql.insert(
            table, [field.column for field in chosen], _rows(archive, table, list(map(_decoder, chosen)))
        )
    for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
        sql.run(statement)
    sequences.raise_to(manifest.highest_ids)
    connection.check_constraints()
    if sql.on_postgresql():  # it alters no table that has checks waiting, and migrations are to follow
        sql.run("SET CONSTRAINTS ALL IMMEDIATE")
    if changes := list(_rows(archive, backup.CHANGES, [None] * len(backup.CHANGE_COLUMNS))):
        # As version 1.0 left them, for the migration that takes them into the history.
        columns = "lead_id bigint, external_id text, old_label text, new_label text, deleted boolean"
        sql.run(
            f"CREATE TABLE {backup.CHANGES} (id bigint, {columns}, action_id bigint, created_at timestamptz)"
        )
        numbered = [(number, *change) for number, change in enumerate(changes)]
        sql.insert(backup.CHANGES, ("id", *backup.CHANGE_COLUMNS), numbered)


def _highest_lead_in_history() -> int:
    """For a backup that does not say how far its ids had gone."""
    edits = LogEntry.objects.filter(content_type__app_label="classifier", content_type__model="lead")
    return max(
        Event.objects.aggregate(id=Max("lead_id", default=0))["id"],
        edits.aggregate(id=Max(Cast("object_id", models.BigIntegerField()), default=0))["id"],
    )


def _load(archive: zipfile.ZipFile, manifest: backup.Manifest) -> None:
    given_out_here = sequences.highest()
    _drop_everything()
    _create_tables(manifest.migrations)
    _fill_tables(archive, manifest)
    call_command("migrate", verbosity=0)
    activity.catch_up(wholly=True)
    sequences.raise_to(given_out_here)
    sequences.raise_to({Lead._meta.db_table: _highest_lead_in_history()})
    events.skip_lost_cursors()


def _restore(archive: zipfile.ZipFile, overwrite: bool) -> Path | None:
    manifest = backup.read_manifest(archive)
    if manifest.format > backup.FORMAT or set(manifest.migrations) - set(MigrationLoader(None).graph.nodes):
        raise Refusal(_("This backup was made by a newer leadcheck. Upgrade this one first."))
    is_damaged = _is_damaged()
    if is_damaged and not overwrite:
        raise Refusal(_("This installation's database is damaged. To replace it, add --overwrite."))
    if not overwrite and _holds_data():
        raise Refusal(_("This installation already holds data. To replace it, add --overwrite."))
    with (
        _database_set_aside() if is_damaged else nullcontext() as aside,
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        _load(archive, manifest)
    return aside


def restore(path: Path, overwrite: bool) -> Path | None:
    """If anything fails, the installation is as it was. Returns where a damaged database was put."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _restore(archive, overwrite)
    except OperationalError:
        raise  # the database's fault, such as a full disk
    except (*backup.BAD_ZIP, LookupError, TypeError, OverflowError, DatabaseError) as error:
        raise Refusal(_("This is not a leadcheck backup, or it is damaged. Nothing was changed.")) from error
