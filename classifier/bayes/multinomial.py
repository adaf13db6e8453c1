"""Tokens drawn from a vocabulary."""

from collections.abc import Sequence

import numpy as np

from classifier.bayes import FAKE, REAL, Array


def likelihoods(counts: Array, totals: Array, vocabulary: int, alphas: Sequence[float]) -> Array:
    """P(token | class), with Laplace smoothing by an alpha for each class.

    >>> likelihoods(np.array([1, 2]), np.array([6, 8]), vocabulary=9, alphas=(1, 1)) * [15, 17]
    array([2., 3.])
    """
    added = np.array(alphas)
    return (counts + added) / (totals + added * vocabulary)


def log_ratios(counts: Array, totals: Array, vocabulary: int, alphas: Sequence[float]) -> Array:
    """One log-ratio per row of `counts`. A token outside the vocabulary gives 0."""
    real, fake = counts[:, REAL], counts[:, FAKE]
    (real_total, fake_total), size = totals.tolist(), vocabulary or 1
    # The ratio of the two likelihoods, in the fewest passes over the tokens.
    ratios = fake + float(alphas[FAKE])
    ratios /= real + alphas[REAL]
    ratios *= (real_total + alphas[REAL] * size) / (fake_total + alphas[FAKE] * size)
    np.log(ratios, out=ratios)
    ratios *= (real | fake).astype(bool)
    return ratios
