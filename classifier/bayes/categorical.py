"""Features that take one of a few values. A negative value is unknown and is left out."""

import numpy as np

from classifier.bayes import FAKE, REAL, Array


def statistics(values: Array, categories: int) -> Array:
    """What each row adds to its class's counts, as (rows, features, categories)."""
    return values[..., None] == np.arange(categories)


def likelihoods(counts: Array, alpha: float) -> Array:
    """P(value | class) from counts shaped (..., categories, classes).

    >>> likelihoods(np.array([[2, 2], [0, 0]]), alpha=1).tolist()
    [[0.75, 0.75], [0.25, 0.25]]
    """
    smoothed = counts + alpha
    return smoothed / smoothed.sum(axis=-2, keepdims=True)


def log_ratios(values: Array, counts: Array, alpha: float) -> Array:
    """One log-ratio per row and feature. `counts` is shared, or has a leading axis of rows."""
    logs = np.log(likelihoods(counts, alpha))
    return (statistics(values, counts.shape[-2]) * (logs[..., FAKE] - logs[..., REAL])).sum(axis=-1)
