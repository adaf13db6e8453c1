"""Holding a job while it runs, and the files that belong to it."""

import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Q
from django.utils import timezone

from classifier.models import FilePart, Job

LEASE = timedelta(seconds=15)
FILES_KEPT = timedelta(days=7)
_PART_BYTES = 2**21
_SECONDS_BETWEEN_REPORTS = 0.5
Progress = Callable[[str, int, int], None]


class LostJob(Exception):
    """Another process has taken the job over."""


class Run:
    """One process's hold on a job."""

    def __init__(self, job: Job, on_progress: Progress | None = None) -> None:
        self.job, self._on_progress, self._reported = job, on_progress, 0.0

    def save(self, **fields: Any) -> None:
        """Within a transaction, this also keeps anyone from taking the job until it ends."""
        held = Job.objects.filter(pk=self.job.pk, holder=self.job.holder)
        if not held.update(lease_until=timezone.now() + LEASE, **fields):
            raise LostJob
        for name, value in fields.items():
            setattr(self.job, name, value)

    def progress(self, phase: str, done: int = 0, total: int = 0) -> None:
        if phase != self.job.phase or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.save(phase=phase, done=done, total=total)
            if self._on_progress:
                self._on_progress(phase, done, total)

    def finish(self, state: str = Job.State.DONE, **outcome: Any) -> None:
        self.save(state=state, outcome=self.job.outcome | outcome, attempts=0)

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Renews the lease through steps that report no progress."""
        stop = threading.Event()

        def renew() -> None:
            while not stop.wait(LEASE.total_seconds() / 4):
                with suppress(LostJob, DatabaseError):
                    self.save()
                connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


def take(job: Job, on_progress: Progress | None = None) -> Run | None:
    """None if someone else has taken it since it was read."""
    hold = {
        "holder": secrets.token_hex(16),
        "state": Job.State.RUNNING,
        "lease_until": timezone.now() + LEASE,
        "attempts": job.attempts + 1,
    }
    if not Job.objects.filter(pk=job.pk, holder=job.holder, state=job.state).update(**hold):
        return None
    job.refresh_from_db()
    return Run(job, on_progress)


def take_next() -> Run | None:
    abandoned = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    job = Job.objects.filter(Q(state=Job.State.QUEUED) | abandoned, command_key="").order_by("id").first()
    return take(job) if job else None


def an_import_is_running() -> bool:
    return Job.objects.filter(
        step=Job.Kind.IMPORT, state=Job.State.RUNNING, lease_until__gt=timezone.now()
    ).exists()


def store_blocks(job: Job, role: str, blocks: Iterable[bytes]) -> None:
    for block in blocks:
        FilePart.objects.create(job=job, role=role, data=block)


def store_file(job: Job, role: str, file: IO[bytes]) -> None:
    job.parts.filter(role=role).delete()
    file.seek(0)
    store_blocks(job, role, iter(partial(file.read, _PART_BYTES), b""))


def blocks(job: Job, role: str) -> Iterator[bytes]:
    for key in list(job.parts.filter(role=role).order_by("id").values_list("id", flat=True)):
        yield bytes(FilePart.objects.values_list("data", flat=True).get(pk=key))


def scratch_file() -> IO[bytes]:
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


@contextmanager
def on_disk(job: Job, role: str) -> Iterator[Path]:
    folder = settings.FILE_UPLOAD_TEMP_DIR
    with tempfile.TemporaryDirectory(prefix=f"job-{job.pk}-", dir=folder) as scratch:
        path = Path(scratch) / "file"
        with path.open("wb") as file:
            file.writelines(blocks(job, role))
        yield path


def delete_files(job: Job) -> None:
    """The uploads and results. What undo and the check for repeats need stays."""
    with transaction.atomic():
        job.parts.exclude(role__in=[FilePart.Role.DIGESTS, FilePart.Role.REPLACED]).delete()
        outcome = {name: value for name, value in job.outcome.items() if name not in ("problems", "changes")}
        Job.objects.filter(pk=job.pk).update(outcome=outcome | {"files_deleted": True})


def delete_old_files() -> None:
    old = Job.objects.filter(created_at__lt=timezone.now() - FILES_KEPT).exclude(
        outcome__has_key="files_deleted"
    )
    for job in old:
        if job.command_key or not job.is_busy:
            delete_files(job)
    # A killed process leaves its working copy behind.
    for folder in Path(str(settings.FILE_UPLOAD_TEMP_DIR)).glob("job-*"):
        if not Job.objects.filter(pk=int(folder.name.split("-")[1]), state=Job.State.RUNNING).exists():
            shutil.rmtree(folder, ignore_errors=True)
