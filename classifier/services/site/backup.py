"""A backup is a zip of every table as JSON lines, with the migrations that describe them.

It does not depend on the database, and the counts are left out, since a recount gives them back.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from classifier.files.writing import replacing
from classifier.models import sequences, sql

FORMAT = 1
# Version 1.0 kept a label's change here until the learner had written it into the history.
CHANGES = "derived_change"
CHANGE_COLUMNS = ("lead_id", "external_id", "old_label", "new_label", "deleted", "action_id", "created_at")
# What zipfile raises for a file that is no zip, is cut short, is encrypted, or lacks a member.
BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError)
_MANIFEST = "manifest.json"
_MAX_MANIFEST_BYTES = 2**20
_FIRST_MIGRATION = ("classifier", "0001_initial")
_LEFT_OUT = ("sessions", "axes")


@dataclass(frozen=True)
class Manifest:
    format: int
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]  # by table
    highest_ids: dict[str, int] = field(default_factory=dict)


def member(table: str) -> str:
    return f"{table}.jsonl"


def models_after(migrations: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """By table, the models as those migrations left them."""
    state = MigrationLoader(None).project_state(list(migrations))
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.app_label not in _LEFT_OUT}


def _encoded(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _waiting_changes() -> list[tuple[Any, ...]]:
    """There are some only in a database that is about to be upgraded."""
    if CHANGES in connection.introspection.table_names():
        with connection.cursor() as cursor:
            columns = connection.introspection.get_table_description(cursor, CHANGES)
        if set(CHANGE_COLUMNS) <= {column.name for column in columns}:
            return sql.rows(f"SELECT {', '.join(CHANGE_COLUMNS)} FROM {CHANGES} ORDER BY id")
    return []


def _write_tables(archive: zipfile.ZipFile) -> None:
    loader = MigrationLoader(connection)
    migrations = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
    encode = json.JSONEncoder(ensure_ascii=False, default=_encoded).encode
    highest_ids, columns = sequences.highest(), {}
    for table, model in models_after(migrations).items():
        columns[table] = [column.attname for column in model._meta.concrete_fields]
        rows = model._base_manager.values_list(*columns[table], named=True)
        size = 10 if table == "classifier_filepart" else 2000
        with archive.open(member(table), "w", force_zip64=True) as lines:
            for page in sql.pages(rows, size):
                lines.write("".join(encode(row) + "\n" for row in page).encode())
    archive.writestr(member(CHANGES), "".join(encode(row) + "\n" for row in _waiting_changes()))
    archive.writestr(_MANIFEST, encode(asdict(Manifest(FORMAT, migrations, columns, highest_ids))))


def write(path: Path) -> None:
    """As of one moment, while others go on writing."""
    with (
        replacing(path) as file,
        sql.read_snapshot(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        _write_tables(archive)


def read_manifest(archive: zipfile.ZipFile) -> Manifest:
    """Raises one of `BAD_ZIP` unless leadcheck wrote it."""
    from pydantic import TypeAdapter  # slow to import, and most commands never need it

    with archive.open(_MANIFEST) as file:
        manifest = TypeAdapter(Manifest).validate_json(file.read(_MAX_MANIFEST_BYTES))
    if _FIRST_MIGRATION not in manifest.migrations:
        raise ValueError("another program's manifest")
    return manifest


def is_backup(path: Path) -> bool:
    """Whether the file is a backup and holds nothing else."""
    try:
        with zipfile.ZipFile(path) as archive:
            tables = [*read_manifest(archive).columns, CHANGES]
            return set(archive.namelist()) <= {_MANIFEST, *map(member, tables)}
    except BAD_ZIP:
        return False
