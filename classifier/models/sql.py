"""Plain SQL, for the derived tables and the few paths where the ORM costs too much."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

T = TypeVar("T")
# Well under SQLite's limit of 32,766 parameters.
MAX_PARAMETERS = 5000
MAX_ID = 2**63 - 1


def on_postgresql() -> bool:
    return connection.vendor == "postgresql"


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return list(cursor.fetchall())


def run(statement: str, *parameters: Any) -> int:
    """Returns the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return int(cursor.rowcount)


def has_more_than(table: str, count: int) -> bool:
    return bool(rows(f"SELECT 1 FROM {table} LIMIT 1 OFFSET {count}"))


def marks(count: int) -> str:
    return ", ".join(["%s"] * count)


def insert(table: str, columns: Sequence[str], values: Iterable[Sequence[Any]]) -> None:
    """Store rows, whose values are ready for the database, by its fastest route."""
    target = f"{table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if on_postgresql():
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            # Many rows to a statement: one that fires triggers keeps a journal of each page it touches.
            for group in chunks(values, 500):
                tuples = ", ".join([f"({', '.join('?' * len(columns))})"] * len(group))
                flat = [value for row in group for value in row]
                connection.connection.execute(f"INSERT INTO {target} VALUES {tuples}", flat)


def chunks(items: Iterable[T], size: int = MAX_PARAMETERS) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def stamp(name: str) -> int:
    """A number that triggers replace whenever the named tables change."""
    return int(rows("SELECT stamp FROM derived_stamp WHERE name = %s", name)[0][0])


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Read the database as of one moment, without holding up writers."""
    if connection.in_atomic_block:
        yield
        return
    run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if on_postgresql() else "BEGIN DEFERRED")
    try:
        yield
    finally:
        run("ROLLBACK")


def pages(rows: QuerySet[Any, T], size: int = 2000, key: str = "pk") -> Iterator[list[T]]:
    """Any number of rows in the order of a unique column, which must be among their values.

    Each page is found by key and not by offset, so the last costs what the first does, and rows may be
    changed or deleted on the way. Give tuples their names (`named=True`).
    """
    name = rows.model._meta.pk.attname if key == "pk" else key
    rows = rows.order_by(name)
    page = list(rows[:size])
    while page:
        last = page[-1]
        after = last[name] if isinstance(last, dict) else getattr(last, name, last)
        yield page
        page = list(rows.filter(**{f"{name}__gt": after})[:size]) if len(page) == size else []


def raw_pages(table: str, columns: Sequence[str], size: int) -> Iterator[list[tuple[Any, ...]]]:
    """As `pages`, without the ORM. Each row starts with its id."""
    select = f"SELECT id, {', '.join(columns)} FROM {table} WHERE id > %s ORDER BY id LIMIT {size}"
    after = -MAX_ID
    while page := rows(select, after):
        yield page
        if len(page) < size:  # or a slow reader would never get past the rows that keep arriving
            return
        after = page[-1][0]
