"""Whether the data folder's disk has room."""

import shutil

from django.conf import settings

from classifier import scratch

_RESERVE_BYTES = 64 * 2**20  # what SQLite's log may grow to
_RESERVE_SHARE = 0.05  # of a disk that is too small for that


def is_nearly_full() -> bool:
    usage = shutil.disk_usage(settings.DATA_DIR)
    return usage.free < min(_RESERVE_BYTES, _RESERVE_SHARE * usage.total)


def can_be_written() -> bool:
    """Free space alone would not show a quota, or a disk that has turned read-only."""
    try:
        with scratch.file() as probe:
            probe.write(bytes(4096))
        return not is_nearly_full()
    except OSError:
        return False
