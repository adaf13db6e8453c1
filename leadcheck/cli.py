"""The `leadcheck` command."""

import gc
import io
import os
import sys

from leadcheck import __version__


def configure() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "leadcheck.settings"
    # The matrices are small, and idle BLAS threads would spin beside the server's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Files are read as many small lists and tuples, which would set the collector off all the time.
    gc.set_threshold(50_000)
    os.umask(0o077)


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
        return
    configure()
    if isinstance(sys.stdout, io.TextIOWrapper):  # scores are CSV in UTF-8, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError, NotSupportedError, OperationalError

    try:
        django.setup()
        execute_from_command_line(["leadcheck", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except (OperationalError, NotSupportedError) as error:
        sys.exit(f"The database failed: {' '.join(str(error).split())}")
    except DatabaseError as error:
        if type(error) is not DatabaseError:  # its subclasses are faults of ours, and need their traceback
            raise
        sys.exit(f"The database is damaged: {error}. Bring back a backup with restore --overwrite.")
    except KeyboardInterrupt:
        sys.exit(130)
