"""A job's progress and outcome in words, for its page and for the terminal."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.models import Job
from classifier.services.jobs.records import Outcome
from classifier.services.jobs.records.erasure import ErasureOutcome
from classifier.services.jobs.records.exports import ExportOutcome
from classifier.services.jobs.records.files import LexiconOutcome, ScoringOutcome
from classifier.services.jobs.records.imports import ImportOutcome

PHASES = {
    "": gettext_lazy("Waiting for the worker"),
    "opening": gettext_lazy("Opening the file"),
    "checking": gettext_lazy("Checking rows"),
    "turn": gettext_lazy("Waiting for another import"),
    "matching": gettext_lazy("Looking for rows that came before"),
    "updating": gettext_lazy("Updating leads"),
    "storing": gettext_lazy("Storing"),
    "learning": gettext_lazy("Learning"),
    "scoring": gettext_lazy("Scoring"),
    "writing": gettext_lazy("Writing the file"),
    "removing": gettext_lazy("Removing leads"),
    "erasing": gettext_lazy("Searching the leads"),
    "files": gettext_lazy("Searching the stored files"),
}


_OUTCOMES: dict[str, type[Outcome]] = {
    Job.Kind.IMPORT: ImportOutcome,
    Job.Kind.SCORE: ScoringOutcome,
    Job.Kind.LEXICON: LexiconOutcome,
    Job.Kind.EXPORT: ExportOutcome,
    Job.Kind.ERASE: ErasureOutcome,
}


def outcome_of(job: Job) -> Outcome:
    return job.outcome_as(_OUTCOMES[job.kind])


def heading(job: Job) -> str:
    """An import is plainly done only if it left nothing undone."""
    if job.state == Job.State.DONE and isinstance(outcome := outcome_of(job), ImportOutcome):
        if outcome.counts.changed or outcome.counts.conflicts:
            return _("Done, with changes that were not applied")
        if outcome.bad_rows or outcome.counts.unknown:
            return _("Done, with rows that were skipped")
    return job.get_state_display()


def summary(job: Job) -> list[str]:
    outcome = outcome_of(job)
    return outcome.summary_of_undo() if job.state == Job.State.UNDONE else outcome.summary()
