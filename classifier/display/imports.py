"""The rows of an import that differ from their leads, for its page, its download and the terminal."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from django.core.paginator import Page, Paginator
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classifier.fields import Field, Type
from classifier.files import lead_cells
from classifier.models import Job
from classifier.models.derivation import GIVEN
from classifier.services.jobs.records.imports import ImportOutcome
from classifier.services.transfer import differences
from classifier.services.transfer.differences import Difference, Fate

ROWS_ON_A_PAGE = 500


@dataclass(frozen=True)
class Line:
    """One cell, or a row that has none to show."""

    row: int
    external_id: str
    lead_id: int | None
    column: str
    stored: str
    in_file: str
    result: str


def header() -> list[str]:
    """Of `Line`'s fields."""
    return [
        _("Row"),
        capfirst(_("external id")),
        _("Lead"),
        _("Column"),
        _("Stored"),
        _("In the file"),
        _("Result"),
    ]


def _shown(field: Field, text: str) -> str:
    if not text:
        return _("(derived)") if lead_cells.column_of(field) in GIVEN else _("(blank)")
    if field.type == Type.MOMENT:
        return f"{timezone.localtime(datetime.fromisoformat(text)):%Y-%m-%d %H:%M:%S}"
    words = {"real": _("Real"), "fake": _("Fake"), "yes": _("yes"), "no": _("no"), "unknown": _("unknown")}
    return words.get(text, text) if field.type in (Type.LABEL, Type.YES_NO) else text


def lines(rows: Iterable[Difference], sees_stored: bool = True) -> Iterator[Line]:
    fields = lead_cells.by_column()
    results: dict[str, str] = {
        Fate.CONFLICT: _("In conflict"),
        Fate.CHANGED: _("Left as stored"),
        Fate.UPDATED: _("Updated"),
        Fate.UNKNOWN: _("No lead has this id"),
        Fate.DELETED: _("Deleted since the export"),
    }
    for row in rows:
        if not row.changes:
            yield Line(row.row, row.external_id, None, "", "", "", results[Fate.DELETED])
        for change in row.changes:
            if field := fields.get(change.column):
                yield Line(
                    row.row,
                    row.external_id,
                    row.lead_id,
                    field.name if field.key else capfirst(_(field.title)),
                    _shown(field, change.stored) if row.lead_id and sees_stored else "",
                    _shown(field, change.in_file),
                    results[change.fate if row.lead_id or change.fate == Fate.UNKNOWN else Fate.DELETED],
                )


@dataclass(frozen=True)
class Section:
    name: str  # also of the parameter that holds its page's number
    title: str
    page: Page
    lines: list[Line]


def sections(job: Job, asked: Mapping[str, str], sees_stored: bool) -> Iterator[Section]:
    counts = job.outcome_as(ImportOutcome).counts
    for name, title, fates in (
        ("conflicts", _("Conflicts"), (Fate.CONFLICT,)),
        ("changes", _("Rows that differ from their stored leads"), (Fate.CHANGED, Fate.UPDATED)),
        ("missing", _("Rows whose leads are not here"), (Fate.UNKNOWN, Fate.DELETED)),
    ):
        if total := sum(getattr(counts, fate) for fate in fates):
            page = Paginator(range(total), ROWS_ON_A_PAGE).get_page(asked.get(name))
            rows = (row for row in differences.of(job) if row.fate in fates)
            if found := list(lines(islice(rows, page.start_index() - 1, page.end_index()), sees_stored)):
                yield Section(name, title, page, found)
