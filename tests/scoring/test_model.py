import math
import random

import numpy as np
import pytest
from hypothesis import given, settings

from classifier.bayes import metrics
from classifier.evidence.batch import Facts
from classifier.scoring.explanation import explain, explain_fully
from classifier.scoring.thresholds import Spread
from tests import samples
from tests.scoring.models import labels, learned
from tests.scoring.test_counts import any_facts

NEW = samples.made_up(900, seed=99)


@pytest.fixture(scope="module")
def model():
    return learned(samples.made_up(400))


def losses(model, leads=NEW):
    scores = model.score(samples.facts(leads))
    return [metrics.log_loss(chances, labels(leads)) for chances in (scores.p_fake, scores.p_fake_flags)]


def test_all_the_evidence_beats_the_flags_and_is_calibrated(model):
    by_all, by_flags = losses(model)
    assert by_all < by_flags / 2
    assert metrics.calibration_error(model.score(samples.facts(NEW)).p_fake, labels(NEW)) < 0.04


@settings(max_examples=60)
@given(any_facts)
def test_the_terms_add_up_to_the_score(model, lead):
    found = explain_fully(model, lead)
    log_odds = found.base_log_odds + sum(found.terms.values())
    assert found.p_fake == pytest.approx(1 / (1 + math.exp(-log_odds)), rel=1e-12)
    assert all(0 <= mark.start < mark.end <= len(getattr(lead, mark.field)) for mark in found.marks)


def test_a_lead_scores_alike_alone_and_in_a_batch(model):
    rows = samples.facts(NEW)
    alone = [explain(model, [row])[0] for row in rows[:30]]
    assert [found.p_fake for found in alone] == pytest.approx(model.score(rows).p_fake[:30], rel=1e-12)
    assert [found.words for found in alone] == [found.words for found in explain(model, rows)[:30]]


def test_width_case_and_script_do_not_move_the_score(model):
    spellings = ["不锈钢管 加微信详聊 FOB 304", "不鏽鋼管　加微信詳聊 ｆｏｂ ３０４"]
    first, second = model.score([Facts("轴承", text) for text in spellings]).p_fake
    assert first == second


def test_very_long_details_get_a_finite_score(model):
    assert 0 <= explain_fully(model, Facts("pump", "加微信 best price " * 1500)).p_fake <= 1


def test_one_quantity_everywhere_adds_nothing():
    model = learned([lead | {"quantity": 500.0} for lead in samples.made_up(200)])
    [found] = explain(model, [Facts("pump", "thanks", 7)])
    assert found.decided_by == "all_evidence"
    assert not {"quantity", "quantity_round"} & set(found.terms)


def test_a_phone_with_a_bad_record_counts():
    leads = samples.made_up(400)
    for lead in leads[::6]:
        lead.update(phone=f"1370000000{len(lead['details']) % 5}", details="thanks")
    for lead in leads[1::6]:
        lead.update(details="thanks")
    known, unknown = (
        learned(leads)
        .score([Facts("pump", "thanks", 5, p) for p in ("+86 137 0000 0001", "13611112222")])
        .p_fake
    )
    assert known > 2 * unknown


def test_reposting_every_fake_does_not_make_it_overconfident():
    """Compared at the class share that it was shown."""
    leads = samples.made_up(300)

    def reposted(leads):
        return leads + [lead for lead in leads if lead["label"] == "fake"] * 4

    model = learned(reposted(leads))
    chances, fake = model.score(samples.facts(NEW)).p_fake, labels(NEW)
    assert losses(model)[0] < 1.2 * losses(learned(leads))[0]
    assert fake[chances > 0.95].mean() > 0.93


@pytest.mark.parametrize("size", [30, 100, 300])
@pytest.mark.parametrize("text_tells", [True, False])
def test_few_labels_are_on_average_no_worse_than_the_flags(size, text_tells):
    def drawn(count, seed):
        leads = samples.made_up(count, seed)
        texts = random.Random(seed).sample([lead["details"] for lead in leads], count)
        return leads if text_tells else [lead | {"details": text} for lead, text in zip(leads, texts)]

    by_all, by_flags = np.mean(
        [losses(learned(drawn(size, seed)), drawn(600, 99)) for seed in range(6)], axis=0
    )
    assert by_all <= by_flags * 1.02


def test_suggested_thresholds_keep_their_limits():
    random = np.random.default_rng(0)
    chances = random.beta(0.4, 0.8, 5000)
    fake = (random.random(5000) < chances).astype(int)
    spread = Spread.of(chances, fake, np.ones(5000))
    low, high = spread.suggest(0.01, 0.05)
    assert (chances[fake == 0] >= high).mean() <= 0.01 < (chances[fake == 0] >= high - 0.001).mean()
    assert spread.outcome(low, high).fakes_passed.value == pytest.approx(
        (chances[fake == 1] <= low).mean(), abs=1e-6
    )
