"""One table of an additive logistic model: a push for each cell, shrunk as far as the labels call for.

The pushes are `basis @ w`, with a Gaussian prior on w. The prior's scale is the one under which the labels
are likeliest (by Laplace's approximation), so that a table of noise comes out as nothing.
"""

from typing import NamedTuple

import numpy as np

from classifier.bayes import Array

_SCALES = np.geomspace(0.003, 30, 17)[:, None]


class Estimate(NamedTuple):
    pushes: Array  # by cell; their mean over the leads is 0
    evidence: float  # the log of how much likelier the labels are with the table than without


def estimate(cells: Array, basis: Array, residuals: Array, curvature: Array, current: Array) -> Estimate:
    """One Newton step from the `current` pushes. Cell 0 is for leads that the table says nothing about.

    `residuals` and `curvature` are the first and second derivatives of each lead's log-likelihood.

    >>> cells, fake = np.array([1, 2] * 50), np.array([0, 1] * 50)
    >>> estimate(cells, np.eye(2), fake - 0.5, np.full(100, 0.25), np.zeros(3)).pushes.round(1).tolist()
    [0.0, -2.0, 2.0]
    """
    weights = np.bincount(cells, curvature, len(current))[1:]
    targets = np.bincount(cells, residuals, len(current))[1:] + weights * current[1:]
    centred = basis - weights @ basis / max(weights.sum(), 1e-12)
    strengths, directions = np.linalg.eigh((centred.T * weights) @ centred)
    signals = targets @ centred @ directions
    spreads = 1 + _SCALES * np.maximum(strengths, 0)
    evidence = (signals**2 * _SCALES / spreads - np.log(spreads)).sum(axis=1) / 2
    best = evidence.argmax()
    pushes = centred @ (directions @ (signals * _SCALES[best] / spreads[best]))
    return Estimate(np.append(0, pushes), float(evidence[best]))
