"""The highest id that each table has given out. History names deleted rows by id, so none is used twice."""

from collections.abc import Mapping
from typing import Any

from django.db import connection

from classifier.models import sql

_before_migrating: dict[str, int] = {}


def _sequences() -> dict[str, str]:
    """By table, for those of our tables that exist and number their rows."""
    tables = connection.introspection.django_table_names(only_existing=True)
    with connection.cursor() as cursor:
        return {
            table: sequence.get("name", table)
            for table in tables
            for sequence in connection.introspection.get_sequences(cursor, table)
        }


def highest() -> dict[str, int]:
    if sql.on_postgresql():
        last = "SELECT coalesce(pg_sequence_last_value(%s), 0)"
    else:
        last = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s"
    return {table: sql.rows(last, sequence)[0][0] for table, sequence in _sequences().items()}


def raise_to(ids: Mapping[str, int]) -> None:
    """Make each table's next id greater than the one given. None is ever lowered."""
    sequences = _sequences()
    for table, last in highest().items():
        if ids.get(table, 0) <= last:
            continue
        if sql.on_postgresql():
            sql.rows("SELECT setval(%s, %s)", sequences[table], ids[table])
        else:
            sql.run("DELETE FROM sqlite_sequence WHERE name = %s", table)
            sql.run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, ids[table])


def before_migrate(**kwargs: Any) -> None:
    """SQLite rebuilds a table to alter it, and then knows only of the ids that are still in it."""
    _before_migrating.update(highest())


def after_migrate(**kwargs: Any) -> None:
    raise_to(_before_migrating)
    _before_migrating.clear()
