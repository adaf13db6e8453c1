"""Mistakes in money: what was saved, and which thresholds would cost least."""

from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.scoring.thresholds import STEPS, Spread
from classifier.services.reports.estimates import Estimate, Group

Thresholds = tuple[float, float]


@dataclass(frozen=True)
class Prices:
    fake: float
    buyer: float
    review: float | None = None


def saved(prices: Prices, rejected: Group, held: Group, reviews: int) -> Estimate | None:
    """Against passing every lead. Each real buyer among the rejected is also one fake fewer stopped."""
    if (lost := rejected.real_estimate) is None:
        return None
    at_best = (rejected.leads + held.fake) * prices.fake - reviews * (prices.review or 0)
    return lost.scaled(-(prices.fake + prices.buyer), at_best)


def _by_thresholds(spread: Spread, prices: Prices) -> tuple[Array, Array]:
    """The cost for each lead and the share reviewed, by the step of the real and of the fake threshold."""
    shares = np.array(spread.leads)[:, None] / sum(spread.leads)
    passed, rejected = shares * spread.at_or_below, shares * spread.at_or_above
    reviewed = np.maximum(1 - np.add.outer(passed.sum(0), rejected.sum(0)), 0)
    mistakes = np.add.outer(prices.fake * passed[FAKE], prices.buyer * rejected[REAL])
    return mistakes + (prices.review or 0) * reviewed, reviewed


def _steps(thresholds: Thresholds) -> tuple[int, int]:
    low, high = thresholds
    return round(low * STEPS), round(high * STEPS)


def per_thousand(spread: Spread, prices: Prices, thresholds: Thresholds) -> float:
    return float(1000 * _by_thresholds(spread, prices)[0][_steps(thresholds)])


def cheapest(spread: Spread, prices: Prices, current: Thresholds) -> Thresholds:
    """Of pairs that cost the same, the nearest to the current one. Reviewers are taken to be right.

    Reviewing everything would win if it were free, so without its price no more is reviewed than now.
    """
    cost, reviewed = _by_thresholds(spread, prices)
    high, now = np.arange(STEPS + 1), _steps(current)
    low = high[:, None]
    allowed = low < high
    if prices.review is None:
        allowed &= reviewed <= max(reviewed[now], reviewed[allowed].min()) + 1e-9
    best = allowed & (cost <= cost[allowed].min() * (1 + 1e-9))
    distance = np.where(best, abs(low - now[0]) + abs(high - now[1]), np.inf)
    real, fake = divmod(int(distance.argmin()), STEPS + 1)
    return real / STEPS, fake / STEPS
