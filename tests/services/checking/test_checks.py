from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.learning import live
from classifier.models import Lead, LexiconTerm, lexicon
from classifier.services.checking import checks
from classifier.services.jobs import worker
from tests import samples
from tests.conftest import label_counts
from tests.rules import add_rule


def score(**fields):
    return checks.score([Lead(**fields)])[0]


@pytest.mark.parametrize(
    ("flags", "p_fake"),
    [
        ((False, False, False, False), 105 / 113),
        ((True, True, True, True), 5 / 77),
        ((False, False, True, False), 5 / 13),
        ((False, None, False, False), 105 / 121),
    ],
)
def test_the_reference_values_lean_but_do_not_decide(example, flags, p_fake):
    result = score(**dict(zip(samples.ALL_NO, flags)))
    assert result.explanation.p_fake == result.explanation.p_fake_flags == pytest.approx(p_fake, abs=1e-14)
    assert (result.verdict, result.provisional) == ("review", True)


def test_a_value_never_seen_is_smoothed(db):
    Lead.objects.bulk_create(Lead(is_member=False, label=label) for label in ("real", "fake") * 2)
    assert score(is_member=True).explanation.p_fake == 0.5


def test_no_score_while_a_class_is_missing(db):
    Lead.objects.bulk_create(Lead(is_member=True, label="real") for _ in range(3))
    result = score(is_member=True)
    assert (result.verdict, result.explanation.p_fake) == ("review", None)


def test_the_examples_leave_at_twenty_labels_of_each_class(example):
    Lead.objects.bulk_create(Lead(is_member=True, label=label) for label in ["real"] * 20 + ["fake"] * 19)
    assert label_counts() == [26, 25] and score(is_member=True).provisional
    Lead.objects.create(is_member=True, label="fake")
    assert not score(is_member=True).provisional
    assert label_counts() == [26, 26]  # reading the model deletes nothing
    worker.keep_learning()
    assert label_counts() == [20, 20] and live.status().examples == 0


@pytest.mark.parametrize("small_lexicon", [0, 100])
def test_flags_are_derived_unless_given(db, monkeypatch, small_lexicon):
    monkeypatch.setattr(lexicon, "_SMALL_LEXICON", small_lexicon)
    assert score(product="ton").facts[5:9] == (None, None, None, None)
    LexiconTerm.objects.bulk_create([LexiconTerm(term="Ton"), LexiconTerm(term="不鏽鋼")])
    found = [score(product=product).facts.in_lexicon for product in ("1 TON", "carton", "304不锈钢管", "")]
    assert found == [True, False, True, None]
    assert score(product="carton", details="", in_lexicon=True).facts[5:9] == (True, None, False, None)


def test_editing_the_text_derives_again_on_the_lead_and_not_on_its_check(example):
    check, _ = checks.submit(Lead(product="pump", details=""))
    lead = Lead.objects.get(pk=check.lead_id)
    lead.label, lead.details = "fake", "3 kW"
    lead.save()
    assert Lead.objects.values_list("has_details", "label").get(pk=lead.pk) == (True, "fake")
    Lead.objects.filter(pk=lead.pk).update(details="<br>")
    lead.refresh_from_db()
    assert lead.has_details is False
    lead.has_details, lead.details = True, ""
    lead.save()
    Lead.objects.filter(pk=lead.pk).update(details=" ")
    assert Lead.objects.get(pk=lead.pk).has_details is True
    check.refresh_from_db()
    assert checks.result_of(check).facts.details == ""


def test_a_verdict_never_becomes_a_label(trained):
    check, _ = checks.submit(Lead(details="加微信详聊, 兼职日结, earn money fast", **samples.ALL_NO))
    assert Lead.objects.values_list("verdict", "label").get(pk=check.lead_id) == ("fake", None)
    assert label_counts() == [160, 80]


@pytest.mark.parametrize(
    ("entries", "lead", "verdict"),
    [
        ([("block", "phone", "+86 138-0013-8000")], {"phone": "13800138000"}, "fake"),
        ([("block", "phone", "13800138000")], {"details": "call 138 0013 8000"}, "fake"),
        ([("block", "company", "Example Co., Ltd.")], {"company": "EXAMPLE CO LTD"}, "fake"),
        ([("block", "phrase", "刷單")], {"details": "兼职刷单"}, "fake"),
        ([("block", "phrase", "ton")], {"details": "carton"}, None),
        ([("allow", "phone", "13800138000")], {"phone": "13800138000", "phone_verified": True}, "real"),
        ([("allow", "phone", "13800138000")], {"phone": "13800138000"}, None),
        (
            [("allow", "phone", "13800138000")],
            {"phone": "13800138000/13900139000", "phone_verified": True},
            None,
        ),
        (
            [("allow", "phone", "13800138000"), ("block", "phrase", "pump")],
            {"phone": "13800138000", "phone_verified": True, "has_details": False},
            "review",
        ),
    ],
)
def test_a_list_decides_the_verdict_and_leaves_the_score(example, entries, lead, verdict):
    lead = {"product": "pump", "has_details": None, "has_details_given": True} | lead
    before = score(**lead)
    for action, field, value in entries:
        add_rule((field, value), action=action)
    after = score(**lead)
    assert (after.verdict, len(after.hits)) == ((verdict, len(entries)) if verdict else (before.verdict, 0))
    assert after.explanation == before.explanation


def test_an_entry_expires(example, monkeypatch):
    expiry = timezone.now() + timedelta(days=1)
    add_rule(("phrase", "pump"), expires_at=expiry)
    assert score(product="pump").hits
    monkeypatch.setattr(timezone, "now", lambda: expiry)
    assert not score(product="pump").hits
