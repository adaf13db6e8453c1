"""Searching jobs and their stored files for a contact."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.db import DatabaseError
from django.utils.translation import gettext as _

from classifier.evidence.placeholders import ERASED
from classifier.files import values
from classifier.files.sheets import Sheet, open_sheets
from classifier.models import FilePart, Job, sql
from classifier.services.jobs import stored_files
from classifier.services.jobs.leases import Progress
from classifier.services.jobs.records.erasure import Place
from classifier.services.jobs.records.files import FileOptions
from classifier.services.privacy.subject import Subject
from classifier.services.privacy.traces import Trace, sample
from classifier.services.transfer import differences

logger = logging.getLogger("leadcheck.jobs")
_SHEETS = (FilePart.Role.UPLOAD, FilePart.Role.RESULT, FilePart.Role.PROBLEMS)


def _texts_in(data: Any) -> Iterator[str]:
    """Of parsed JSON or a sheet's row, with numbers as they would be typed."""
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list | tuple):
        for item in data:
            yield from _texts_in(item)
    elif data:
        yield values.as_text(data)


def _holds(subject: Subject, data: Any) -> bool:
    return any(map(subject.is_in, _texts_in(data)))


def _without(subject: Subject, data: Any) -> Any:
    """JSON of the same shape, less each text that holds the contact."""
    if isinstance(data, dict):
        return {key: _without(subject, item) for key, item in data.items() if not subject.mentions(key)}
    if isinstance(data, list):
        return [_without(subject, item) for item in data]
    return ERASED if isinstance(data, str) and subject.is_in(data) else data


def _sheets(job: Job, role: str, path: Path) -> list[Sheet]:
    """All of a workbook. A text file is read once, under the separator that parts it into the most cells."""
    encoding = job.options_as(FileOptions).reading.encoding if role == FilePart.Role.UPLOAD else "utf-8"
    sheets = open_sheets(path, hidden_too=True, encoding=encoding)
    if sheets and sheets[0].separator:
        return [max(sheets, key=lambda sheet: sum(len(cells) for _number, cells in sheet.head))]
    return sheets


def _file_holds(subject: Subject, job: Job, role: str) -> bool:
    if role not in _SHEETS:
        return any(_holds(subject, json.loads(block)) for block in stored_files.blocks(job, role))
    with stored_files.on_disk(job, role) as path:
        return any(
            subject.is_in(sheet.name) or any(_holds(subject, row) for row in sheet.rows())
            for sheet in _sheets(job, role, path)
        )


def _place_of_files(subject: Subject, own_ids: set[int], job: Job) -> Place | None:
    roles = set(job.parts.exclude(role__in=stored_files.LASTING).values_list("role", flat=True))
    try:
        # A row that differs quotes its lead, and could still be applied to it.
        if any(row.lead_id in own_ids for row in differences.of(job)):
            return Place.FILES
        return Place.FILES if any(_file_holds(subject, job, role) for role in roles) else None
    except DatabaseError:
        raise
    except Exception as error:  # whatever is wrong with a file, it may hold the contact
        logger.info("job %d: its files cannot be searched (%s)", job.pk, type(error).__name__)
        return Place.UNREADABLE_FILES


def _erase_job(subject: Subject, job_id: int, with_files: bool) -> None:
    for job in Job.objects.select_for_update().filter(pk=job_id):
        if with_files:
            stored_files.delete_files(job)
            job.refresh_from_db()
        job.name = subject.scrubbed(job.name)[: Job._meta.get_field("name").max_length]
        job.options, job.outcome = _without(subject, job.options), _without(subject, job.outcome)
        if job.is_busy:  # or it would store the contact again
            job.state, job.holder = Job.State.FAILED, ""
            job.error = _("It was stopped, because it held a contact that has been erased.")
        elif job.error and (with_files or subject.is_in(job.error)):
            job.error = ERASED  # whole: it may quote a row, and cut it anywhere
        job.save()


def _is_undo_entry_of(subject: Subject, own_ids: set[int], entry: dict[str, Any]) -> bool:
    before = entry["before"]
    return entry["id"] in own_ids or bool(subject.changes_to(before, subject.owns(before)))


def _in_replaced_values(subject: Subject, own_ids: set[int]) -> Iterator[Trace]:
    """Or undoing an import would bring the contact back."""
    for page in sql.pages(FilePart.objects.filter(role=FilePart.Role.REPLACED), 10):
        for part in page:
            entries = json.loads(bytes(part.data))
            kept = [entry for entry in entries if not _is_undo_entry_of(subject, own_ids, entry)]
            if kept != entries:
                erase = partial(FilePart.objects.filter(pk=part.pk).update, data=json.dumps(kept).encode())
                yield Trace(Place.JOBS, f"{Job.Kind.IMPORT.label} #{part.job_id}", erase=erase)


def in_jobs(subject: Subject, own_ids: set[int], progress: Progress) -> Iterator[Trace]:
    yield from _in_replaced_values(subject, own_ids)
    # An erasure that has not ended needs its contact, and then forgets it by itself.
    unfinished = (Job.State.WAITING, Job.State.RUNNING, Job.State.ASKING)
    for page in sql.pages(Job.objects.exclude(kind=Job.Kind.ERASE, state__in=unfinished), 100):
        for job in page:
            progress("files", 0, 0)
            of_files, record = (
                _place_of_files(subject, own_ids, job),
                [job.name, job.error, job.options, job.outcome],
            )
            if of_files or _without(subject, record) != record:
                # What is said of a file's rows goes with the file.
                with_files = bool(of_files) or _without(subject, job.outcome) != job.outcome
                yield Trace(
                    of_files or Place.JOBS,
                    f"{job.get_kind_display()} #{job.pk}",
                    sample(subject, job.name),
                    partial(_erase_job, subject, job.pk, with_files),
                )
