from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.learning import evaluation, learner, live, weights
from classifier.models import LabelAction, Lead, Settings
from classifier.search import related
from classifier.services.checking import checks, rescoring
from classifier.services.jobs import worker
from classifier.services.review import labels, queue
from classifier.services.site.roles import Role
from tests import samples
from tests.learning.test_learner import in_threads


def open_leads(count):
    Lead.objects.bulk_create(Lead(**lead) for lead in samples.made_up(count, seed=5, labelled=False))
    rescoring.score_new_leads()
    return Lead.objects.filter(label=None)


def test_the_queue_holds_the_doubtful_and_a_random_share_of_the_rest(trained):
    Settings.objects.update(random_share=0.1)
    leads = open_leads(1000)
    assert set(leads.filter(verdict="review").values_list("queue_reason", flat=True)) == {"doubtful"}
    confident = leads.exclude(verdict="review")
    assert confident.filter(queue_reason="random").count() / confident.count() == pytest.approx(0.1, abs=0.03)
    assert queue.size() == leads.exclude(queue_reason=None).count()


def test_most_uncertain_first(trained, reviewer):
    closest = min(open_leads(100), key=lambda lead: abs(lead.p_fake - 0.5))
    assert queue.deal(reviewer.user, "uncertain", 1) == [closest.pk]


@pytest.mark.django_db(transaction=True)
def test_reviewers_who_press_next_together_get_different_leads(sign_in):
    open_leads(60)
    users = [sign_in(Role.REVIEWER, f"reviewer{n}").user for n in range(6)]
    hands = in_threads(lambda user: queue.deal(user, "oldest", 5), users)
    assert len({lead_id for hand in hands for lead_id in hand}) == 30


def test_a_short_queue_is_shared(reviewer, admin):
    ids = [lead.pk for lead in open_leads(5).order_by("id")]
    hand = queue.deal(reviewer.user, "oldest", 9)
    assert hand == queue.deal(reviewer.user, "oldest", 9, hand) == ids[:3]
    assert queue.deal(admin.user, "oldest", 9) == ids[3:]


def test_an_abandoned_claim_expires(reviewer, admin):
    open_leads(1)
    hand = queue.deal(reviewer.user, "oldest", 1)
    assert queue.deal(admin.user, "oldest", 1) == []
    Lead.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert queue.deal(admin.user, "oldest", 1) == hand != []
    assert queue.deal(reviewer.user, "oldest", 1, hand) == []


def test_open_leads_are_rescored_and_keep_their_check_and_dispute(example, operator):
    check, _ = checks.submit(Lead(**samples.ALL_NO))
    queue.dispute(check.lead, operator.user, "a known buyer")
    Lead.objects.bulk_create(Lead(**samples.ALL_NO, label="real") for _ in range(60))
    Lead.objects.bulk_create(Lead(is_member=True, label="fake") for _ in range(20))
    worker.catch_up()
    assert Lead.objects.values_list("verdict", "queue_reason").get(pk=check.lead_id) == ("real", "disputed")
    check.refresh_from_db()
    assert checks.result_of(check).verdict == "review"


def test_undo_restores_the_model_exactly_even_after_a_refit(trained, reviewer):
    probes = [Lead(**lead) for lead in samples.made_up(5, seed=8, labelled=False)]
    before = [result.explanation for result in checks.score(probes)]
    first, *others = open_leads(10).values_list("id", flat=True)
    receipt = labels.label_open_lead(
        first, 0, "fake", LabelAction(user=reviewer.user, source="group"), others
    )
    weights.refit()
    assert [result.explanation for result in checks.score(probes)] != before
    labels.undo(receipt.action, reviewer.user)
    assert [result.explanation for result in checks.score(probes)] == before
    assert learner.differences() == []


def test_undo_does_not_overwrite_a_later_label(example, reviewer):
    lead = open_leads(1)
    receipt = labels.relabel(Lead.objects.filter(pk=lead.get().pk), "fake", LabelAction(source="review"))
    Lead.objects.filter(is_example=False).update(label="real")
    with pytest.raises(labels.Conflict):
        labels.undo(receipt.action, reviewer.user)
    assert live.status().own_labels == (1, 0)


def test_the_report_allows_for_the_random_share(trained, monkeypatch):
    monkeypatch.setattr(evaluation, "_FLATTERING", 1000)  # the made-up leads share their phrases
    plain = evaluation.evaluate()
    suspect = Lead.objects.filter(
        pk=next(s.lead_id for s in plain.suspects if s.label == "fake" and s.p_fake < 0.2)
    )
    suspect.update(queue_reason="random", random_share=0.02)
    weighted = evaluation.evaluate()
    assert weighted.allows_for_sampling and not plain.allows_for_sampling
    passed = [report.spread.outcome(0.2, 0.8).fakes_passed.value for report in (plain, weighted)]
    assert passed[1] == pytest.approx((passed[0] * 80 + 49) / (80 + 49), abs=1e-5)


def test_related_leads(db):
    text = "We need 304 stainless pipe, six metres long, delivered to Ningbo before the end of March"
    lead, *others = Lead.objects.bulk_create(
        [
            Lead(product="pipe", details=text, phone="13800138000", company="宁波示例贸易"),
            Lead(product="box", phone="+86 138-0013-8000"),
            Lead(product="box", company="寧波 示例貿易"),
            Lead(product="Pipe", details=text.replace("March", "April")),
            Lead(product="pipe", details="Another request altogether, for plastic pipe", phone="13800138001"),
        ]
    )
    found = {group.by: group.leads for group in related.related_to(lead)}
    assert found == {"phone": others[:1], "company": others[1:2], "text": others[2:3]}
