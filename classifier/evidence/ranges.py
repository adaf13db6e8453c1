"""Saying in counts why a number pushes as it does."""

import numpy as np

from classifier.bayes import Array


def telling_range(running: Array, here: int, totals: Array, push: float) -> tuple[int, int]:
    """Of the ranges that hold a number, the one whose counts best show the way that it pushes.

    `running` is the leads below each edge, by class, and the first `here` edges are not above the number.
    Returns the places of the range's two edges.

    >>> telling_range(np.array([[0, 0], [5, 0], [9, 1], [10, 10]]), 3, np.array([10, 10]), push=1.0)
    (2, 3)
    """
    shares = (running[None, here:] - running[:here, None]) / np.maximum(totals, 1)
    # The gap between the classes' shares, on a scale on which rare and common ranges are equally sure.
    gaps = np.diff(np.arcsin(np.sqrt(shares)))[..., 0] * np.sign(push)
    gaps[0] += 0.1 * np.abs(gaps[0])  # "under 5" reads better than "from 2 to under 5"
    gaps[1:, -1] += 0.1 * np.abs(gaps[1:, -1])
    low, high = np.unravel_index(gaps.argmax(), gaps.shape)
    return int(low), here + int(high)
