"""A workbook's sheets, unpacked by another process into a scratch file and read from there."""

import os
import pickle
import subprocess
import sys
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from classifier import scratch
from classifier.files import FileError, Row, limits, unpacking


def _check_unpacked_size(path: Path) -> None:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            message = _("The workbook unpacks to more than the limit of %(limit)s MB. Save it as CSV.")
            raise FileError(message % {"limit": limits.MAX_UNPACKED_BYTES // 2**20})


class Workbook:
    def __init__(self, path: Path, only: str, hidden_too: bool) -> None:
        """With `only`, the other sheets are named but have no rows."""
        _check_unpacked_size(path)
        self._file = scratch.file()
        weakref.finalize(self, self._file.close)
        self._unpack(path, only, hidden_too)
        self._batches = unpacking.contents(self._file)
        self.names = list(self._batches)

    def _unpack(self, path: Path, only: str, hidden_too: bool) -> None:
        budget = limits.workbook_budget(path.stat().st_size)
        arguments = [path, only, "yes" * hidden_too, budget.memory, budget.seconds, budget.output]
        ended = subprocess.run(
            [sys.executable, "-P", "-m", unpacking.__name__, *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=self._file,
            stderr=subprocess.PIPE,
        )
        if ended.returncode == unpacking.TOO_LARGE or ended.returncode < 0:  # a signal, at a limit
            message = _(
                "The workbook is past the limit for a file of its size: a sheet spans too many cells or"
                " repeats too much text. Clear far-off cells, or save the sheet as CSV."
            )
            raise FileError(message)
        if ended.returncode:
            message = _("The workbook cannot be opened: it is damaged, or protected by a password.")
            raise FileError(message) from ChildProcessError(ended.stderr.decode(errors="replace"))

    def rows(self, name: str) -> Iterator[Row]:
        for start in self._batches[name]:
            self._file.seek(start)
            yield from pickle.load(self._file)
