"""A job's progress and outcome in words, for its page and for the terminal."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.models import Job

PHASES = {
    "": gettext_lazy("Waiting for the worker"),
    "opening": gettext_lazy("Opening the file"),
    "checking": gettext_lazy("Checking rows"),
    "storing": gettext_lazy("Storing"),
    "learning": gettext_lazy("Learning"),
    "scoring": gettext_lazy("Scoring"),
    "writing": gettext_lazy("Writing the file"),
    "removing": gettext_lazy("Removing leads"),
    "erasing": gettext_lazy("Searching the leads"),
    "files": gettext_lazy("Searching the stored files"),
}


def summary(job: Job) -> list[str]:
    """A sentence for each figure that is not zero, and always the first."""
    figures = job.outcome | job.outcome.get("counts", {})
    if job.state == Job.State.UNDONE:
        sentences = {
            "": _("The import has been undone."),
            "kept": _("Leads kept because someone changed them since: %s."),
        }
    elif job.kind == Job.Kind.IMPORT:
        sentences = {
            "added": _("Leads added: %s."),
            "known": _("Already stored: %s."),
            "updated": _("Updated: %s."),
            "changed": _("Changed in the file but left as stored: %s."),
            "repeats": _("Rows repeated in the file: %s."),
            "bad_rows": _("Bad rows skipped: %s."),
            "same_as": _("The rows without ids are the same as those of import %s."),
        }
    elif job.kind == Job.Kind.LEXICON:
        sentences = {"added": _("Terms added: %s."), "known": _("Already stored: %s.")}
    elif job.kind == Job.Kind.ERASE:
        sentences = {
            "leads": _("Leads erased: %s."),
            "checks": _("Checks erased: %s."),
            "files": _("Files deleted: %s."),
        }
    else:
        sentences = {"rows": _("Rows written: %s."), "bad_rows": _("Bad rows left without a score: %s.")}
    return [
        sentence % f"{figures.get(name, 0):,}" if name else sentence
        for place, (name, sentence) in enumerate(sentences.items())
        if place == 0 or figures.get(name)
    ]
