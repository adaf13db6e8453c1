"""Features that are present or absent, where absence is evidence too."""

import numpy as np

from classifier.bayes import FAKE, REAL, Array


def likelihoods(counts: Array, rows: Array, alpha: float) -> Array:
    """P(present | class), where `counts` of a class's `rows` had the feature."""
    return (counts + alpha) / (rows + 2 * alpha)


def log_ratios(present: Array, counts: Array, rows: Array, alpha: float) -> Array:
    """One log-ratio per row and feature, from counts shaped (..., features, classes)."""
    chance = likelihoods(counts, rows, alpha)
    real, fake = chance[..., REAL], chance[..., FAKE]
    return np.where(present, np.log(fake / real), np.log((1 - fake) / (1 - real)))
