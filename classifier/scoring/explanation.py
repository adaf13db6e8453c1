"""Why a lead scored as it did. The terms and the base rate add up to the score exactly."""

from dataclasses import dataclass, field, replace

import numpy as np

from classifier.bayes import multinomial
from classifier.evidence import clauses
from classifier.evidence.batch import Batch, Facts, Rows, batches
from classifier.evidence.kinds import REASONS
from classifier.evidence.kinds.base import Precedent
from classifier.evidence.kinds.text import WORDS
from classifier.scoring.model import Model
from classifier.scoring.quoting import phrase_pushes
from classifier.scoring.what_ifs import WhatIf, what_ifs

_WORDS_SHOWN = 8
_CANDIDATES = 3 * _WORDS_SHOWN
FAINTEST_MARK = 0.02
_MARKED_FIELDS = ("product", "details")  # as `Batch.text` has them


@dataclass
class Word:  # not frozen: that would treble the time to make one
    text: str
    push: float
    real: int
    fake: int
    p_given_real: float
    p_given_fake: float


@dataclass(frozen=True)
class Mark:
    """A phrase and its push. It holds places and no text, so masking a lead masks its quotes."""

    field: str
    start: int
    end: int
    push: float


@dataclass(frozen=True)
class Explanation:
    p_fake: float | None
    p_fake_flags: float | None
    decided_by: str  # "flags" or "all_evidence"
    base_log_odds: float | None
    terms: dict[str, float]  # the pushes that are not zero
    words: tuple[Word, ...] = ()
    # The rest is filled only by `explain_fully`.
    precedents: dict[str, Precedent] | None = None
    marks: tuple[Mark, ...] = ()
    what_ifs: tuple[WhatIf, ...] = ()
    # For terms of the site's fields: the title, and then the names to put into it.
    titles: dict[str, tuple[str, ...]] = field(default_factory=dict)


def _strongest_words(model: Model, batch: Batch) -> list[tuple[Word, ...]]:
    """No two overlap, and a pair goes before its equally strong halves: 厂家 rather than 厂 and 家."""
    if not (model.weights and (found_tokens := model.token_pushes(WORDS, batch))):
        return [()] * batch.size
    tokens, pushes, counts = found_tokens
    leads, table = tokens.fields >> 1, model.counts.tables[WORDS.name]
    order = np.lexsort((tokens.starts, tokens.starts - tokens.ends, -np.abs(pushes), leads))
    leads = leads.take(order)
    near_top = np.arange(len(order)) - leads.searchsorted(leads) < _CANDIDATES
    order = order[near_top]
    counts = counts.take(order, axis=0)
    chances = multinomial.likelihoods(counts, table.totals, table.vocabulary or 1, WORDS.alphas(table))
    columns = (leads[near_top], tokens.starts[order], tokens.ends[order], pushes[order], counts, chances)
    found: list[dict[str, Word]] = [{} for _ in range(batch.size)]
    string, taken = batch.text.string, set[int]()
    for lead, start, end, push, count, chance in zip(*[column.tolist() for column in columns]):
        if push and len(found[lead]) < _WORDS_SHOWN and taken.isdisjoint(span := range(start, end)):
            taken.update(span)
            found[lead][string[start:end]] = Word(string[start:end], push, *count, *chance)
    return [tuple(words.values()) for words in found]


def _explain_batch(model: Model, batch: Batch) -> list[Explanation]:
    if not model.can_score:
        return [Explanation(None, None, "flags", None, {})] * batch.size
    scores = model.score_batch(batch)
    decided_by = "all_evidence" if model.weights else "flags"
    words = _strongest_words(model, batch)
    return [
        Explanation(
            p_fake,
            p_fake_flags,
            decided_by,
            model.base_log_odds,
            {term: push for term, push in zip(model.terms.names, pushes) if push},
            strongest,
        )
        for p_fake, p_fake_flags, pushes, strongest in zip(*[part.tolist() for part in scores], words)
    ]


def explain(model: Model, rows: Rows) -> list[Explanation]:
    return [found for batch in batches(rows, model.region) for found in _explain_batch(model, batch)]


def _marks(model: Model, batch: Batch, side: float) -> tuple[Mark, ...]:
    """The phrases that stand out, and however faint, the one that leans furthest to the text's side."""
    text, (phrases, pushes) = batch.text, phrase_pushes(model, batch)
    if not len(pushes):
        return ()
    chosen = np.abs(pushes) >= max(FAINTEST_MARK, np.abs(pushes).max() / 6)
    chosen[(pushes * side).argmax()] = True
    marks = []
    for place, push, start, end in zip(
        phrases.fields[chosen].tolist(), pushes[chosen].tolist(), *phrases.typed_spans(text, chosen)
    ):
        phrase = clauses.trimmed(text.typed[start:end])
        start = text.typed.index(phrase, start) - int(text.raw_breaks[place]) - 1
        marks.append(Mark(_MARKED_FIELDS[place], start, start + len(phrase), round(push, 3)))
    return tuple(marks)


def explain_fully(model: Model, facts: Facts) -> Explanation:
    """With what a page shows besides: precedents, marks on the text, and what would change the score."""
    batch = Batch([facts], model.region)
    [explanation] = _explain_batch(model, batch)
    if not model.can_score:
        return explanation
    terms, precedents = model.terms, dict[str, Precedent]()
    for kind in model.kinds.counted:
        precedents |= kind.precedents(batch, model.counts.tables[kind.name], explanation.terms)
    for shape, term in terms.shapes:
        if term in explanation.terms and len(shape.sources) > 1:
            precedents[term] = shape.precedent(batch, model.kinds)
    side = sum(push for term, push in explanation.terms.items() if term in REASONS)
    return replace(
        explanation,
        precedents={term: found for term, found in precedents.items() if term in explanation.terms},
        marks=_marks(model, batch, side) if side else (),
        what_ifs=what_ifs(model, facts, explanation.terms),
        titles={
            t: (terms.titles[t], *names) for t, names in terms.title_names.items() if t in explanation.terms
        },
    )
