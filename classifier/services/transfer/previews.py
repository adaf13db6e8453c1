"""The preview of an upload: one pass over the file, kept so that trying other mappings needs no second."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from classifier.fields import FIELDS, Field, Type
from classifier.files import (
    FileError,
    Row,
    columns,
    headers,
    layout,
    limits,
    new_fields,
    sheets,
    survey,
    word_lists,
)
from classifier.files.body import Body
from classifier.files.layout import Table
from classifier.files.options import IGNORE, Options
from classifier.files.reading import Problem, Reader
from classifier.files.validation import Validated
from classifier.models import FilePart, Job, SiteField, typed_json
from classifier.models.site_fields import site_fields
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.files import FileOptions
from classifier.services.jobs.records.imports import ImportOptions
from classifier.services.site import site_fields as site_field_service
from classifier.services.transfer import lead_files, mappings

_ROWS_SHOWN, _TERMS_SHOWN = 8, 30
_ROWS_KEPT, _CHARACTERS_KEPT = 20, 2_000_000


@dataclass(frozen=True)
class Glimpse:
    """What was found in the file, under the chosen sheet, encoding, separator and header row."""

    is_workbook: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    header_row: int = 0
    header_end: int = 0
    names: tuple[str, ...] = ()
    rows: tuple[tuple[int, list[Any]], ...] = ()  # the first of the sheet, and the first under the header
    left_out: tuple[int, ...] = ()
    columns: tuple[survey.Column, ...] = ()
    count: int = 0  # of rows of data, or of lexicon terms
    terms: tuple[str, ...] = ()  # the first of a lexicon
    notices: tuple[str, ...] = ()
    error: str = ""

    @property
    def key(self) -> str:
        """Tells one table from another, so that answers about one are never applied to the next."""
        return f"{self.header_row}-{mappings.digest([self.sheet, self.separator, *self.names])}"

    def table(self) -> Table:
        sheet = sheets.Sheet(self.sheet, lambda: ((n, list(cells)) for n, cells in self.rows), self.separator)
        return Table(sheet, self.header_row, self.header_end, list(self.names))


def _first_rows(table: Table) -> tuple[Row, ...]:
    """Cut to a size that a page can load at every click, however wide the table or long its cells."""
    above = [row for row in table.sheet.head if row[0] < table.header_row][:_ROWS_KEPT]
    below = [row for row in table.sheet.head if row[0] >= table.header_row]
    if len(below) < _ROWS_KEPT and len(table.sheet.head) == sheets.HEAD_ROWS:
        rest = (row for row in table.sheet.filled_rows() if row[0] >= table.header_row)
        below = list(islice(rest, _ROWS_KEPT))
    rows = [(number, cells[: limits.MAX_COLUMNS]) for number, cells in above + below[:_ROWS_KEPT]]
    longest = _CHARACTERS_KEPT // max(1, sum(len(cells) for _number, cells in rows))
    return tuple(
        (number, [cell[:longest] if isinstance(cell, str) else cell for cell in cells])
        for number, cells in rows
    )


def _showing(table: Table, found: Glimpse) -> Glimpse:
    return replace(
        found,
        sheet=table.sheet.name,
        encoding=table.sheet.encoding,
        separator=table.sheet.separator,
        header_row=table.header_row,
        header_end=table.header_end,
        names=tuple(name[:200] for name in table.names[: limits.MAX_COLUMNS]),
        rows=_first_rows(table),
    )


def _of_leads(run: leases.Run, tables: list[Table], found: Glimpse) -> Glimpse:
    options = lead_files.options_of(run.job)
    naming = columns.naming(Options(), site_fields())
    table = mappings.recall(run, layout.likeliest(tables, naming), tables, naming)
    found = _showing(table, found)
    unknown = [place for place, name in enumerate(table.names) if not headers.known(name)]
    try:
        body, options = Body(layout.checked(table), options.keep_footer), lead_files.options_of(run.job)
        seen = survey.survey(body, options, unknown, lambda n: run.progress("checking", n))
    except FileError as error:
        return replace(found, error=str(error))
    return replace(
        found,
        columns=tuple(seen),
        count=body.count,
        left_out=tuple(body.left_out[: sheets.HEAD_ROWS]),
        notices=tuple(lead_files.left_out_notices(body.left_out, table.other_sheets)),
    )


def _of_terms(tables: list[Table], options: Options, found: Glimpse) -> Glimpse:
    found = _showing(tables[0], found)
    try:
        chosen = word_lists.chosen(tables, options)
        found = _showing(chosen[0], found)
        read = word_lists.terms_in(chosen, options)
    except FileError as error:
        return replace(found, error=str(error))
    return replace(
        found,
        count=len(read.terms),
        terms=tuple(read.terms[:_TERMS_SHOWN]),
        notices=tuple(lead_files.left_out_notices(read.left_out, read.unread_sheets)),
    )


def _look(run: leases.Run, path: Path) -> Glimpse:
    job, found = run.job, Glimpse(is_workbook=sheets.is_workbook(path))
    options = lead_files.options_of(job)
    every_sheet = replace(options, sheet="")
    try:
        if job.kind == Job.Kind.LEXICON:
            tables = word_lists.open_tables(path, job.name, every_sheet)
        else:
            tables = layout.open_tables(path, every_sheet, columns.naming(Options(), site_fields()))
    except FileError as error:
        if found.is_workbook:  # no answer could mend it
            raise
        return replace(found, error=str(error))
    found = replace(found, sheets=tuple(table.sheet.name for table in tables if table.sheet.name))
    tables = [table for table in tables if table.sheet.name == options.sheet] or tables
    return (
        _of_terms(tables, options, found) if job.kind == Job.Kind.LEXICON else _of_leads(run, tables, found)
    )


def prepare(run: leases.Run, path: Path) -> None:
    run.progress("opening")
    stored = json.dumps(typed_json.dump(_look(run, path))).encode()
    with transaction.atomic():
        run.job.parts.filter(role=FilePart.Role.HEAD).delete()
        stored_files.store_blocks(run.job, FilePart.Role.HEAD, [stored])
    run.ask("preview")


def glimpse_of(job: Job) -> Glimpse | None:
    """None for an upload that an earlier version looked at."""
    stored = json.loads(b"".join(stored_files.blocks(job, FilePart.Role.HEAD)))
    return typed_json.load(Glimpse, stored) if isinstance(stored, dict) else None


@dataclass(frozen=True)
class Understood:
    """The first rows as leads."""

    fields: tuple[Field, ...] = ()  # but for the label
    has_labels: bool = False
    labels_only: bool = False
    rows: list[tuple[int, tuple[Any, ...], str | None]] = field(default_factory=list)  # number, values, label
    problems: Sequence[Problem] = ()
    unused: Sequence[str] = ()
    error: str = ""


def understood(glimpse: Glimpse, options: Options, is_lenient: bool) -> Understood:
    if glimpse.error:
        return Understood(error=glimpse.error)
    try:
        reader = Reader(glimpse.table(), options, site_fields(), is_lenient)
    except FileError as error:
        return Understood(error=str(error))
    with Validated(reader, lambda rows: None, keep_cells=False, unique_ids=False) as validated:
        chunk = next(validated.chunks(), None)
    if chunk is None:
        return Understood(unused=reader.unused, error=_("The file has a header, but no rows."))
    lead_files.derive_missing_flags(chunk)
    found = chunk.columns
    found["quantity"] = [text or number for number, text in zip(found["quantity"], found["quantity_text"])]
    fixed = [known for known in FIELDS if known.name in reader.places and known.type != Type.LABEL]
    shown = [found[known.name] for known in fixed]
    shown += [[own.get(known.key) for own in found["fields"]] for known in reader.site_fields]
    rows = [
        (number, tuple(column[i] for column in shown), found["label"][i])
        for i, number in enumerate(chunk.numbers)
    ]
    return Understood(
        (*fixed, *reader.site_fields),
        "label" in reader.places,
        reader.labels_only,
        rows[:_ROWS_SHOWN],
        (chunk.problems + chunk.notes)[:_ROWS_SHOWN],
        reader.unused,
    )


def save(job: Job, options: FileOptions) -> None:
    """So that the answers survive a reload. A job that has been started meanwhile keeps its own."""
    job.options = job.options | typed_json.dump(options)
    Job.objects.filter(pk=job.pk, state=job.state, holder=job.holder).update(options=job.options)


def as_shown(job: Job, found: Glimpse) -> FileOptions:
    """The options to start with: the work reads the very table that the user has seen."""
    saved = job.options_as(FileOptions)
    if job.kind == Job.Kind.LEXICON:
        return saved
    reading = replace(
        saved.reading,
        sheet=found.sheet,
        encoding=found.encoding,
        separator=found.separator,
        header_row=found.header_row,
    )
    if job.kind == Job.Kind.SCORE:
        return FileOptions(reading, headers=saved.headers)
    return ImportOptions(reading, headers=saved.headers, complete=job.options_as(ImportOptions).complete)


@dataclass(frozen=True)
class Offer:
    """The site field that an unused column would make."""

    number: str  # the column's
    name: str
    type: str

    @property
    def type_title(self) -> str:
        return str(SiteField.TYPES[self.type])


def offered_fields(found: Glimpse, options: Options) -> dict[int, Offer]:
    existing = site_fields()
    targets = ["" if to == IGNORE else to for to in columns.targets_of(found.names, options, existing)]
    return {
        place: Offer(str(place + 1), found.names[place], kind)
        for place in new_fields.free_places(found.names, targets, existing, site_field_service.name_fault)
        if (kind := found.columns[place].type)
    }


def add_field(found: Glimpse, options: Options, number: str) -> Options:
    """Make a site field of the column, which then finds it by name. A second click finds nothing on offer."""
    offers = offered_fields(found, options).values()
    site_field_service.add([(offer.name, offer.type) for offer in offers if offer.number == number])
    return replace(options, columns={at: to for at, to in options.columns.items() if at != number})
