"""The files that belong to a job, and their working copies on disk."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import IO

from django.db import transaction
from django.utils import timezone

from classifier import scratch
from classifier.models import FilePart, Job

FILES_KEPT = timedelta(days=7)
# What undo and the check for repeats need.
LASTING = (FilePart.Role.DIGESTS, FilePart.Role.REPLACED)
_PART_BYTES = 2**21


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


@contextmanager
def on_disk(job: Job, role: str) -> Iterator[Path]:
    with scratch.folder() as folder:
        path = folder / "file"
        with path.open("wb") as file:
            file.writelines(blocks(job, role))
        yield path


def delete_files(job: Job) -> None:
    """The uploads and results."""
    with transaction.atomic():
        job.parts.exclude(role__in=LASTING).delete()
        outcome = {name: value for name, value in job.outcome.items() if name not in ("problems", "changes")}
        Job.objects.filter(pk=job.pk).update(outcome=outcome | {"files_deleted": True})


def delete_old_files() -> None:
    long_ago = timezone.now() - FILES_KEPT
    old = Job.objects.filter(created_at__lt=long_ago).exclude(outcome__has_key="files_deleted")
    for job in old:
        if job.command_key or not job.is_busy:
            delete_files(job)
    # A preview or a failure still says whom it was for.
    unfinished = (Job.State.ASKING, Job.State.FAILED)
    Job.objects.filter(kind=Job.Kind.ERASE, state__in=unfinished, created_at__lt=long_ago).delete()
