"""What leadcheck needs of a database."""

import sqlite3
from typing import Any

from django.core.exceptions import ImproperlyConfigured

_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
_SQLITE_ADVICE = "Use a Python with a newer SQLite, or set DATABASE_URL to a PostgreSQL database."


def require_usable_sqlite() -> None:
    """The library, and not the file: a damaged one must not keep `restore` from starting."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise ImproperlyConfigured(f"SQLite {found} is too old: {needed} is needed. {_SQLITE_ADVICE}")
    probe = sqlite3.connect(":memory:")
    try:
        probe.execute("CREATE VIRTUAL TABLE probe USING fts5(terms)")
        probe.execute("SELECT json('1')")
    except sqlite3.OperationalError as error:
        raise ImproperlyConfigured(f"SQLite lacks FTS5 or JSON ({error}). {_SQLITE_ADVICE}") from error
    finally:
        probe.close()


def require_utf_8(postgresql: Any) -> None:
    """Of a psycopg connection."""
    if (encoding := postgresql.info.parameter_status("server_encoding")) != "UTF8":
        raise ImproperlyConfigured(
            f"The database in DATABASE_URL is {encoding}, and must be UTF-8. Make one with:"
            " CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0"
        )


def check_connection(connection: Any, **kwargs: Any) -> None:
    if connection.vendor == "postgresql":
        require_utf_8(connection.connection)
