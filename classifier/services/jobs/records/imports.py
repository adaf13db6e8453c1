"""The job that imports leads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from classifier.services.jobs.records import sentences
from classifier.services.jobs.records.files import FileOptions, FileOutcome


@dataclass(frozen=True)
class ImportOptions(FileOptions):
    update: bool = False
    overwrite: bool = False  # in a conflict, the file wins
    overlap: str | None = None  # "skip" or "keep" the rows without ids that came before
    complete: bool = False  # the labels are a whole history, even if they are all of one class
    updated_by: int | None = None
    undone_by: int | None = None


@dataclass(frozen=True)
class Tally:
    # Each good row is in one of these.
    added: int = 0
    updated: int = 0
    known: int = 0
    changed: int = 0
    conflicts: int = 0
    deleted: int = 0
    unknown: int = 0
    # These say more of some of them.
    real: int = 0
    fake: int = 0
    unlabelled: int = 0
    updatable: int = 0  # a row in conflict may have other cells that are not
    labels_cleared: int = 0
    labels_to_clear: int = 0
    blank_labels: int = 0
    newer: int = 0
    respelt: int = 0
    erased: int = 0

    def plus(self, counts: Mapping[str, int]) -> "Tally":
        return replace(self, **{name: getattr(self, name) + count for name, count in counts.items()})


def _unless_zero(*figures: tuple[str, int]) -> list[str]:
    return [sentence for figure in figures if figure[1] for sentence in sentences(figure)]


@dataclass(frozen=True)
class ImportOutcome(FileOutcome):
    counts: Tally = field(default_factory=Tally)
    repeats: int = 0  # within the file
    labels_only: bool = False
    origin: str = ""  # of the labels that it gives; see `Origin`
    field_keys: tuple[str, ...] = ()  # of the site's fields in the file
    same_as: int | None = None
    overlap: int = 0  # rows without an id that came before
    overlap_rows: tuple[int, ...] = ()  # the first few
    kept: int = 0  # by undo

    @property
    def rows_in_all(self) -> int:
        return self.rows + self.left_out

    @property
    def is_picked(self) -> bool:
        counts = self.counts
        return self.origin == "picked" and bool(
            counts.real or counts.fake or counts.updated or counts.changed
        )

    def account(self) -> list[str]:
        """Figures that add up to `rows_in_all`."""
        counts = self.counts
        added, updated = (_("Leads added: %s."), counts.added), (_("Updated: %s."), counts.updated)
        lines = sentences(
            *([(_("Leads labelled: %s."), counts.updated)] if self.labels_only else [added, updated]),
            (_("Already stored: %s."), counts.known),
            (_("Changed in the file but left as stored: %s."), counts.changed),
            (_("In conflict: %s."), counts.conflicts),
            (_("Deleted since the export, and not added again: %s."), counts.deleted),
            (_("Unknown ids: %s."), counts.unknown),
            (_("Rows repeated in the file: %s."), self.repeats),
            (_("Bad rows skipped: %s."), self.bad_rows),
            (_("Left out as a title or footer: %s."), self.left_out),
        )
        if counts.real or counts.fake or counts.unlabelled:
            figures = {name: f"{count:,}" for name, count in vars(counts).items()}
            lines[0] += (
                " " + _("Of these, %(real)s real, %(fake)s fake, %(unlabelled)s unlabelled.") % figures
            )
        return lines

    def remarks(self) -> list[str]:
        counts = self.counts
        lines = _unless_zero(
            (_("Labels cleared, as in the file: %s."), counts.labels_cleared),
            (_("Labels cleared in the file, which an update will clear here: %s."), counts.labels_to_clear),
            (_("Labels kept, though blank in the file: %s."), counts.blank_labels),
            (_("Leads that keep a newer change made here: %s."), counts.newer),
            (_("Leads that keep a number which a spreadsheet respelt, as 007 to 7: %s."), counts.respelt),
            (_("Rows from which an erased contact was left out: %s."), counts.erased),
            (_("The rows without ids are the same as those of import %s."), self.same_as or 0),
        )
        if self.is_picked:
            lines.append(
                _(
                    "The new labels are all or mostly of one class, so they count as picked for their answer:"
                    " they teach what such leads look like, but not how common they are."
                )
            )
        return lines

    def summary(self) -> list[str]:
        return self.account() + self.remarks()

    def summary_of_undo(self) -> list[str]:
        kept = _("Leads kept because someone checked, disputed or changed them since: %s.")
        return super().summary_of_undo() + _unless_zero((kept, self.kept))
