"""Working files on disk. They hold leads, so none may outlive its process, however that ends."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import locks
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

_PREFIX = "leadcheck-scratch-"
_LOCK = "lock"
_MARK = b"leadcheck made this folder, and deletes it once this file is no longer locked.\n"


def file() -> IO[bytes]:
    """A file without a name, which the system frees when it is closed or the process dies."""
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


@contextmanager
def folder() -> Iterator[Path]:
    """An empty folder, for libraries that need names. After a kill, the next `sweep` removes it."""
    sweep()
    with (
        tempfile.TemporaryDirectory(
            prefix=_PREFIX, dir=settings.FILE_UPLOAD_TEMP_DIR, ignore_cleanup_errors=True
        ) as made,
        Path(made, _LOCK).open("wb", buffering=0) as lock,
    ):
        locks.lock(lock, locks.LOCK_EX)
        lock.write(_MARK)
        # Emptied while the mark still stands, so that a kill in between leaves nothing unmarked.
        with tempfile.TemporaryDirectory(dir=made) as inner:
            yield Path(inner)


def sweep() -> None:
    """Remove the folders of processes that have died. The data folder may hold other people's things too."""
    for path in Path(str(settings.FILE_UPLOAD_TEMP_DIR)).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError), path.open("rb") as lock:
            if locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB) and lock.read(len(_MARK)) == _MARK:
                shutil.rmtree(path.parent)


class UploadHandler(FileUploadHandler):
    """Keeps a large upload in a file without a name. Django's own handler leaves its file after a kill."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = file()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)
