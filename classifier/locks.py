"""Locks between the processes that share a data folder. The system frees them when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import locks


@contextmanager
def held(folder: Path, name: str, wait: bool = True) -> Iterator[bool]:
    """Gives False if another process has the lock and `wait` is off."""
    with (folder / f".leadcheck-{name}.lock").open("ab") as file:
        yield locks.lock(file, locks.LOCK_EX | (0 if wait else locks.LOCK_NB))
