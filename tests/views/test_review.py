from urllib.parse import urlencode

import pytest
from pytest_django.asserts import assertContains

from classifier.models import Lead
from classifier.services.checking import checks, rescoring
from classifier.services.review import groups
from tests.conftest import flag_counts, label_counts


@pytest.fixture
def waiting(example):
    return [
        checks.submit(Lead(product=f"item {n}", details="x", phone="13800138000"))[0].lead for n in range(3)
    ]


def test_a_label_gives_a_receipt_and_the_next_lead(waiting, reviewer):
    sent = {"leads": f"{waiting[0].pk}:0", "label": "fake", "reason": "advert", "note": "sells pipes"}
    page = reviewer.post("/review/label/", sent)
    assertContains(page, "fake leads with details: 0 → 1")
    assert page.context["lead"] == waiting[1]
    assertContains(reviewer.get("/review/"), f"You last labelled lead {waiting[0].pk}.")
    timeline = reviewer.get(waiting[0].get_absolute_url())
    for text in ("Checked", "Review desk · reviewer", "Advert", "sells pipes"):
        assertContains(timeline, text)


def send(client, *steps, **fields):
    return client.post("/review/steps/", {"step": list(map(urlencode, steps)), **fields}).json()


def label_step(lead, key="a", **fields):
    return {"kind": "label", "key": key, "leads": f"{lead.pk}:0", "label": "fake"} | fields


def group_step(lead, by):
    return label_step(lead, group_label="fake", group=by, newest=Lead.objects.latest("id").pk)


UNDO = {"kind": "undo", "key": "u", "step": "a"}


@pytest.mark.parametrize("by", ["phone", "text"])
def test_a_ring_of_any_size_is_one_step_and_one_undo(example, reviewer, admin, by):
    text = "Factory outlet, best price on all kinds of steel pipe, contact us today"
    ring = Lead.objects.bulk_create(Lead(details=f"{text} {n}", phone="13800138000") for n in range(70))
    rescoring.score_new_leads()
    assertContains(reviewer.get("/review/?order=oldest"), "(69 more)", 2)
    held = admin.get("/review/?order=oldest").context["lead"]
    step, before = group_step(ring[0], by), flag_counts()
    late = Lead.objects.create(details=text, phone="13800138000")
    [outcome] = send(reviewer, step)["outcomes"]
    assert outcome["done"] == "69 leads labelled “Fake”. Left to the reviewers who hold them: 1."
    assert set(Lead.objects.filter(label=None)) == {held, late}
    marks = Lead.objects.filter(label_action__source="group").order_by("id")
    assert [lead.label_origin for lead in marks] == ["asked"] + ["picked"] * 68
    send(reviewer, UNDO)
    assert flag_counts() == before
    assert "nothing to undo" in send(reviewer, UNDO | {"key": "again"})["outcomes"][0]["problem"]


def test_a_group_too_large_to_count_is_offered_and_labelled_whole(waiting, reviewer, monkeypatch):
    monkeypatch.setattr(groups, "LOOKED_AT", 1)
    assertContains(reviewer.get("/review/?order=oldest"), "among over 1")
    send(reviewer, group_step(waiting[0], "phone"))
    assert label_counts() == [6, 9]


def test_undoing_a_group_leaves_a_member_that_was_corrected(waiting, reviewer):
    send(reviewer, group_step(waiting[0], "phone"))
    Lead.objects.filter(pk=waiting[1].pk).update(label="real")
    assert "have changed: 1" in send(reviewer, UNDO)["outcomes"][0]["done"]
    assert label_counts() == [7, 6]


@pytest.mark.parametrize("change", [{"label": "real"}, {"product": "edited"}])
def test_a_stale_save_is_a_conflict_for_the_whole_group(waiting, reviewer, change):
    Lead.objects.filter(pk=waiting[0].pk).update(**change)
    assert "Conflict" in send(reviewer, group_step(waiting[0], "phone"))["outcomes"][0]["problem"]
    assert label_counts()[1] == 6


def test_a_colleagues_lead_cannot_be_labelled(waiting, reviewer, admin):
    admin.get("/review/")
    assert "another reviewer" in send(reviewer, label_step(waiting[0]))["outcomes"][0]["problem"]


def test_steps_that_are_sent_twice_are_taken_once(waiting, reviewer):
    steps = [
        label_step(waiting[0]),
        UNDO,
        label_step(waiting[0], "b", leads=f"{waiting[0].pk}:2", label="real"),
    ]
    assert send(reviewer, *steps) == send(reviewer, *steps)
    assert not send(reviewer, steps[-1] | {"key": "from-another-tab"})["outcomes"][0]["problem"]
    assert [event.action.source for event in waiting[0].events.filter(kind="label").order_by("id")] == [
        "review",
        "undo",
        "review",
    ]
    assert label_counts() == [7, 6]


def test_undo_takes_back_a_skip_before_the_label(waiting, reviewer):
    send(reviewer, label_step(waiting[0]))
    skipped = reviewer.post("/review/skip/", {"leads": f"{waiting[1].pk}:0"})
    page = reviewer.post("/review/undo/", {"step": skipped.context["steps"][-1]["key"]})
    assert page.context["lead"] == waiting[1]
    assert label_counts() == [6, 7]


def test_only_cards_that_the_page_lacks_are_sent(waiting, reviewer):
    Lead.objects.filter(pk=waiting[1].pk).update(product="edited")
    cards = send(reviewer, hand=f"{waiting[0].pk}:0 {waiting[1].pk}:0")["cards"]
    assert cards[0] == {"id": waiting[0].pk, "html": None} and "edited" in cards[1]["html"]


def test_the_most_uncertain_come_first_while_provisional_unless_an_order_is_chosen(waiting, reviewer):
    Lead.objects.filter(pk=waiting[2].pk).update(certainty=-1)
    assert reviewer.get("/review/").context["lead"] == waiting[2]
    reviewer.get("/review/?order=oldest")
    assert reviewer.get("/review/?again").context["lead"] == waiting[0]


def test_the_oldest_come_first_once_the_model_is_trusted(trained, reviewer):
    assert reviewer.get("/review/").context["order"] == "oldest"


@pytest.mark.parametrize("sent", [{"hand": "x"}, {"step": "kind=other"}])
def test_a_malformed_batch_is_refused(reviewer, sent):
    assert reviewer.post("/review/steps/", sent).status_code == 400


def test_a_skipped_lead_goes_to_someone_else(waiting, reviewer, admin):
    assert reviewer.get("/review/").context["lead"] == waiting[0]
    assert reviewer.post("/review/skip/", {"leads": f"{waiting[0].pk}:0"}).context["lead"] == waiting[1]
    assert admin.get("/review/").context["lead"] == waiting[0]


def test_a_dispute_queues_a_confident_lead(waiting, operator, reviewer):
    Lead.objects.update(queue_reason=None)
    operator.post(f"/leads/{waiting[2].pk}/dispute/", {"note": "a regular buyer"})
    assertContains(reviewer.get("/review/"), "a regular buyer")
