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
    (real_total, fake_total), added = totals.tolist(), alpha * (vocabulary or 1)
    # The ratio of the two likelihoods, in the fewest passes over the tokens.
    ratios = fake + float(alpha)
    ratios /= real + alpha
    ratios *= (real_total + added) / (fake_total + added)
    np.log(ratios, out=ratios)
    ratios *= (real | fake).astype(bool)
    return ratios
