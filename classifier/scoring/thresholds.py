"""What a pair of thresholds would do, read from held-out scores."""

from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array, metrics

STEPS = 1000
# The limits that thresholds are suggested for, unless the user names others.
MAX_REAL_REJECTED, MAX_FAKES_PASSED = 0.01, 0.05
# 4/5 may be computed as 0.7999999999999999, and must still meet a threshold of 0.8.
TOLERANCE = 1e-12


@dataclass(frozen=True)
class Outcome:
    real_rejected: metrics.Rate
    fakes_passed: metrics.Rate
    review_load: float
    confusion: list[list[float]]  # leads by label (real, fake) and verdict (real, review, fake)


@dataclass(frozen=True)
class Spread:
    """By class, the share of leads scoring at or below, and at or above, each of 0, 0.001, ... 1."""

    at_or_below: list[list[float]]
    at_or_above: list[list[float]]
    leads: list[float]
    sizes: list[int]
    effective_sizes: list[float]

    @classmethod
    def of(cls, chances: Array, fake: Array, weights: Array) -> "Spread":
        grid = np.arange(STEPS + 1) / STEPS
        spread = cls([], [], [], [], [])
        for label in (REAL, FAKE):
            order = chances[fake == label].argsort()
            ranked, weight = chances[fake == label][order], weights[fake == label][order]
            running = np.append(0, weight.cumsum()) / weight.sum()
            spread.at_or_below.append(
                running[ranked.searchsorted(grid + TOLERANCE, "right")].round(6).tolist()
            )
            spread.at_or_above.append((1 - running[ranked.searchsorted(grid - TOLERANCE)]).round(6).tolist())
            spread.leads.append(float(weight.sum()))
            spread.sizes.append(len(weight))
            spread.effective_sizes.append(metrics.effective_size(weight))
        return spread

    def outcome(self, real_threshold: float, fake_threshold: float) -> Outcome:
        passed = [shares[round(real_threshold * STEPS)] for shares in self.at_or_below]
        rejected = [abs(shares[round(fake_threshold * STEPS)]) for shares in self.at_or_above]
        confusion = [[n * a, n * max(1 - a - b, 0), n * b] for n, a, b in zip(self.leads, passed, rejected)]
        return Outcome(
            metrics.wilson(rejected[REAL], self.effective_sizes[REAL], self.sizes[REAL]),
            metrics.wilson(passed[FAKE], self.effective_sizes[FAKE], self.sizes[FAKE]),
            sum(row[1] for row in confusion) / sum(self.leads),
            confusion,
        )

    def suggest(self, max_real_rejected: float, max_fakes_passed: float) -> tuple[float, float]:
        """The least review that keeps both limits. No verdict goes against the likelier class."""
        middle = STEPS // 2
        low = [step for step in range(middle) if self.at_or_below[FAKE][step] <= max_fakes_passed]
        high = [step for step in range(middle, STEPS) if self.at_or_above[REAL][step] <= max_real_rejected]
        return max(low, default=0) / STEPS, min(high, default=STEPS) / STEPS
