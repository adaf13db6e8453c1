"""What importing a file and scoring one have in common: the reader, the bad rows, the notices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from classifier.evidence.flags import DERIVED_FROM
from classifier.files import Cell, columns, headers, layout, new_fields, values, writing
from classifier.files.options import Options
from classifier.files.quantities import as_unambiguous_text
from classifier.files.reading import Chunk, Reader
from classifier.files.validation import Validated
from classifier.models import FilePart, Job, SiteField
from classifier.models.derivation import derived
from classifier.models.site_fields import site_fields
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.files import FileOptions, FileOutcome
from classifier.services.site import site_fields as site_field_service

PROBLEMS_LISTED = 100
_ROWS_NAMED = 20


def options_of(job: Job) -> Options:
    return job.options_as(FileOptions).reading


def open_reader(
    path: Path,
    options: Options,
    progress: Callable[[int], None],
    is_lenient: bool = False,
) -> Reader:
    """It reads the site's fields, and those that the options ask to add, which `add_fields` then creates."""
    existing = site_fields()
    table = layout.find_table(path, options, columns.naming(options, existing))
    plan = new_fields.plan(table, options, existing, site_field_service.name_fault, progress)
    return Reader(table, plan.options, (*existing, *plan.fields), is_lenient)


def add_fields(run: leases.Run, validated: Validated) -> bool:
    """Call it once nothing can refuse the import any more. False if there were none to add."""
    new = list(filter(new_fields.is_provisional, validated.reader.site_fields))
    if not new:
        return False
    outcome = run.job.outcome_as(FileOutcome)
    with transaction.atomic():
        made = site_field_service.add([(own.name, own.type) for own in new])
        added = ", ".join(f"{own.name} ({SiteField.TYPES[own.type]})" for own in made)
        run.note(replace(outcome, notices=(*outcome.notices, _("Site fields added: %s.") % added)))
    validated.change_keys({own.key: stored.key for own, stored in zip(new, made)})
    return True


def derive_missing_flags(chunk: Chunk) -> None:
    """An export's derived value is kept: this site's lexicon may differ from that one's."""
    for flag in DERIVED_FROM:
        chunk.columns[flag] = derived(flag, chunk.columns, keep_known=True)


def fitted(cells: list[Cell], table: layout.Table) -> list[Cell]:
    """A row as long as the header. The last cell takes any that are too many, so that none is lost."""
    if len(cells) == (width := len(table.names)):
        return cells
    rest = map(values.as_text, cells[width - 1 :])
    return [*cells[: width - 1], (table.sheet.separator or " ").join(rest)]


def problem_blocks(validated: Validated) -> Iterator[bytes]:
    """The bad rows with all their cells, then what is wrong. Once corrected, it reads as the file did."""
    table = validated.reader.table
    width = len(table.names) - len(headers.PROBLEM_COLUMNS) * headers.lists_problems(table.names)
    rows = (
        [
            *[as_unambiguous_text(c) if isinstance(c, float) else c for c in fitted(cells, table)[:width]],
            problems[0].row,
            "; ".join(problem.column for problem in problems if problem.column),
            "; ".join(problem.value for problem in problems if problem.value),
            " ".join(problem.cause for problem in problems),
        ]
        for cells, problems in validated.bad()
    )
    return writing.csv_blocks([*table.names[:width], *map(_, headers.PROBLEM_COLUMNS)], rows, own=width)


def left_out_notices(numbers: Sequence[int], other_sheets: Sequence[str]) -> list[str]:
    found = []
    if numbers:
        listed = ", ".join(map(str, numbers[:_ROWS_NAMED])) + "…" * (len(numbers) > _ROWS_NAMED)
        found.append(_("These rows are left out as a title, a header or a footer: %s.") % listed)
    if other_sheets:
        found.append(_("These sheets are not read: %s.") % ", ".join(other_sheets)[:300])
    return found


def notices(validated: Validated) -> list[str]:
    """What the reader did on its own, in sentences."""
    found = left_out_notices(validated.reader.body.left_out, validated.reader.table.other_sheets)
    if validated.noted_rows:
        message = _("Rows scored without a cell that could not be read: %s. Their reasons say which.")
        found.append(message % f"{validated.noted_rows:,}")
    return found


def note_problems(run: leases.Run, validated: Validated) -> bool:
    """Record what validation found. True if the job must now wait for the user."""
    job = run.job
    job.parts.filter(role=FilePart.Role.PROBLEMS).delete()
    if validated.bad_rows:
        stored_files.store_blocks(job, FilePart.Role.PROBLEMS, problem_blocks(validated))
    outcome = replace(
        job.outcome_as(FileOutcome),
        rows=validated.rows,
        bad_rows=validated.bad_rows,
        left_out=validated.left_out,
        problems=tuple(islice(validated.problems(), PROBLEMS_LISTED)),
        unused=tuple(validated.reader.unused),
        notices=tuple(notices(validated)),
    )
    run.note(outcome)
    if must_ask := bool(validated.bad_rows and not job.options_as(FileOptions).skip_invalid):
        run.ask("problems")
    return must_ask
