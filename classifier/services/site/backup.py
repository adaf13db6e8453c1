"""A backup is a zip of every table as JSON lines, with the migrations that describe them.

It does not depend on the database, and the counts are left out, since a recount gives them back.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from classifier.files.writing import replacing
from classifier.learning import learner, schema
from classifier.models import Lead, LexiconTerm, ListEntry, Token, sql
from classifier.services import Refusal

FORMAT = 1
_MANIFEST = "manifest.json"
_LEFT_OUT = ("sessions", "axes")
_CHANGES = "derived_change"


def _tables(migrations: list[Any]) -> dict[str, Any]:
    """The models as those migrations left them."""
    state = MigrationLoader(None).project_state([tuple(key) for key in migrations])
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.app_label not in _LEFT_OUT}


def _encoded(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _write_tables(archive: zipfile.ZipFile) -> None:
    loader = MigrationLoader(connection)
    migrations = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
    encode = json.JSONEncoder(ensure_ascii=False, default=_encoded).encode
    columns = {}
    for table, model in _tables(migrations).items():
        columns[table] = [field.attname for field in model._meta.concrete_fields]
        rows = model._base_manager.order_by("pk").values_list(*columns[table])
        size = 10 if table == "classifier_filepart" else 2000
        with archive.open(f"{table}.jsonl", "w", force_zip64=True) as member:
            page = list(rows[:size])
            key = columns[table].index(model._meta.pk.attname)
            while page:
                member.write("".join(encode(row) + "\n" for row in page).encode())
                page = list(rows.filter(pk__gt=page[-1][key])[:size])
    # Label changes that the learner has not yet written into the history.
    waiting = f"SELECT {', '.join(learner.EVENT_SOURCE)} FROM {_CHANGES} ORDER BY id"
    changes = sql.rows(waiting) if _CHANGES in connection.introspection.table_names() else []
    archive.writestr(f"{_CHANGES}.jsonl", "".join(encode(row) + "\n" for row in changes))
    archive.writestr(_MANIFEST, encode({"format": FORMAT, "migrations": migrations, "columns": columns}))


def write(path: Path) -> None:
    """As of one moment, while others go on writing."""
    with (
        replacing(path) as file,
        sql.read_snapshot(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        _write_tables(archive)


def is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, _MANIFEST).exists()


def holds_data() -> bool:
    tables = connection.introspection.table_names()
    owned = [model._meta.db_table for model in (Lead, LexiconTerm, ListEntry, Token, get_user_model())]
    return any(table in tables and sql.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in owned)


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
    with archive.open(f"{table}.jsonl") as member:
        for line in member:
            row = json.loads(line)
            for place, decode in needed:
                if row[place] is not None:
                    row[place] = decode(row[place])
            yield row


def _drop_everything() -> None:
    schema.drop_triggers()
    ours = {*connection.introspection.django_table_names(), "django_migrations", *schema.TABLES}
    for table in ours & set(connection.introspection.table_names()):
        sql.run(f"DROP TABLE {table}{' CASCADE' * sql.on_postgresql()}")


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    _drop_everything()
    executor = MigrationExecutor(connection)
    executor.migrate(targets=[], plan=_plan(executor, manifest["migrations"]))
    tables = _tables(manifest["migrations"])
    for table, model in tables.items():
        fields = {field.attname: field for field in model._meta.concrete_fields}
        chosen = [fields[name] for name in manifest["columns"][table]]
        sql.run(f"DELETE FROM {table}")
        sql.insert(
            table, [field.column for field in chosen], _rows(archive, table, list(map(_decoder, chosen)))
        )
    for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
        sql.run(statement)
    connection.check_constraints()
    schema.create_tables()
    sql.insert(_CHANGES, learner.EVENT_SOURCE, _rows(archive, _CHANGES, []))
    call_command("migrate", verbosity=0)


def _plan(executor: MigrationExecutor, migrations: list[Any]) -> list[Any]:
    wanted = {tuple(key) for key in migrations}
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return [step for step in whole if (step[0].app_label, step[0].name) in wanted]


def restore(path: Path, overwrite: bool) -> None:
    """One transaction: if anything fails, the installation is as it was."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            known = MigrationLoader(None).graph.nodes
            if manifest["format"] > FORMAT or any(tuple(key) not in known for key in manifest["migrations"]):
                raise Refusal(_("This backup was made by a newer leadcheck. Upgrade this one first."))
            if holds_data() and not overwrite:
                raise Refusal(_("This installation already holds data. To replace it, add --overwrite."))
            with connection.constraint_checks_disabled(), transaction.atomic():
                _load(archive, manifest)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, IntegrityError) as error:
        raise Refusal(_("This is not a leadcheck backup, or it is damaged. Nothing was changed.")) from error
    learner.drain()
