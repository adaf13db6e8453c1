import numpy as np
import pytest

from classifier.evidence import activity
from classifier.evidence.batch import Facts
from classifier.learning import live
from classifier.models import Lead, Rule, SiteField
from classifier.services.checking import checks, verdicts
from classifier.services.jobs import worker
from classifier.services.privacy import masking
from classifier.services.rules import editing, hits
from tests.conftest import label_counts, run
from tests.rules import add_rule, rule

TRUSTED = Facts(product="test", phone="13800138000", phone_verified=True)


def decided(facts, p_fake):
    [decision] = verdicts.decide(live.status(), [facts], [p_fake], [None])
    return decision.verdict, [hit.code for hit in decision.hits]


def test_a_starter_rule_holds_only_what_would_have_passed(trained):
    assert decided(TRUSTED, 0.0) == ("review", ["test_post"])
    assert decided(TRUSTED, 1.0) == ("fake", ["test_post"])
    add_rule(("phone", "13800138000"), action="allow")
    assert decided(TRUSTED, 1.0) == ("real", ["allow_rule"])


def test_a_sites_own_review_rule_yields_only_to_a_block(trained):
    add_rule(("phrase", "test"), action="review")
    assert decided(TRUSTED, 1.0)[0] == "review"
    add_rule(("phone", "13800138000"), action="allow")
    assert decided(TRUSTED, 0.0)[0] == "review"
    add_rule(("phrase", "test"))
    assert decided(Facts(product="test"), 0.0)[0] == "fake"


@pytest.mark.parametrize(
    ("figure", "count", "code"),
    [("phone_day", 5, "flood"), ("contact_day", 5, "flood"), ("copies_day", 3, "copied_text")],
)
def test_the_starter_rules_read_activity(trained, figure, count, code):
    counts = np.array(
        [[n * (name == figure) for name in activity.FIGURES] for n in (count - 1, count)], np.uint8
    )
    below, reached = (decided(Facts(product="pump", activity=one), 0.0) for one in activity.packed(counts))
    assert (below, reached) == (("real", []), ("review", [code]))


def test_hits_are_counted_once_and_train_nothing(trained):
    before, waiting = label_counts(), Lead.objects.create(product="zircon sand")
    made = add_rule(("phrase", "zircon"))
    arrived = checks.submit(Lead(product="zircon flour"))[0].lead
    assert hits.tally(made).lead_ids == (arrived.pk,)
    worker.catch_up()
    assert hits.tally(made).lead_ids == (arrived.pk, waiting.pk) and label_counts() == before

    Lead.objects.filter(pk=arrived.pk).update(label="fake")
    Lead.objects.filter(pk=waiting.pk).update(label="real")
    assert (hits.tally(made).agreed, hits.tally(made).overruled) == (1, 1)
    made.conditions = rule(("phrase", "zirconia")).conditions
    editing.save(made)
    assert not hits.tally(made).lead_ids


def test_a_starter_rule_that_keeps_being_overruled_proposes_its_retirement(trained, admin):
    held = [lead.pk for lead in Lead.objects.bulk_create(Lead(product=f"test {n}") for n in range(10))]
    worker.catch_up()
    Lead.objects.filter(pk__in=held[1:]).update(label="real")
    assert not hits.proposed_retirements()
    Lead.objects.filter(pk=held[0]).update(label="fake")
    for page in ("/admin/classifier/rule/", "/overview/"):
        assert "found 9 of the 10 leads it held to be real" in admin.get(page).text
    chosen = {"action": "switch_off", "_selected_action": Rule.objects.get(starter="test_post").pk}
    admin.post("/admin/classifier/rule/", chosen)
    assert not hits.proposed_retirements() and decided(TRUSTED, 0.0) == ("real", [])


def test_lesser_roles_learn_no_contact_or_reason_from_a_hit(operator, api):
    address = SiteField.objects.create(name="IP", type="ip")
    add_rule((f"field:{address.pk}", "203.0.113.9"), name="Quillon 13912345678")
    add_rule(("messenger", "easy_cash"))
    [result] = checks.score([Lead(details="微信 easy_cash", fields={str(address.pk): "203.0.113.9"})])
    shown = repr([masking.hit_for(operator.user, hit) for hit in result.hits])
    assert len(result.hits) == 2 and not any(part in shown for part in ("203", "1234", "easy"))
    answer = api("post", "/score", {"product": "pump", "fields": {"IP": "203.0.113.9"}}, "score").text
    assert "block_rule" in answer and "Quillon" not in answer


def test_erasure_switches_off_a_rule_that_it_would_widen(db):
    add_rule(("phrase", "pump"), ("phone", "13912345678", True), name="all but 13912345678")
    add_rule(("email", "li@bad.com"), ("phone", "13912345678"))
    run("erase_contact", "--phone", "13912345678", "--yes")
    assert "12345678" not in repr(list(Rule.objects.values()))
    assert list(Rule.objects.filter(starter="").values_list("is_on", flat=True)) == [False, False]
