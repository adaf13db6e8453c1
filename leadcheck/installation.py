"""Where an installation keeps its data, and its secret key."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from classifier import locks
from leadcheck import databases

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
INSTALLED = (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent


def data_folder(chosen: str) -> Path:
    default = user_data_path("leadcheck", appauthor=False) if INSTALLED else ASSETS / ".data"
    folder = Path(chosen).expanduser().resolve() if chosen else default
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        # A folder that holds other things, such as /tmp, is not ours to close; our files in it are private.
        if not any(folder.iterdir()):
            folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder}: {error.strerror}. Set LEADCHECK_DATA_DIR to another."
        ) from error
    return folder


def secret_in_folder(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with locks.held(folder, "secret"):
            if not path.exists():  # another process may have been quicker
                with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                    draft.write(secrets.token_urlsafe(50))
                    draft.flush()
                    os.fsync(draft.fileno())
                Path(draft.name).replace(path)
    return path.read_text().strip()


def secret_in_database(database: dict[str, Any]) -> str:
    """Servers that share a database and no disk must still sign sessions alike."""
    try:
        import psycopg
    except ImportError as error:
        raise ImproperlyConfigured("PostgreSQL needs a driver: pip install 'psycopg[binary]'") from error

    names = {"dbname": "NAME", "user": "USER", "password": "PASSWORD", "host": "HOST", "port": "PORT"}
    given = {name: database[key] for name, key in names.items() if database.get(key)}
    try:
        with psycopg.connect(**given | database.get("OPTIONS", {})) as connection:
            databases.require_utf_8(connection)
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('leadcheck_secret'))")
            connection.execute("CREATE TABLE IF NOT EXISTS leadcheck_secret (value text NOT NULL)")
            connection.execute(
                "INSERT INTO leadcheck_secret SELECT %s WHERE NOT EXISTS (SELECT FROM leadcheck_secret)",
                [secrets.token_urlsafe(50)],
            )
            return str(connection.execute("SELECT value FROM leadcheck_secret").fetchall()[0][0])
    except psycopg.Error as error:
        raise ImproperlyConfigured(f"Cannot use DATABASE_URL: {' '.join(str(error).split())}") from error
