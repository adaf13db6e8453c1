import numpy as np

from classifier.bayes.metrics import wilson
from classifier.services.reports.estimates import Estimate, Group


def test_without_a_sample_only_labels_give_a_figure():
    assert Group(real=3, fake=5, unlabelled=1).real_estimate is None
    assert Group(real=3, fake=5, unlabelled=0).fake_estimate == Estimate(5, 5, 5)


def test_a_sample_without_a_mistake_does_not_claim_that_there_are_none():
    lost = Group(0, 20, 980, wilson(0, 20, 20)).real_estimate
    assert (lost.value, round(lost.high)) == (0, 158)


def test_mistakes_that_came_to_light_after_the_sample_was_judged_leave_the_truth_in_the_interval():
    """1,000 of 10,000 are real. The sample found 50, and 900 more have since been released."""
    lost = Group(950, 450, 8600, wilson(0.1, 500, 500), 50).real_estimate
    assert lost.low == 950 and lost.high > 1000
    fakes = Group(450, 950, 8600, wilson(0.9, 500, 500), 450).fake_estimate
    assert (fakes.low, round(fakes.high)) == (950, round(lost.high))


def test_the_interval_holds_the_truth_about_95_times_in_100():
    generator, held = np.random.default_rng(0), 0
    for _ in range(1000):
        is_real, drawn = generator.random(5000) < 0.04, generator.random(5000) < 0.02
        real, size = int(is_real[drawn].sum()), int(drawn.sum())
        lost = Group(real, size - real, 5000 - size, wilson(real / size, size, size), real).real_estimate
        held += lost.low <= is_real.sum() <= lost.high
    assert 930 <= held <= 985
