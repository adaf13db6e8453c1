"""Scoring a file's rows without storing them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classifier import scratch
from classifier.files import writing
from classifier.files.headers import RESULT_COLUMNS
from classifier.files.options import Options
from classifier.files.reading import Chunk, Problem
from classifier.files.validation import Validated
from classifier.models import FilePart
from classifier.scoring.model import MIN_LABELS_FOR_WEIGHTS, Model
from classifier.services.checking import activity, rescoring
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.files import ScoringOutcome
from classifier.services.privacy import guesses, masking
from classifier.services.rules.hits import CODES, Hit
from classifier.services.transfer import forking, lead_files, reason_texts

# Neither plays a part in a score, so a fault in them must not stop one.
UNREAD = ("label", "posted_at")
_ROWS_WORTH_FORKING = 10_000


def validate(path: Path, options: Options, progress: Callable[[int], None], keep_cells: bool) -> Validated:
    reader = lead_files.open_reader(path, replace(options, unread=UNREAD), progress, is_lenient=True)
    return Validated(reader, progress, keep_cells=keep_cells, unique_ids=False)


def _in_words(hit: Hit) -> str:
    heads = {"block": _("Block list"), "allow": _("Allow list"), "review": _("Review list")}
    why = hit.reason or hit.name or CODES.get(hit.code, "")
    return f"{heads[hit.list]}: {hit.value} ({why})" if hit.value else f"{heads[hit.list]}: {why}"


def _named(hits: tuple[Hit, ...], shown: Callable[[Hit], Hit]) -> str:
    return "; ".join(_in_words(shown(hit)) for hit in hits)


def _why_no_reasons(model: Model) -> str:
    if not model.can_score:
        return _("No score yet: the model needs a real and a fake lead with labels.")
    if model.weights is None:
        return _(
            "Too few labels: only the four flags count until %(count)s real and %(count)s fake leads have"
            " labels, and no flag says anything of this lead."
        ) % {"count": MIN_LABELS_FOR_WEIGHTS}
    return ""


def _by_row(problems: Iterable[Problem], words: Callable[[Problem], str]) -> dict[int, str]:
    found = defaultdict(list)
    for problem in problems:
        found[problem.row].append(words(problem))
    return {number: " ".join(texts) for number, texts in found.items()}


def _results(chunk: Chunk, shown: Callable[[Hit], Hit]) -> Iterator[tuple[Any, ...]]:
    """Each row's `RESULT_COLUMNS`."""
    lead_files.derive_missing_flags(chunk)
    rows = activity.as_if_arriving(chunk.facts())
    now, scores, chances, decisions = rescoring.score_rows(rows, None, chunk.columns["external_id"])
    provisional, why_none = "yes" if now.provisional else "no", _why_no_reasons(now.model)
    by_flags = scores.p_fake_flags.tolist() if now.model.can_score else chances
    faults = _by_row(chunk.problems, lambda problem: f"{problem.column} {problem.cause}".strip())
    notes = _by_row(
        chunk.notes, lambda note: _("Scored without %(column)s “%(value)s”: %(cause)s") % note._asdict()
    )
    for number, decision, p_fake, p_flags, reasons in zip(
        chunk.numbers, decisions, chances, by_flags, reason_texts.reasons(scores, rows, now.model.kinds)
    ):
        if number in faults:
            yield "", "", None, None, faults[number], ""
            continue
        words = reasons or why_none
        if number in notes:
            words = f"{words}; {notes[number]}".removeprefix("; ")
        hits = _named(decision.hits, shown) if decision.hits else ""
        yield decision.verdict, provisional, p_fake, p_flags, words, hits


def _listed_results(chunk: Chunk, shown: Callable[[Hit], Hit]) -> list[tuple[Any, ...]]:
    return list(_results(chunk, shown))


def _as_it_is(hit: Hit) -> Hit:
    return hit


def _ids(chunk: Chunk, column: str | None) -> list[tuple[str]]:
    """One that could not be read is given back as it came, or the caller could not place its row."""
    unread = {note.row: note.value for note in chunk.notes if note.column == column}
    ids = chunk.columns["external_id"]
    return list(zip(map(unread.get, chunk.numbers, ids) if unread else ids))


class Scored(NamedTuple):
    header: list[str]
    rows: Iterator[tuple[Any, ...]]
    own: int  # how many of the first columns are the user's own cells


def scored(
    validated: Validated,
    keep_cells: bool,
    progress: Callable[[int], None],
    shown: Callable[[Hit], Hit] = _as_it_is,
    cores: int = 1,
) -> Scored:
    """In input order: the row's own cells if they were kept, or else its id, and then the result."""
    names, id_place = validated.reader.table.names, validated.reader.places.get("external_id")
    owns: deque[list[Any]] = deque()

    def chunks() -> Iterator[Chunk]:
        for chunk in validated.chunks():
            owns.append(
                [lead_files.fitted(cells, validated.reader.table) for cells in chunk.cells]
                if keep_cells
                else _ids(chunk, None if id_place is None else names[id_place])
            )
            yield replace(chunk, cells=[])

    def rows() -> Iterator[tuple[Any, ...]]:
        done, processes = 0, cores if validated.rows >= _ROWS_WORTH_FORKING else 1
        for results in forking.in_order(partial(_listed_results, shown=shown), chunks(), processes):
            progress(done)
            yield from ((*cells, *result) for cells, result in zip(owns.popleft(), results))
            done += len(results)

    first = names if keep_cells else ["external_id"]
    return Scored([*first, *RESULT_COLUMNS], rows(), len(names) if keep_cells else 0)


def score_file(run: leases.Run, path: Path) -> None:
    job = run.job
    run.progress("opening")
    with validate(
        path, lead_files.options_of(job), lambda rows: run.progress("checking", rows), True
    ) as validated:
        if lead_files.note_problems(run, validated):
            return
        guesses.charge_columns(job.user, (chunk.columns for chunk in validated.chunks()))
        shown = partial(masking.hit_for, job.user)
        table = scored(validated, True, lambda done: run.progress("scoring", done, validated.rows), shown)
        kind = "csv" if validated.reader.table.sheet.separator else "xlsx"
        with scratch.file() as file:
            writing.write(file, kind, table.header, table.rows, own=table.own)
            stored_files.store_file(job, FilePart.Role.RESULT, file)
    run.note(replace(job.outcome_as(ScoringOutcome), result_name=f"{Path(job.name).stem}-scored.{kind}"))
    run.finish()
