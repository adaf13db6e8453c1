"""What importing a file and scoring one have in common: the preview, the problems, the derived flags."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from classifier.evidence.flags import DERIVED_FROM
from classifier.evidence.folding import fold
from classifier.fields import PUBLIC_FIELDS
from classifier.files import FileError, layout, values, writing
from classifier.files.reading import Chunk, Problem, Reader
from classifier.files.sheets import Sheet, open_sheets
from classifier.files.validation import Validated
from classifier.models import FilePart, Job
from classifier.models.derivation import derived
from classifier.services.jobs import leases, stored_files

PROBLEMS_LISTED = 100
_PREVIEW_ROWS = 8
_LABEL_VALUES_ASKED = 12


def derive_missing_flags(chunk: Chunk) -> None:
    """An export's derived value is kept: this site's lexicon may differ from that one's."""
    for flag in DERIVED_FROM:
        chunk.columns[flag] = derived(flag, chunk.columns, keep_known=True)


def options_of(job: Job) -> layout.Options:
    return layout.Options(**job.options.get("reading", {}))


def problem_blocks(problems: Iterator[Problem]) -> Iterator[bytes]:
    return writing.csv_blocks([_("Row"), _("Column"), _("Value"), _("Cause")], problems)


def note_problems(run: leases.Run, validated: Validated) -> bool:
    """Record what validation found. True if the job must now wait for the user."""
    run.job.parts.filter(role=FilePart.Role.PROBLEMS).delete()
    if validated.bad_rows:
        stored_files.store_blocks(run.job, FilePart.Role.PROBLEMS, problem_blocks(validated.problems()))
    outcome = {
        "rows": validated.rows,
        "bad_rows": validated.bad_rows,
        "problems": list(islice(validated.problems(), PROBLEMS_LISTED)),
        "unused": validated.reader.unused,
    }
    run.save(outcome=run.job.outcome | outcome)
    if must_ask := bool(validated.bad_rows and not run.job.options.get("skip_invalid")):
        run.finish(Job.State.ASKING, question="problems")
    return must_ask


def prepare_preview(run: leases.Run, path: Path) -> None:
    """Keep each table's first rows, so that trying other answers needs no second read of the file."""
    run.progress("opening")
    tables = layout.tables_in(open_sheets(path), layout.Options())
    heads = [[table.sheet.name, table.sheet.separator, layout.head(table.sheet)] for table in tables]
    run.job.parts.filter(role=FilePart.Role.HEAD).delete()
    stored_files.store_blocks(run.job, FilePart.Role.HEAD, [json.dumps(heads).encode()])
    run.finish(Job.State.ASKING, question="preview")


def previewed_tables(job: Job) -> list[layout.Table]:
    def sheet(name: str, separator: str, rows: list[list[Any]]) -> Sheet:
        return Sheet(name, lambda: (list(row) for row in rows), separator)

    heads = json.loads(b"".join(stored_files.blocks(job, FilePart.Role.HEAD)) or b"[]")
    return [layout.tables_in([sheet(*head)], layout.Options())[0] for head in heads]


@dataclass(frozen=True)
class Preview:
    fields: list[str]
    rows: list[tuple[int, tuple[Any, ...], str | None]]  # the number, the values and the label
    problems: list[Problem]
    unused: list[str]
    error: str = ""


def unknown_label_values(job: Job, table: layout.Table, fields: list[str]) -> list[str]:
    """From the first rows, and from the problems that a whole read has found."""
    if "label" not in fields:
        return []
    place = fields.index("label")
    texts = [values.as_text(row[place]) for _number, row in table.rows() if len(row) > place]
    texts += [
        value
        for _row, column, value, _cause in job.outcome.get("problems", ())
        if column == table.names[place]
    ]
    unknown = {
        fold(text): text for text in [*options_of(job).labels, *texts] if fold(text) not in values.LABEL_WORDS
    }
    return sorted(unknown.values())[:_LABEL_VALUES_ASKED]


def preview(table: layout.Table, options: layout.Options, skip: tuple[str, ...]) -> Preview:
    try:
        reader = Reader(table, options, skip)
    except FileError as error:
        return Preview([], [], [], [], str(error))
    with Validated(reader, lambda rows: None, keep_cells=False, unique_ids=False) as validated:
        chunk = next(validated.chunks(), None)
    if chunk is None:
        return Preview([], [], [], reader.unused, _("The file has a header, but no rows."))
    derive_missing_flags(chunk)
    fields = [name for name in PUBLIC_FIELDS if name in reader.places]
    shown = [chunk.columns[name] for name in fields if name != "label"]
    rows = list(zip(chunk.numbers, zip(*shown), chunk.columns["label"]))
    return Preview(fields, rows[:_PREVIEW_ROWS], chunk.problems[:_PREVIEW_ROWS], reader.unused)
