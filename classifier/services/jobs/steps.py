"""Starting jobs, and running each one's next step."""

import hashlib
import json
import logging
from pathlib import Path
from typing import IO, Any

from django.db import OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from classifier.files import FileError, sheets
from classifier.models import FilePart, Job, typed_json
from classifier.services import Refusal
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records import Outcome
from classifier.services.jobs.records.files import FileOptions
from classifier.services.jobs.records.imports import ImportOutcome

logger = logging.getLogger("leadcheck.jobs")
PREVIEW, UPDATE, UNDO = "preview", "update", "undo"
# Work on a file this small is over before a progress bar would appear, so the request does it.
QUICK_BYTES = 100_000
_MAX_ATTEMPTS = 5


def _drop_upload_of_the_erased(job: Job) -> None:
    """A finished import needs its file no longer, and one that held an erased contact must not stay."""
    is_imported = job.step == Job.Kind.IMPORT and job.state == Job.State.DONE
    if is_imported and job.outcome_as(ImportOutcome).counts.erased:
        job.parts.filter(role__in=(FilePart.Role.UPLOAD, FilePart.Role.HEAD)).delete()


def _do_step(run: leases.Run, path: Path | None) -> None:
    # Imported here, so that a command loads only the step it runs.
    from classifier.services.transfer import file_scoring, importing, lexicon, previews

    on_files = {
        PREVIEW: previews.prepare,
        Job.Kind.IMPORT: importing.import_file,
        Job.Kind.SCORE: file_scoring.score_file,
        Job.Kind.LEXICON: lexicon.import_file,
    }
    if run.job.step not in on_files:
        from classifier.services.privacy import erasure
        from classifier.services.transfer import exporting, revising

        others = {
            UPDATE: revising.update,
            UNDO: lexicon.undo if run.job.kind == Job.Kind.LEXICON else revising.undo,
            Job.Kind.EXPORT: exporting.export_workbook,
            Job.Kind.ERASE: erasure.erase,
        }
        others[run.job.step](run)
    elif path:
        on_files[run.job.step](run, path)
    elif run.job.outcome_as(Outcome).files_deleted:
        raise FileError(_("The file is no longer kept. Upload it again."))
    else:
        with stored_files.on_disk(run.job, FilePart.Role.UPLOAD) as upload:
            on_files[run.job.step](run, upload)
        _drop_upload_of_the_erased(run.job)


def execute(run: leases.Run, path: Path | None = None) -> None:
    job = run.job
    logger.debug("job %d: %s started", job.pk, job.step)
    try:
        with translation.override(job.language), run.kept_alive():
            try:
                if job.attempts > _MAX_ATTEMPTS and not job.command_key:
                    raise FileError(
                        _("The work was cut off several times. The server may be short of memory.")
                    )
                _do_step(run, path)
            except (FileError, Refusal) as error:
                run.save(state=Job.State.FAILED, error=str(error).replace("\0", "␀"))
            except (leases.LostJob, OperationalError):
                raise  # the lease runs out, and the job is taken up again
            except Exception:
                logger.exception("job %d: %s failed", job.pk, job.step)
                run.save(
                    state=Job.State.FAILED, error=_("Something went wrong. The server's log says where.")
                )
    except leases.LostJob:
        logger.info("job %d: taken over by another process", job.pk)


def schedule(job: Job, step: str, is_quick: bool, **fields: Any) -> None:
    """Of two clicks, only the first finds the job as it was read."""
    fields |= {
        "state": Job.State.WAITING,
        "step": step,
        "error": "",
        "attempts": 0,
        "command_key": "",
        "phase": "",
    }
    fields["language"] = translation.get_language() or "en"
    if Job.objects.filter(pk=job.pk, state=job.state, holder=job.holder).update(**fields):
        job.refresh_from_db()
        if is_quick and job.state == Job.State.WAITING and (run := leases.take(job)):
            execute(run)


def start(kind: str, user: Any, is_quick: bool, options: Any) -> Job:
    job = Job.objects.create(kind=kind, user=user, state=Job.State.ASKING, options=typed_json.dump(options))
    schedule(job, kind, is_quick)
    return job


def upload(kind: str, user: Any, name: str, size: int, file: IO[bytes]) -> Job:
    # Failed until the last part is stored, which is the truth if this process dies first.
    job = Job.objects.create(
        kind=kind,
        user=user,
        name=name,
        size=size,
        state=Job.State.FAILED,
        error=_("The upload did not finish."),
    )
    stored_files.store_file(job, FilePart.Role.UPLOAD, file)
    schedule(job, PREVIEW, size <= QUICK_BYTES)
    return job


def answer(job: Job, options: FileOptions) -> None:
    """Go on with the user's answers."""
    revise(job, job.kind, options)


def revise(job: Job, step: str, options: FileOptions) -> None:
    """Run a step with new options, such as the update or the undo of a finished job."""
    schedule(job, step, job.size <= QUICK_BYTES, options=typed_json.dump(options))


def run_from_command(kind: str, path: Path, options: FileOptions, on_progress: leases.Progress) -> Job:
    """The same file with the same options resumes where a killed run stopped."""
    stored = typed_json.dump(options)
    sheets.is_workbook(path)  # refuses a missing or oversized file before it is hashed
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(json.dumps([kind, stored]).encode()))
    key = digest.hexdigest()
    job = Job.objects.filter(command_key=key, state=Job.State.RUNNING).first() or Job.objects.create(
        kind=kind,
        step=kind,
        name=path.name.encode(errors="replace").decode()[:255],
        size=path.stat().st_size,
        options=stored,
        command_key=key,
        language=translation.get_language() or "en",
    )
    if run := leases.take(job, on_progress):
        execute(run, path)
    return job
