import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.learning import learner
from classifier.models import LabelAction, Lead
from classifier.services.review import labels

HISTORY = "/admin/classifier/labelevent/"


@pytest.fixture
def lead(example, reviewer):
    lead = Lead.objects.create(pk=7001, product="pump", external_id="A-7")
    action = LabelAction(user=reviewer.user, source="review", reason="advert", note="sells pipes")
    labels.relabel(Lead.objects.filter(pk=lead.pk), "fake", action)
    return lead


@pytest.mark.parametrize("text", ["7001", "#7001", "A-7", "reviewer", "PIPES"])
def test_a_change_is_found_with_its_reason_and_note(admin, lead, text):
    page = admin.get(HISTORY, {"q": text})
    assert [event.lead_id for event in page.context["cl"].result_list] == [lead.pk]
    for shown in ("Advert", "sells pipes", f'href="/leads/{lead.pk}/"'):
        assertContains(page, shown)


def test_a_deleted_lead_is_found_and_not_linked(admin, lead):
    lead.delete()
    learner.drain()
    page = admin.get(HISTORY, {"q": "A-7"})
    assert page.context["cl"].result_count == 2
    assertNotContains(page, "/leads/7001/")
    assertContains(page, '<td class="field-deletion">yes</td>', count=1)
