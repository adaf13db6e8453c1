"""Real-valued features. NaN is unknown and is left out.

Values are rounded to fixed point, so their sums are integers and unlearning is exact.
"""

import numpy as np

from classifier.bayes import FAKE, REAL, Array

SCALE = 2**12


def rounded(values: Array) -> Array:
    return np.rint(values * SCALE) / SCALE


def statistics(values: Array) -> Array:
    """What each row adds to its class's count, sum and sum of squares, as (rows, features, 3)."""
    fixed = np.nan_to_num(rounded(values) * SCALE).astype(np.int64)
    return np.stack([~np.isnan(values), fixed, fixed * fixed], axis=-1)


def log_ratios(values: Array, sums: Array, added_variance: float) -> Array:
    """One log-ratio per row and feature, from sums shaped (..., features, 3, classes)."""
    seen = sums[..., 0, :]
    rows = np.maximum(seen, 1)
    mean = sums[..., 1, :] / rows / SCALE
    variance = np.maximum(sums[..., 2, :] / rows / SCALE**2 - mean * mean, 0) + added_variance
    surprise = np.log(variance) + (rounded(values)[..., None] - mean) ** 2 / variance
    known = (seen[..., REAL] * seen[..., FAKE] > 0) & ~np.isnan(values)
    return np.where(known, (surprise[..., REAL] - surprise[..., FAKE]) / 2, 0)
