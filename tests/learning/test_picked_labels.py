"""Labels picked for their answer teach the counts, but do not set the base rate or end "provisional"."""

import random

import numpy as np
import pytest

from classifier.learning import evaluation, examples, live
from classifier.learning.sample import labelled_sample
from classifier.models import LabelAction, Lead, Origin
from classifier.scoring import origins
from classifier.services.checking import checks
from classifier.services.jobs import worker
from classifier.services.review import labels, queue
from tests import samples
from tests.conftest import label_counts, run


def site_leads(count, seed):
    """One in ten is fake, and only the flags tell, roughly. Each has its truth as its id's first letters."""
    draw = random.Random(seed)
    truths = ["fake" if number % 10 == 0 else "real" for number in range(count)]
    return [
        {
            "external_id": f"{truth}-{seed}-{n}",
            **{f: draw.random() < (0.35 if truth == "fake" else 0.65) for f in samples.ALL_NO},
        }
        for n, truth in enumerate(truths)
    ]


def having(truth, leads, count=None):
    return [lead | {"label": truth} for lead in leads if lead["external_id"].startswith(truth)][:count]


def on_new_leads():
    """The mean P(fake), and the share of real leads that are rejected."""
    leads = site_leads(500, seed=99)
    results = checks.score([Lead(**lead) for lead in leads])
    rejected = [
        result.verdict == "fake" for lead, result in zip(leads, results) if "real" in lead["external_id"]
    ]
    return np.mean([result.explanation.p_fake for result in results]), np.mean(rejected)


def imported(tmp_path, leads, *options):
    run("import_leads", samples.write_csv(tmp_path / "leads.csv", leads), *options)


def mark(truth, count):
    chosen = Lead.objects.filter(external_id__startswith=truth, label=None).values_list("id", flat=True)[
        :count
    ]
    labels.relabel(Lead.objects.filter(pk__in=list(chosen)), truth, LabelAction(source="admin"))


def test_reported_fakes_reject_nobody_and_the_desk_finds_the_true_rate(db, tmp_path, reviewer):
    history = site_leads(2000, seed=1)
    imported(tmp_path, having("fake", history))
    imported(tmp_path, having("real", history, 25))
    assert live.status().provisional and on_new_leads()[1] == 0
    assert "225 labels were picked" in reviewer.get("/model/").text
    imported(tmp_path, site_leads(900, seed=2))
    while live.status().provisional:
        for lead in Lead.objects.in_queue().order_by(*queue.ORDERS["uncertain"])[:20]:
            Lead.objects.filter(pk=lead.pk).label_as(lead.external_id[:4], Origin.ASKED)
        worker.catch_up()
    mean, rejected = on_new_leads()
    assert mean < 0.25 and rejected <= 0.02 and sum(live.status().fairness.fair) < 200


def test_the_examples_do_not_set_the_level_for_picked_labels(example, tmp_path):
    history = [lead | {"details": "urgent " * (n % 5)} for n, lead in enumerate(site_leads(2000, seed=1))]
    for leads in (having("fake", history), having("real", history, 25)):
        imported(tmp_path, leads)
    sample = labelled_sample()
    assert len(sample.ids) == 237 and not sample.is_fair(live.status().fairness.origins).any()
    assert on_new_leads()[0] < 0.6


def test_a_history_said_to_be_complete_counts(db, tmp_path):
    for truth in ("fake", "real"):
        imported(tmp_path, having(truth, site_leads(300, seed=1)), "--complete")
    assert not live.status().provisional and on_new_leads()[0] == pytest.approx(0.1, abs=0.03)


def test_fakes_marked_by_hand_among_unlabelled_leads_are_picked(db):
    Lead.objects.bulk_create(Lead(**lead) for lead in site_leads(1500, seed=1))
    mark("fake", 150)
    mark("real", 25)
    assert live.status().fairness.picked == (25, 150) and live.status().provisional
    mark("real", 1500)
    assert not live.status().provisional


@pytest.mark.parametrize(
    ("real", "fake", "unlabelled", "is_picked"),
    [(40, 400, 300, True), (3000, 12_000, 10**6, True), (25, 400, 0, True), (450, 3650, 100, False)],
)
def test_reported_fakes_look_picked_at_any_size(real, fake, unlabelled, is_picked):
    assert origins.look_picked(real, fake, lambda count: unlabelled > count) == is_picked


@pytest.mark.parametrize(("real", "blank"), [(1, 0), (25, 300)])
def test_a_few_real_leads_do_not_make_a_file_of_reported_fakes_a_history(db, tmp_path, real, blank):
    history = site_leads(2000, seed=1)
    unlabelled = [lead | {"label": ""} for lead in site_leads(blank, seed=2)]
    leads = having("fake", history) + having("real", history, real) + unlabelled
    imported(tmp_path, leads)
    assert live.status().fairness.picked == (real, 200)
    imported(tmp_path, leads, "--complete")
    assert live.status().fairness.fair == (real, 200)


def test_labels_marked_by_hand_reject_nobody_until_a_fit_has_checked_them(db):
    Lead.objects.bulk_create(Lead(**lead) for lead in site_leads(1500, seed=1))
    mark("fake", 100)
    mark("real", 50)
    assert not live.status().provisional and on_new_leads()[1] == 0
    worker.catch_up()
    assert live.status().may_reject


def test_equal_numbers_marked_by_hand_are_held_to_the_sites_own_rate(db):
    Lead.objects.bulk_create(Lead(**lead) for lead in site_leads(1500, seed=1))
    mark("fake", 60)
    mark("real", 60)
    worker.catch_up()
    mean, rejected = on_new_leads()
    assert not live.status().provisional and mean < 0.25 and rejected <= 0.02


def test_correcting_a_label_keeps_it_fair(db, tmp_path):
    imported(tmp_path, samples.made_up(90))
    Lead.objects.filter(label="real", pk__lte=Lead.objects.earliest("id").pk + 2).label_as("fake", None)
    assert live.status().fairness.fair == (58, 32)


def test_the_examples_return_when_the_labels_that_replaced_them_go(example, tmp_path, admin):
    imported(tmp_path, samples.made_up(90))
    assert label_counts() == [60, 30]
    admin.post(f"/files/{Lead.objects.first().imported_by_id}/undo/")
    assert label_counts() == [6, 6]
    examples.remove_examples()
    worker.catch_up()
    assert label_counts() == [0, 0]


def test_unreported_fakes_are_among_the_suspects(db):
    leads = samples.made_up(900)
    unreported = {lead["external_id"] for lead in leads[::9]}
    Lead.objects.bulk_create(
        Lead(**lead | ({"label": "real"} if lead["external_id"] in unreported else {})) for lead in leads
    )
    suspects = evaluation.evaluate().suspects
    found = Lead.objects.filter(pk__in=[one.lead_id for one in suspects], external_id__in=unreported)
    assert {one.label for one in suspects} == {"real", "fake"} and found.count() >= 10


def test_there_is_a_backtest_only_with_dates(db, tmp_path, operator):
    imported(tmp_path, [lead | {"posted_at": ""} for lead in samples.made_up(100)])
    assert "no backtest" in operator.get("/model/").text and "no backtest" in run("evaluate")[0]
    imported(tmp_path, samples.made_up(200, seed=1))
    backtest = evaluation.evaluate().backtest
    assert (backtest.learned, backtest.scored) == (pytest.approx(140, abs=2), pytest.approx(60, abs=2))
