"""Scoring a file's rows without storing them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from classifier.files import layout, values, writing
from classifier.files.reading import Chunk, Reader
from classifier.files.validation import Validated
from classifier.models import FilePart, ListEntry
from classifier.scoring.explanation import FAINTEST_REASON, REASONS
from classifier.scoring.model import TERMS, TITLES, Scores
from classifier.services.checking import rescoring
from classifier.services.checking.verdicts import Hit
from classifier.services.jobs import leases, stored_files
from classifier.services.privacy.masking import masked_hit
from classifier.services.site.roles import sees_phones
from classifier.services.transfer import lead_files

RESULT_COLUMNS = ("verdict", "provisional", "p_fake", "p_fake_flags", "reasons", "list_hits")
# Neither plays a part in a score, so a fault in them must not stop one.
UNREAD = ("label", "posted_at")
_REASONS = 3
# From terms to reasons. Calibration, the last term, is the same for every lead and so is no reason.
_TO_REASONS = np.array(
    [[REASONS.get(term, term) == reason for reason in TERMS[:-1]] for term in TERMS], float
)


def validate(
    path: Path, options: layout.Options, progress: Callable[[int], None], keep_cells: bool
) -> Validated:
    reader = Reader(layout.find_table(path, options), options, skip=UNREAD)
    return Validated(reader, progress, keep_cells=keep_cells, unique_ids=False)


def _phrases() -> list[str]:
    """For each term: no answer, no and yes, each pushing to real and to fake."""
    answered = _("%(what)s: %(value)s")
    return [
        (answered % {"what": title, "value": answer} if answer else title) + " → " + side
        for title in map(_, TITLES.values())
        for answer in ("", _("no"), _("yes"))
        for side in (_("real"), _("fake"))
    ]


def _reasons(scores: Scores) -> list[str]:
    """The strongest terms of each row, with the way they push."""
    pushes = scores.pushes @ _TO_REASONS
    strongest = np.argsort(-np.abs(pushes), axis=1, kind="stable")[:, :_REASONS]
    pushes, answers = (np.take_along_axis(table, strongest, axis=1) for table in (pushes, scores.answers))
    codes = np.where(np.abs(pushes) < FAINTEST_REASON, -1, 6 * strongest + 2 * (answers + 1) + (pushes > 0))
    keys, phrases = list(zip(*codes.T.tolist())), _phrases()
    texts = {key: "; ".join(phrases[code] for code in key if code >= 0) for key in set(keys)}
    return [texts[key] for key in keys]


def _named(hits: tuple[Hit, ...], shown: Callable[[Hit], Hit]) -> str:
    return "; ".join(
        f"{ListEntry.List(hit.list).label}: {hit.value} ({hit.reason})" for hit in map(shown, hits)
    )


def _results(chunk: Chunk, shown: Callable[[Hit], Hit]) -> list[tuple[Any, ...]]:
    lead_files.derive_missing_flags(chunk)
    now, scores, chances, decisions = rescoring.score_rows(chunk.facts(), bound=None)
    provisional = "yes" if now.provisional else "no"
    by_flags = scores.p_fake_flags.tolist() if now.model.can_score else chances
    found = [
        (
            decision.verdict,
            provisional,
            p_fake,
            p_flags,
            reasons,
            _named(decision.hits, shown) if decision.hits else "",
        )
        for decision, p_fake, p_flags, reasons in zip(decisions, chances, by_flags, _reasons(scores))
    ]
    for problem in reversed(chunk.problems):
        found[chunk.numbers.index(problem.row)] = (
            "",
            "",
            None,
            None,
            f"{problem.column} {problem.cause}".strip(),
            "",
        )
    return found


def header(validated: Validated, keep_cells: bool) -> list[str]:
    return [*(validated.reader.table.names if keep_cells else ["external_id"]), *RESULT_COLUMNS]


def scored_rows(
    validated: Validated, progress: Callable[[int], None], shown: Callable[[Hit], Hit] = lambda hit: hit
) -> Iterator[tuple[Any, ...]]:
    """In input order: the row's own cells if they were kept, or else its id, and then the result."""
    done, is_text = 0, bool(validated.reader.table.sheet.separator)
    for chunk in validated.chunks():
        progress(done)
        own: list[Any] = chunk.cells or list(zip(chunk.columns["external_id"]))
        if chunk.cells and is_text:
            own = [[values.unescaped(cell) for cell in row] for row in own]
        yield from ((*cells, *result) for cells, result in zip(own, _results(chunk, shown)))
        done += len(chunk.numbers)


def score_file(run: leases.Run, path: Path) -> None:
    job = run.job
    run.progress("opening")
    with validate(
        path, lead_files.options_of(job), lambda rows: run.progress("checking", rows), True
    ) as validated:
        if lead_files.note_problems(run, validated):
            return
        shown = (lambda hit: hit) if sees_phones(job.user, None) else masked_hit
        rows = scored_rows(validated, lambda done: run.progress("scoring", done, validated.rows), shown)
        kind = "csv" if validated.reader.table.sheet.separator else "xlsx"
        with stored_files.scratch_file() as file:
            writing.write(file, kind, header(validated, keep_cells=True), rows)
            stored_files.store_file(job, FilePart.Role.RESULT, file)
    run.finish(result_name=f"{Path(job.name).stem}-scored.{kind}")
