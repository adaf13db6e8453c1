"""Leads as rows that import again unchanged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from classifier import scratch
from classifier.fields import FIELDS, Field, Type
from classifier.files import lead_cells, limits, references, writing
from classifier.files.headers import DERIVED, REFERENCE
from classifier.models import FilePart, Lead, Settings, sql
from classifier.models.derivation import GIVEN
from classifier.models.site_fields import site_fields
from classifier.search import listing
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.exports import ExportOptions, ExportOutcome
from classifier.services.privacy.masking import masker_for

_SCORE = ("verdict", "p_fake")
_READ = ("id", *lead_cells.STORED, *_SCORE, "submitted_by")


def _written(leads: lead_cells.Columns, field: Field) -> Sequence[Any]:
    if field.key:
        return [own.get(field.key) for own in leads["fields"]]
    column = leads[field.name]
    match field.type:
        case Type.YES_NO:
            return lead_cells.texts(leads, field)
        case Type.MOMENT:
            zone = timezone.get_default_timezone()
            return [moment and moment.astimezone(zone).isoformat(" ") for moment in column]
        case Type.QUANTITY:
            return [
                typed or None if number is None else number
                for number, typed in zip(column, leads["quantity_text"])
            ]
    return column


def _derived_flags(leads: lead_cells.Columns) -> list[str]:
    rows = list(zip(*[leads[given] for given in GIVEN.values()]))
    named = {row: " ".join(flag for flag, given in zip(GIVEN, row) if given is False) for row in set(rows)}
    return [named[row] for row in rows]


def _as_seen_by(user: Any, lead: dict[str, Any]) -> dict[str, Any]:
    masker = masker_for(user, lead["submitted_by"])
    return masker.values(lead) if masker else lead


@dataclass(frozen=True)
class Export:
    leads: QuerySet[Lead]
    user: Any = None  # without one, nothing is masked
    own_fields: tuple[Field, ...] = field(default_factory=site_fields)

    @property
    def header(self) -> tuple[str, ...]:
        return *(field.name for field in (*FIELDS, *self.own_fields)), *_SCORE, DERIVED, REFERENCE

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Oldest first, a page at a time."""
        site_id, fields = Settings.load().site_id, (*FIELDS, *self.own_fields)
        for page in sql.pages(self.leads.values(*_READ)):
            whole = leads = lead_cells.columns_of(page, _READ)
            if masker_for(self.user):
                leads = lead_cells.columns_of([_as_seen_by(self.user, lead) for lead in page], _READ)
            yield from zip(
                *[_written(leads, field) for field in fields],
                *[leads[name] for name in _SCORE],
                _derived_flags(leads),
                references.write(site_id, whole, leads, fields),
            )


def has_more_than(leads: QuerySet[Lead], count: int) -> bool:
    return leads.order_by().values("id")[count : count + 1].exists()


def check_fits(leads: QuerySet[Lead], kind: str) -> None:
    if kind == "xlsx" and has_more_than(leads, limits.MAX_XLSX_ROWS):
        raise writing.too_many_for_xlsx()


def export_workbook(run: leases.Run) -> None:
    leads = listing.all_matches(run.job.options_as(ExportOptions).filters)
    check_fits(leads, "xlsx")
    export, total = Export(leads, run.job.user), leads.count()

    def counted() -> Iterator[tuple[Any, ...]]:
        for done, row in enumerate(export.rows()):
            run.progress("writing", done, total)
            yield row

    with scratch.file() as file:
        writing.write(file, "xlsx", export.header, counted())
        stored_files.store_file(run.job, FilePart.Role.RESULT, file)
    run.note(ExportOutcome(rows=total, result_name="leads.xlsx"))
    run.finish()
