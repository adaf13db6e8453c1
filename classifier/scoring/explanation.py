"""Why a lead scored as it did. The terms and the base rate add up to the score exactly."""

from dataclasses import dataclass, replace

import numpy as np

from classifier.bayes import FAKE, REAL, Array, multinomial
from classifier.evidence.batch import Batch, Facts, Rows, batches
from classifier.evidence.flags import FLAGS
from classifier.evidence.kinds import KINDS
from classifier.evidence.kinds.text import WORDS, TokenKind
from classifier.evidence.tokens import Tokens
from classifier.scoring.model import COLUMNS, TERMS, Model, Weights

# Where reasons are given in a few words, all that the text's tokens say is one reason.
REASONS = {kind.name: WORDS.name for kind in KINDS if isinstance(kind, TokenKind)}
FAINTEST_REASON = 0.05
_WORDS_SHOWN = 8
_CANDIDATES = 3 * _WORDS_SHOWN
_FAINTEST_MARK = 0.02


@dataclass(frozen=True)
class Precedent:
    """How many labelled leads were like this one in one respect."""

    value: bool | None  # for evidence that is a yes or a no
    real: int
    fake: int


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
    """A stretch of the text as it was typed, and its push."""

    field: str
    start: int
    end: int
    push: float


@dataclass(frozen=True)
class WhatIf:
    flag: str
    value: bool
    p_fake: float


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


def _token_pushes(
    model: Model, weights: Weights, kind: TokenKind, batch: Batch
) -> tuple[Tokens, Array, Array]:
    """Each token with its counts and its share of the kind's term."""
    table, tokens = model.counts.tables[kind.name], batch.once(kind.tokens)
    counts = table.get(kind.buckets(tokens))
    ratios = kind.ratios(table, counts)
    first = COLUMNS.index(kind.name)
    ratios *= np.where(ratios > 0, weights.coefficients[first], weights.coefficients[first + 1])
    return tokens, counts, ratios * kind.channel(batch).scales.take(tokens.fields >> 1)


def _strongest_words(model: Model, weights: Weights, batch: Batch) -> list[tuple[Word, ...]]:
    """No two overlap, and a pair goes before its equally strong halves: 厂家 rather than 厂 and 家."""
    tokens, counts, pushes = _token_pushes(model, weights, WORDS, batch)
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
    words = _strongest_words(model, model.weights, batch) if model.weights else [()] * batch.size
    return [
        Explanation(
            p_fake,
            p_fake_flags,
            decided_by,
            model.base_log_odds,
            {term: push for term, push in zip(TERMS, pushes) if push},
            strongest,
        )
        for p_fake, p_fake_flags, pushes, strongest in zip(*[part.tolist() for part in scores], words)
    ]


def explain(model: Model, rows: Rows) -> list[Explanation]:
    return [found for batch in batches(rows, model.region) for found in _explain_batch(model, batch)]


def _marks(model: Model, weights: Weights, batch: Batch) -> tuple[Mark, ...]:
    """Spread each token's push over its characters, then gather them by word."""
    text, units = batch.text, batch.text.units
    steps = np.zeros(len(text.codes) + 1)
    for kind in KINDS:
        if isinstance(kind, TokenKind):
            tokens, _, pushes = _token_pushes(model, weights, kind, batch)
            np.add.at(steps, tokens.starts, pushes / (tokens.ends - tokens.starts))
            np.add.at(steps, tokens.ends, -pushes / (tokens.ends - tokens.starts))
    running = steps.cumsum().cumsum()
    pushes = running[units.ends - 1] - running[units.starts - 1]
    offsets = text.raw_breaks[units.fields] + 1
    starts, ends = text.origins[units.starts] - offsets, text.origins[units.ends - 1] + 1 - offsets
    faintest = max(_FAINTEST_MARK, np.abs(pushes).max(initial=0) / 6)
    return tuple(
        Mark(Facts._fields[field], start, end, round(push, 3))
        for field, start, end, push in zip(*[part.tolist() for part in (units.fields, starts, ends, pushes)])
        if abs(push) >= faintest
    )


def _what_ifs(model: Model, facts: Facts) -> tuple[WhatIf, ...]:
    others = [(flag, value) for flag in FLAGS for value in (True, False) if getattr(facts, flag) != value]
    rows = [
        [value if name == flag else fact for name, fact in zip(facts._fields, facts)]
        for flag, value in others
    ]
    return tuple(WhatIf(*other, p_fake) for other, p_fake in zip(others, model.score(rows).p_fake.tolist()))


def explain_fully(model: Model, facts: Facts) -> Explanation:
    """With what a page shows besides: precedents, marks on the text, and what would change the score."""
    batch = Batch([facts], model.region)
    [explanation] = _explain_batch(model, batch)
    if not model.can_score:
        return explanation
    precedents = {
        term: Precedent(value, int(counts[REAL]), int(counts[FAKE]))
        for kind in KINDS
        for term, (value, counts) in kind.precedents(batch, model.counts.tables[kind.name]).items()
        if term in explanation.terms
    }
    marks = _marks(model, model.weights, batch) if model.weights else ()
    return replace(explanation, precedents=precedents, marks=marks, what_ifs=_what_ifs(model, facts))
