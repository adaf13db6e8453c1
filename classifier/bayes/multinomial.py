"""Tokens drawn from a vocabulary."""

import numpy as np

from classifier.bayes import FAKE, REAL, Array


def likelihoods(counts: Array, totals: Array, vocabulary: int, alpha: float) -> Array:
    """P(token | class), with Laplace smoothing.

    >>> likelihoods(np.array([1, 2]), np.array([6, 8]), vocabulary=9, alpha=1) * [15, 17]
    array([2., 3.])
    """
    return (counts + alpha) / (totals + alpha * vocabulary)


def log_ratios(counts: Array, totals: Array, vocabulary: int, alpha: float) -> Array:
    """One log-ratio per row of `counts`. A token outside the vocabulary gives 0."""
    real, fake = counts[:, REAL], counts[:, FAKE]
    # One class at a time: numpy is slow to broadcast along an axis of length two.
    ratios = likelihoods(fake, totals[..., FAKE], vocabulary or 1, alpha)
    ratios /= likelihoods(real, totals[..., REAL], vocabulary or 1, alpha)
    np.log(ratios, out=ratios)
    ratios *= (real | fake) != 0
    return ratios
