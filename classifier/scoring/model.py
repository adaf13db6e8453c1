"""Scores: the base rate plus one weighted term for each piece of evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.bayes.logistic import probability
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.flags import UNKNOWN
from classifier.evidence.kinds import FLAG_KIND, Kinds
from classifier.evidence.kinds.base import Kind, TokenPushes
from classifier.scoring import shapes
from classifier.scoring.counts import Counts
from classifier.scoring.weights import Terms, Weights, terms_of

# The flags decide alone until each class has this many labels, or a few each and more in all.
MIN_LABELS_FOR_WEIGHTS, _FEW_LABELS, _LABELS_IN_ALL = 10, 3, 30


def has_enough_for_weights(leads: Array | Sequence[int]) -> bool:
    return bool(min(leads) >= (_FEW_LABELS if sum(leads) >= _LABELS_IN_ALL else MIN_LABELS_FOR_WEIGHTS))


@dataclass(frozen=True)
class Scores:
    """NaN while a class has no label."""

    p_fake: Array
    p_fake_flags: Array
    pushes: Array  # by lead and term, in log-odds
    answers: Array  # by lead and term: 1 or 0 where a term is a yes or a no
    terms: Terms


def log_odds_of(leads: Array | Sequence[int]) -> float:
    return math.log(leads[FAKE] / leads[REAL]) if min(leads) > 0 else math.nan


class Model:
    def __init__(
        self,
        counts: Counts,
        weights: Weights | None,
        alpha: float,
        kinds: Kinds,
        base: Sequence[int] | None = None,
    ) -> None:
        """`base` is what sets the base rate, by class, where that is not all the labelled leads."""
        self.counts, self.alpha, self.kinds, self.region = counts, alpha, kinds, kinds.region
        self._prior_log_odds = log_odds_of(counts.leads)
        self.can_score = not math.isnan(self._prior_log_odds)
        self.base_log_odds = self._prior_log_odds if base is None else log_odds_of(base)
        self.weights = weights if has_enough_for_weights(counts.leads) else None
        self.terms = terms_of(self.weights, kinds)

    def features(self, batch: Batch, kinds: Sequence[Kind] = ()) -> Array:
        """By lead and column. If `kinds` are given, the others' columns are left at 0."""
        found = np.zeros((batch.size, len(self.kinds.columns)))
        for kind in kinds or self.kinds.counted:
            found[:, self.kinds.place_of(kind)] = kind.features(
                batch, self.counts.tables[kind.name], self.alpha, None
            )
        return found

    def score_batch(self, batch: Batch) -> tuple[Array, Array, Array]:
        """p_fake, p_fake_flags and the pushes."""
        pushes, flags = np.zeros((batch.size, len(self.terms.names))), self.kinds.place_of(FLAG_KIND)
        if not self.can_score:
            return np.full(batch.size, np.nan), np.full(batch.size, np.nan), pushes
        if self.weights is None:
            by_flags = FLAG_KIND.features(batch, self.counts.tables[FLAG_KIND.name], self.alpha, None)
            pushes[:, [self.terms.places[flag] for flag in FLAG_KIND.columns]] = by_flags
        else:
            features = self.features(batch, self.terms.weighted_kinds)
            by_flags = features[:, flags]
            inputs = shapes.inputs(batch, self.kinds) if self.terms.shapes else {}
            text = self.weights.text.pushes(batch) if self.weights.text else None
            pushes = self.terms.pushes(features, inputs, text)
        flag_sums = by_flags.sum(axis=1)
        p_fake = probability(self.base_log_odds + (pushes.sum(axis=1) if self.weights else flag_sums))
        return p_fake, probability(self._prior_log_odds + flag_sums), pushes

    def token_pushes(self, kind: Kind, batch: Batch) -> TokenPushes | None:
        """Each token's one push: what its counts say, and its fitted weight. None for other kinds."""
        coefficients, weights = self.terms.coefficients[self.kinds.place_of(kind)], self.weights
        found = kind.token_pushes(batch, self.counts.tables[kind.name], coefficients)
        if found and weights and weights.text:
            return weights.text.added_to(found, kind, batch, weights.text_coefficient)
        return found

    def _answers(self, batch: Batch) -> Array:
        answers, start = np.full((batch.size, len(self.terms.names)), UNKNOWN), 0
        for kind in self.kinds.counted:
            end = start + len(kind.titles)
            if self.weights or kind is FLAG_KIND:
                answers[:, start:end] = kind.answers(batch)
            start = end
        return answers

    def scores_of(self, batch: Batch) -> Scores:
        return Scores(*self.score_batch(batch), self._answers(batch), self.terms)

    def joined(self, parts: Sequence[Scores]) -> Scores:
        columns = zip(*[(part.p_fake, part.p_fake_flags, part.pushes, part.answers) for part in parts])
        p_fake, p_fake_flags, pushes, answers = map(np.concatenate, columns)
        return Scores(p_fake, p_fake_flags, pushes, answers, self.terms)

    def score(self, rows: Rows) -> Scores:
        return self.joined([self.scores_of(batch) for batch in batches(rows, self.region)])
