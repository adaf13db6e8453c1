"""How good a set of probabilities is. Each lead carries a weight."""

from dataclasses import dataclass

import numpy as np

from classifier.bayes import Array

_Z = 1.959964
BINS = 10


@dataclass(frozen=True)
class Rate:
    """A share with its 95% Wilson interval, from `size` leads."""

    value: float
    low: float
    high: float
    size: int


def wilson(share: float, effective_size: float, size: int) -> Rate:
    """
    >>> round(wilson(0, 10, 10).high, 4)
    0.2775
    """
    spread = _Z * _Z / effective_size
    middle = (share + spread / 2) / (1 + spread)
    half = (
        _Z
        * (max(share * (1 - share), 0) / effective_size + spread / effective_size / 4) ** 0.5
        / (1 + spread)
    )
    return Rate(share, max(middle - half, 0), min(middle + half, 1), size)


def effective_size(weights: Array) -> float:
    """Kish's: uneven weights carry less information than their number."""
    return float(weights.sum() ** 2 / (weights @ weights))


def rate(hits: Array, weights: Array) -> Rate | None:
    if not len(hits):
        return None
    return wilson(float(np.average(hits, weights=weights)), effective_size(weights), len(hits))


def log_loss(chances: Array, fake: Array, weights: Array | None = None) -> float:
    clipped = np.clip(chances, 1e-6, 1 - 1e-6)
    return float(-np.average(np.log(np.where(fake, clipped, 1 - clipped)), weights=weights))


def bins(chances: Array) -> Array:
    return np.minimum((chances * BINS).astype(int), BINS - 1)


def calibration_error(chances: Array, fake: Array, weights: Array | None = None) -> float:
    """The mean gap between predicted and observed rates, over equal-width bins."""
    weights = np.ones(len(fake)) if weights is None else weights
    return float(np.abs(np.bincount(bins(chances), (fake - chances) * weights)).sum() / weights.sum())
