"""Sets of numbers, by sorting.

numpy's own `unique` and `isin` hash instead, which in 2.4 takes a hundred times as long on a million keys.
"""

import numpy as np

from classifier.bayes import Array


def distinct(values: Array) -> Array:
    """
    >>> distinct(np.array([3, 1, 3])).tolist(), distinct(np.array([], int)).tolist()
    ([1, 3], [])
    """
    return np.unique(values, return_counts=True)[0]


def among(values: Array, others: Array) -> Array:
    """
    >>> among(np.array([3, 9, 1]), np.array([3, 2, 3])).tolist()
    [True, False, False]
    """
    others = np.sort(others)
    return others.searchsorted(values, "right") > others.searchsorted(values)
