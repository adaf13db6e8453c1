from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from classifier.learning import learner
from classifier.models import Job, LabelAction, Lead, Rule, RuleHit, SiteField, Token
from classifier.services.reports.period import MOST_PARTS, Part, Period, Work, work_out
from classifier.services.review import labels

pytestmark = pytest.mark.django_db
DRAWN = {"queue_reason": "random", "random_share": 0.02}


def add(count=1, **values):
    return Lead.objects.bulk_create(Lead(product="pump", needs_scoring=False, **values) for _ in range(count))


def lately(**options):
    return work_out(Period(timezone.localdate() - timedelta(days=29), timezone.localdate(), **options))


def test_a_period_is_whole_local_days_of_posting(example):
    start = datetime(2026, 3, 1, tzinfo=ZoneInfo("Asia/Shanghai"))
    for seconds in (-1, 0, 2 * 86400 - 1, 2 * 86400):
        add(posted_at=start + timedelta(seconds=seconds))
    assert work_out(Period(date(2026, 3, 1), date(2026, 3, 2))).received == 2
    assert lately().received == 0


def test_imports_are_counted_and_can_be_left_out():
    add(2, verdict="real")
    add(3, label="fake", imported_by=Job.objects.create(kind="import"))
    assert (lately().received, lately().imported, lately(without_imports=True).received) == (5, 3, 2)


def test_only_the_random_sample_speaks_for_unlabelled_leads():
    add(100, verdict="fake")
    add(9, verdict="fake", label="fake", **DRAWN)
    add(1, verdict="fake", label="real", **DRAWN)
    add(7, verdict="fake", label="real", queue_reason="disputed")
    add(4, verdict="review", label="fake", queue_reason="doubtful")
    add(50, verdict="real")
    figures = lately()
    assert figures.rejected.real_estimate.value == pytest.approx(8 + 10)
    assert figures.fakes_stopped.value == pytest.approx(9 + 90 + 4)
    assert figures.passed.fake_estimate is None


@pytest.mark.parametrize("origin", ["picked", None])
def test_fakes_that_were_picked_out_are_no_sample_though_some_had_been_drawn(origin):
    add(850, verdict="real"), add(30, verdict="real", **DRAWN)
    add(95, verdict="real", label="fake", label_origin=origin)
    add(5, verdict="real", label="fake", label_origin=origin, **DRAWN)
    assert lately().passed.fake_estimate is None
    add(20, verdict="real", label="real", label_origin="asked", **DRAWN)
    assert lately().passed.fake_estimate.value == pytest.approx(100)


def test_a_whole_sample_counts_however_it_was_labelled():
    add(90, verdict="real"), add(3, verdict="real", label="fake")
    add(9, verdict="real", label="real", **DRAWN), add(1, verdict="real", label="fake", **DRAWN)
    assert lately().passed.fake_estimate.value == pytest.approx(3 + 1 + 9)


def test_a_lead_drawn_at_a_lower_share_speaks_for_more():
    add(verdict="real", label="fake", queue_reason="random", random_share=0.01)
    add(10, verdict="real", label="real", queue_reason="random", random_share=0.1)
    assert lately().passed.real_in_sample.value == pytest.approx(0.5)


def test_waits_reviewers_and_reasons(reviewer):
    def label(lead, answer, **how):
        receipt = labels.relabel(Lead.objects.filter(pk=lead.pk), answer, LabelAction(**how))
        learner.drain()
        return receipt.action

    held = [
        add(verdict="review", queue_reason="doubtful", created_at=timezone.now() - timedelta(hours=hours))[0]
        for hours in (1, 2, 10, 30)
    ]
    label(held[0], "fake", user=reviewer.user, source="review", reason="advert")
    label(held[1], "real", user=reviewer.user, source="admin")
    label(held[2], "fake", token=Token.objects.create(name="crm"), source="api")
    mistake = label(held[3], "fake", user=reviewer.user, source="review")
    label(held[3], None, user=reviewer.user, source="undo", undoes=mistake)
    label(add()[0], "real", user=reviewer.user, source="import")
    figures = lately()
    waits = figures.waits
    assert [waits.median, waits.nine_in_ten, waits.oldest_undecided] == pytest.approx(
        [2 * 3600, 10 * 3600, 30 * 3600], abs=60
    )
    assert figures.reviewers == [Work("reviewer", False, 1, 1), Work("crm", True, 0, 1)]
    assert figures.reasons == {"advert": 1, "": 1}


def test_a_verdict_is_kept_apart_from_a_label_by_rule_and_by_category():
    key, rule = SiteField.objects.create(name="Country").field.key, Rule.objects.create(name="Couriers")
    SiteField.objects.create(name="E-mail", type="email")
    leads = [
        *add(2, verdict="fake", fields={key: "AE"}),
        *add(verdict="fake", label="real", fields={key: "ae"}),
        *add(verdict="real", label="fake", fields={key: "AE"}),
    ]
    leads += add(verdict="fake", posted_at=timezone.now() - timedelta(days=99))
    RuleHit.objects.bulk_create(RuleHit(rule=rule, lead=lead) for lead in leads)
    for number in range(MOST_PARTS + 2):
        add(fields={key: f"c{number}"})
    figures = lately()
    [countries] = figures.categories
    assert (countries.parts[0], countries.left_out) == (Part("AE", leads=4, fake=1, real=1, rejected=2), 3)
    assert figures.rules.parts == [Part(str(rule.pk), leads=4, fake=1, real=1, rejected=2)]
