"""The job that imports leads."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from classifier.services.jobs.records import sentences
from classifier.services.jobs.records.files import FileOptions, FileOutcome


@dataclass(frozen=True)
class ImportOptions(FileOptions):
    update: bool = False
    overlap: str | None = None  # "skip" or "keep" the rows without ids that came before
    complete: bool = False  # the labels are a whole history, even if they are all of one class
    ids_only: bool = False
    undone_by: int | None = None


@dataclass(frozen=True)
class Tally:
    added: int = 0
    known: int = 0
    updated: int = 0
    changed: int = 0


@dataclass(frozen=True)
class ImportOutcome(FileOutcome):
    counts: Tally = field(default_factory=Tally)
    repeats: int = 0
    same_as: int | None = None
    overlap: int = 0
    overlap_rows: tuple[int, ...] = ()
    kept: int = 0

    def summary(self) -> list[str]:
        return sentences(
            (_("Leads added: %s."), self.counts.added),
            (_("Already stored: %s."), self.counts.known),
            (_("Updated: %s."), self.counts.updated),
            (_("Changed in the file but left as stored: %s."), self.counts.changed),
            (_("Rows repeated in the file: %s."), self.repeats),
            (_("Bad rows skipped: %s."), self.bad_rows),
            (_("The rows without ids are the same as those of import %s."), self.same_as or 0),
        )

    def summary_of_undo(self) -> list[str]:
        kept = sentences((_("Leads kept because someone changed them since: %s."), self.kept))
        return super().summary_of_undo() + (kept if self.kept else [])
