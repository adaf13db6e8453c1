import numpy as np
import pytest

from classifier.bayes.metrics import wilson
from classifier.scoring.thresholds import Spread
from classifier.services.reports import costs
from classifier.services.reports.costs import Prices
from classifier.services.reports.estimates import Group

_generator = np.random.default_rng(0)
CHANCES = _generator.random(200_000)
FAKE = (_generator.random(200_000) < CHANCES).astype(int)
CALIBRATED = Spread.of(CHANCES, FAKE, np.ones(200_000))


def test_money_saved_is_fakes_stopped_less_buyers_lost_and_reviews():
    rejected, held = Group(1, 9, 90, wilson(0.1, 10, 10)), Group(4, 6, 50)
    money = costs.saved(Prices(10, 50, 2), rejected, held, reviews=20)
    assert money.value == pytest.approx((90 + 6) * 10 - 10 * 50 - 20 * 2)
    assert money.low == pytest.approx(106 * 10 - 40 - 60 * rejected.real_estimate.high)
    assert costs.saved(Prices(10, 50), Group(0, 0, 90), held, 0) is None


def test_the_cheapest_thresholds_are_those_of_decision_theory():
    prices = Prices(fake=10, buyer=40, review=2)
    low, high = costs.cheapest(CALIBRATED, prices, (0.4, 0.6))
    assert (low, high) == pytest.approx((2 / 10, 1 - 2 / 40), abs=0.02)
    paid = np.where(low >= CHANCES, 10 * FAKE, np.where(high <= CHANCES, 40 * (1 - FAKE), 2))
    assert costs.per_thousand(CALIBRATED, prices, (low, high)) == pytest.approx(1000 * paid.mean(), rel=1e-4)


def test_without_the_cost_of_a_review_the_load_does_not_grow():
    prices, now = Prices(fake=10, buyer=90), (0.3, 0.5)
    found = costs.cheapest(CALIBRATED, prices, now)
    assert CALIBRATED.outcome(*found).review_load <= CALIBRATED.outcome(*now).review_load + 1e-5
    assert costs.per_thousand(CALIBRATED, prices, found) < costs.per_thousand(CALIBRATED, prices, now) / 2


@pytest.mark.parametrize("prices", [Prices(0, 0), Prices(5, 5), Prices(1e12, 1, 1)])
def test_thresholds_that_cannot_be_bettered_stay(prices):
    apart = Spread.of(np.array([0.01, 0.99]), np.array([0, 1]), np.ones(2))
    assert costs.cheapest(apart, prices, (0.2, 0.8)) == (0.2, 0.8)
