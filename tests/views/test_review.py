import pytest
from pytest_django.asserts import assertContains

from classifier.models import LabelAction, Lead
from classifier.services.checking import checks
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


def test_a_group_is_labelled_and_undone_in_one_step(waiting, reviewer):
    before, group = flag_counts(), " ".join(f"{lead.pk}:0" for lead in waiting[:1] + waiting[:0:-1])
    assertContains(reviewer.get("/review/"), f'value="{group}"')
    reviewer.post("/review/label/", {"leads": group, "label": "fake"})
    assert label_counts() == [6, 9]
    step = {"step": LabelAction.objects.get(source="group").pk}
    assert reviewer.post("/review/undo/", step).context["lead"] == waiting[0]
    assert flag_counts() == before
    assertContains(reviewer.post("/review/undo/", step), "nothing to undo")


@pytest.mark.parametrize("change", [{"label": "real"}, {"product": "edited"}])
def test_a_stale_save_is_a_conflict_for_the_whole_group(waiting, reviewer, change):
    Lead.objects.filter(pk=waiting[1].pk).update(**change)
    sent = {"leads": f"{waiting[0].pk}:0 {waiting[1].pk}:0", "label": "fake"}
    assertContains(reviewer.post("/review/label/", sent), "Conflict")
    assert label_counts()[1] == 6


def test_a_skipped_lead_goes_to_someone_else(waiting, reviewer, admin):
    assert reviewer.get("/review/").context["lead"] == waiting[0]
    assert reviewer.post("/review/skip/", {"leads": f"{waiting[0].pk}:0"}).context["lead"] == waiting[1]
    assert admin.get("/review/").context["lead"] == waiting[0]


def test_a_dispute_queues_a_confident_lead(waiting, operator, reviewer):
    Lead.objects.update(queue_reason=None)
    operator.post(f"/leads/{waiting[2].pk}/dispute/", {"note": "a regular buyer"})
    assertContains(reviewer.get("/review/"), "a regular buyer")
