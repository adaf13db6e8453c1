"""Log-odds, and the ridge logistic regression that weighs each kind of evidence."""

import numpy as np

from classifier.bayes import Array


def probability(log_odds: Array | float) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))


def losses(log_odds: Array, fake: Array) -> Array:
    """-log P(the true label), for each row."""
    return np.logaddexp(0, log_odds) - fake * log_odds


def shift(log_odds: Array, importance: Array, fakes: float) -> float:
    """What to add to all the log-odds for them to expect this many fakes.

    >>> round(shift(np.zeros(4), np.ones(4), 3), 4)
    1.0986
    """
    added = 0.0
    for _ in range(60):
        chances = probability(log_odds + added)
        step = (fakes - importance @ chances) / (importance @ (chances * (1 - chances)) + 1e-9)
        added += float(np.clip(step, -1, 1))
        if abs(step) < 1e-8:
            break
    return added


def fit(
    features: Array,
    fake: Array,
    importance: Array,
    ridge: Array,
    centre: Array,
    floor: Array,
    offsets: Array | float = 0.0,
    start: Array | None = None,
) -> Array:
    """Minimise the weighted loss + sum(ridge * (w - centre)^2) / 2 over w >= floor, by projected Newton."""

    def objective(weights: Array) -> float:
        penalty = ridge @ (weights - centre) ** 2 / 2
        return float(importance @ losses(features @ weights + offsets, fake) + penalty)

    weights = np.zeros(features.shape[1]) if start is None else start
    best = objective(weights)
    for _ in range(100):
        chance = probability(features @ weights + offsets)
        gradient = features.T @ (importance * (chance - fake)) + ridge * (weights - centre)
        free = (weights > floor + 1e-9) | (gradient < 0)
        hessian = (features.T * (importance * chance * (1 - chance))) @ features + np.diag(ridge)
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        for length in 0.5 ** np.arange(30):
            trial = np.maximum(weights - length * step, floor)
            if (value := objective(trial)) < best:
                break
        if best - value < 1e-10 * (1 + best):
            break
        weights, best = trial, value
    return weights
