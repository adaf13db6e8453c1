"""Scores: the base rate plus one weighted term for each piece of evidence."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.bayes.logistic import probability
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.flags import FLAGS, UNKNOWN
from classifier.evidence.kinds import FLAG_KIND, KINDS
from classifier.scoring.counts import Counts

CALIBRATION = "calibration"
TITLES = {term: title for kind in KINDS for term, title in kind.titles.items()}
TITLES[CALIBRATION] = gettext_noop("Calibration")
TERMS = tuple(TITLES)
COLUMNS = tuple(term for kind in KINDS for term in kind.columns)
UNSIGNED = np.array([index in kind.unsigned for kind in KINDS for index in range(len(kind.columns))])
_COLUMN_TO_TERM = np.array(COLUMNS)[:, None] == np.array(TERMS)
# With fewer labels than this in either class, the flags decide alone.
MIN_LABELS_FOR_WEIGHTS = 10


@dataclass(frozen=True)
class Weights:
    """log-odds = base rate + offset + sum(coefficient * (feature - centre)), over `COLUMNS`."""

    coefficients: tuple[float, ...]
    centres: tuple[float, ...]
    offset: float

    @cached_property
    def _linear(self) -> tuple[Array, Array]:
        matrix = np.array(self.coefficients)[:, None] * _COLUMN_TO_TERM
        constant = -np.array(self.centres) @ matrix
        constant[-1] = self.offset
        return matrix, constant

    def pushes(self, features: Array) -> Array:
        matrix, constant = self._linear
        return features @ matrix + constant


@dataclass(frozen=True)
class Scores:
    """NaN while a class has no label."""

    p_fake: Array
    p_fake_flags: Array
    pushes: Array  # (leads, TERMS), in log-odds
    answers: Array  # (leads, TERMS): 1 or 0 where a term is a yes or a no


def features(batch: Batch, counts: Counts, alpha: float, own: Array | None = None) -> Array:
    return np.concatenate([kind.features(batch, counts.tables[kind.name], alpha, own) for kind in KINDS], 1)


class Model:
    def __init__(self, counts: Counts, weights: Weights | None, alpha: float, region: str) -> None:
        self.counts, self.alpha, self.region = counts, alpha, region
        leads = counts.leads.tolist()
        self.can_score = min(leads) > 0
        self.base_log_odds = math.log(leads[FAKE] / leads[REAL]) if self.can_score else math.nan
        self.weights = weights if min(leads) >= MIN_LABELS_FOR_WEIGHTS else None

    def score_batch(self, batch: Batch) -> tuple[Array, Array, Array]:
        """p_fake, p_fake_flags and the pushes."""
        pushes = np.zeros((batch.size, len(TERMS)))
        if not self.can_score:
            return np.full(batch.size, np.nan), np.full(batch.size, np.nan), pushes
        if self.weights is None:
            found = FLAG_KIND.features(batch, self.counts.tables[FLAG_KIND.name], self.alpha, None)
            pushes[:, : len(FLAGS)] = found
        else:
            found = features(batch, self.counts, self.alpha)
            pushes = self.weights.pushes(found)
        by_flags = probability(self.base_log_odds + found[:, : len(FLAGS)].sum(axis=1))
        by_all = probability(self.base_log_odds + pushes.sum(axis=1)) if self.weights else by_flags
        return by_all, by_flags, pushes

    def _answers(self, batch: Batch) -> Array:
        answers, start = np.full((batch.size, len(TERMS)), UNKNOWN), 0
        for kind in KINDS if self.weights else (FLAG_KIND,):
            answers[:, start : (start := start + len(kind.titles))] = kind.answers(batch)
        return answers

    def score(self, rows: Rows) -> Scores:
        parts = [(*self.score_batch(batch), self._answers(batch)) for batch in batches(rows, self.region)]
        return Scores(*map(np.concatenate, zip(*parts)))
