import random
from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.models import Alert, AlertLimits, Campaign, Check, Lead, Webhook
from classifier.services.alerts import conditions, watching
from tests.conftest import run
from tests.services.reports.test_period import DRAWN, add

pytestmark = pytest.mark.django_db


def standing():
    """After two looks, as from two rounds of the worker."""
    watching.look()
    watching.look()
    return sorted(watching.standing().values_list("kind", flat=True))


def overdue(hours=25, **values):
    values = {"verdict": "review", "queue_reason": "doubtful"} | values
    return add(created_at=timezone.now() - timedelta(hours=hours), **values)[0]


def answer(verdicts, provisional=False, **values):
    [lead] = add()
    results = ({"verdict": verdict, "provisional": provisional} for verdict in verdicts)
    Check.objects.bulk_create(Check(lead=lead, result=result, **values) for result in results)


def test_a_long_wait_raises_one_alert_until_it_is_over():
    overdue(23), overdue(99, verdict="real", **DRAWN)
    assert standing() == []
    overdue(), overdue()
    assert standing() == ["waiting"]
    Lead.objects.update(label="real")
    assert standing() == []
    overdue(2)
    AlertLimits.objects.update(wait_hours=1)
    assert (standing(), Alert.objects.count()) == (["waiting"], 2)


def test_two_workers_that_look_at_once_raise_one(monkeypatch):
    overdue()
    holding = conditions.holding

    def overtaken(raised):
        monkeypatch.undo()
        watching.look()
        return holding(raised)

    monkeypatch.setattr(conditions, "holding", overtaken)
    watching.look()
    assert Alert.objects.count() == 1


def test_the_overview_shows_it_until_it_is_dismissed_and_it_does_not_return(reviewer):
    overdue()
    run("worker", "--once")
    assert "more than 24 h for a review: at least 1" in reviewer.get("/overview/").text
    reviewer.post(f"/alerts/{Alert.objects.get().pk}/dismiss/")
    run("worker", "--once")
    assert "waited too long" not in reviewer.get("/overview/").text
    assert Alert.objects.count() == 1


def test_each_campaign_raises_one_even_if_it_opens_again():
    Campaign.objects.bulk_create([Campaign(kind="wording"), Campaign(kind="copies")])
    assert standing() == ["campaign", "campaign"]
    Campaign.objects.update(is_open=False)
    assert standing() == []
    Campaign.objects.update(is_open=True)
    assert standing() == []


def test_a_webhook_must_fail_more_than_once(admin):
    Webhook.objects.create(url="http://127.0.0.1/hook?key=hush", failures=1)
    assert standing() == []
    Webhook.objects.update(failures=3)
    assert standing() == ["webhook"]
    assert "failed 3 times" in (page := admin.get("/overview/").text) and "hush" not in page
    Webhook.objects.update(is_on=False)
    assert standing() == []


@pytest.mark.parametrize(
    ("verdict", "other", "kind"), [("real", "fake", "wrongly_passed"), ("fake", "real", "wrongly_rejected")]
)
def test_only_the_random_sample_shows_verdicts_going_wrong(verdict, other, kind):
    add(97, verdict=verdict, label=verdict, **DRAWN)
    add(3, verdict=verdict, label=other, **DRAWN)
    add(30, verdict=verdict, label=other, queue_reason="disputed")
    assert standing() == []
    add(3, verdict=verdict, label=other, **DRAWN)
    assert standing() == [kind]
    add(30, verdict=verdict, label=verdict, **DRAWN)
    assert standing() == []


@pytest.mark.parametrize("origin", ["picked", None])
def test_fakes_that_were_picked_out_say_nothing_of_the_other_verdicts(origin):
    add(30, verdict="real", **DRAWN)
    add(95, verdict="real", label="fake", label_origin=origin)
    add(5, verdict="real", label="fake", label_origin=origin, **DRAWN)
    assert standing() == []
    add(5, verdict="real", label="fake", label_origin="asked", **DRAWN)
    assert standing() == ["wrongly_passed"]


@pytest.mark.parametrize(("before", "after"), [(1, 6), (6, 1)])
def test_a_sudden_change_in_the_share_rejected_either_way(before, after):
    def in_ten(rejected, times):
        answer((["fake"] * rejected + ["real"] * (10 - rejected)) * times)

    in_ten(before, 60)
    assert standing() == []
    for _ in range(10):
        in_ten(after, 1)
        standing()
    assert list(Alert.objects.values_list("kind", "ended_at")) == [("share_rejected", None)]
    in_ten(after, 250)
    assert standing() == []


def test_chance_and_the_end_of_a_provisional_model_are_no_change():
    generator = random.Random(0)
    answer(["review"] * 300, provisional=True)
    for _ in range(60):
        answer(generator.choices(["fake", "real"], [3, 7], k=25))
        watching.look()
    assert not Alert.objects.exists()
