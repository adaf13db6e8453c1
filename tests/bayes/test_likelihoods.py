"""Each likelihood equals its scikit-learn counterpart."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB

from classifier.bayes import bernoulli, categorical, gaussian, logistic, metrics, multinomial

alphas = st.floats(0.01, 20)


@st.composite
def tables(draw, values, dtype=int):
    labels = np.array([0, 1, *draw(st.lists(st.integers(0, 1), max_size=30))])
    return draw(arrays(dtype, (len(labels), 4), elements=values)), labels


def by_class(statistics, labels):
    return np.stack([statistics[labels == label].sum(axis=0) for label in (0, 1)], axis=-1)


def assert_equal(log_ratios, labels, oracle, rows, tolerance=1e-12):
    log_odds = np.log(labels.mean() / (1 - labels.mean())) + log_ratios
    expected = oracle.fit(rows, labels).predict_proba(rows)[:, 1]
    np.testing.assert_allclose(logistic.probability(log_odds), expected, rtol=0, atol=tolerance)


@given(tables(st.integers(0, 1)), alphas)
def test_categorical(table, alpha):
    rows, labels = table
    ratios = categorical.log_ratios(rows, by_class(categorical.statistics(rows, 2), labels), alpha)
    assert_equal(ratios.sum(axis=1), labels, CategoricalNB(alpha=alpha, min_categories=2), rows)


@given(tables(st.integers(0, 1)), alphas)
def test_bernoulli(table, alpha):
    rows, labels = table
    ratios = bernoulli.log_ratios(rows, by_class(rows, labels), np.bincount(labels), alpha)
    assert_equal(ratios.sum(axis=1), labels, BernoulliNB(alpha=alpha), rows)


@given(tables(st.integers(0, 5)), alphas)
def test_multinomial(table, alpha):
    rows, labels = table
    rows[0] += 1  # every token is in the vocabulary
    counts = by_class(rows, labels)
    ratios = multinomial.log_ratios(counts, counts.sum(axis=0), 4, (alpha, alpha))
    assert_equal(rows @ ratios, labels, MultinomialNB(alpha=alpha), rows)


@given(tables(st.floats(0, 30), float))
def test_gaussian(table):
    rows, labels = gaussian.rounded(table[0]), table[1]
    rows[:2, 0] = 0, 30
    added = 0.01 * rows.var(axis=0).max()
    ratios = gaussian.log_ratios(rows, by_class(gaussian.statistics(rows), labels), added)
    assert_equal(ratios.sum(axis=1), labels, GaussianNB(var_smoothing=0.01), rows, 1e-9)


def test_gaussian_leaves_out_unknowns_and_survives_zero_variance():
    sums = by_class(gaussian.statistics(np.full((4, 1), 6.2)), np.array([0, 0, 0, 1]))
    assert gaussian.log_ratios(np.array([[6.2], [30], [np.nan]]), sums, 0.05).tolist() == [[0], [0], [0]]


def test_the_spam_example():
    normal = Counter("开会 信息 详见 邮件 最新 信息".split(" "))  # noqa: SIM905
    spam = Counter("点击 更多 信息 最新 产品 信息 点击 链接".split(" "))  # noqa: SIM905
    counts = np.array([[normal[word], spam[word]] for word in ("最新", "产品", "点击", "链接", "产品")])
    smoothing = np.array([normal.total(), spam.total()]), len(normal | spam), (1, 1)
    chances = multinomial.likelihoods(counts, *smoothing)
    assert (chances[2, 1], chances[0, 0]) == (3 / 17, 2 / 15)
    assert chances.prod(axis=0) / 2 == pytest.approx([1 / 759375, 24 / 1419857])
    assert logistic.probability(multinomial.log_ratios(counts, *smoothing).sum()) == pytest.approx(
        0.927724, abs=5e-7
    )


def test_ridge_regression_equals_scikit_learn_and_respects_its_floor():
    random = np.random.default_rng(0)
    rows, importance = random.normal(size=(300, 3)), random.random(300)
    labels = random.random(300) < logistic.probability(rows @ [2, -1, 0.5])
    oracle = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(rows, labels, importance)
    problem = rows, labels, importance, np.full(3, 2.0), np.zeros(3)
    assert logistic.fit(*problem, np.full(3, -np.inf)) == pytest.approx(oracle.coef_[0], abs=1e-4)
    assert logistic.fit(*problem, np.zeros(3))[1] == 0


def test_calibration_error_by_hand():
    chances, fake = np.array([0.05, 0.05, 0.95, 0.95]), np.array([0, 1, 1, 1])
    assert metrics.calibration_error(chances, fake) == pytest.approx((0.45 + 0.05) / 2)
