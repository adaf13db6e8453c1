"""Saving a list that has gone stale."""

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import Lead
from tests.admin.test_admin import LIST, edit

OPEN = LIST + "?label=none"


@pytest.fixture
def leads(example):
    """Newest first, as they are listed."""
    return [Lead.objects.create(product=f"item {n}") for n in range(3)][::-1]


def as_sent(page):
    sent = {}
    for form in page.context["cl"].formset:
        shown = form.data.get(f"initial-{form.prefix}-label") if form.is_bound else form.instance.label
        sent |= {
            f"{form.prefix}-id": form.instance.pk,
            f"{form.prefix}-label": form["label"].value() or "",
            f"initial-{form.prefix}-label": shown or "",
        }
    return sent


def stored(leads):
    return [Lead.objects.filter(pk=lead.pk).values_list("label", flat=True).first() for lead in leads]


@pytest.mark.parametrize("url", [LIST, OPEN])
def test_a_conflict_stays_on_its_row_whatever_has_come_or_gone(admin, leads, url):
    sent = as_sent(admin.get(url)) | {"form-1-label": "fake", "form-2-label": "real", "_save": ""}
    Lead.objects.filter(pk=leads[1].pk).update(label="real")
    Lead.objects.filter(pk=leads[0].pk).delete()
    newcomer = Lead.objects.create(product="new")
    page = admin.post(url, sent)
    listed = page.context["cl"]
    assert listed.result_list == [form.instance for form in listed.formset]
    assert [form.instance for form in listed.formset if form.errors] == [leads[1]]
    assert stored(leads[1:]) == ["real", None]
    admin.post(url, as_sent(page) | {"_save": ""})
    assert stored([*leads[1:], newcomer]) == ["fake", "real", None]


def test_a_deleted_row_matters_only_if_it_was_edited(admin, leads):
    sent = as_sent(admin.get(LIST)) | {"form-1-label": "fake", "_save": ""}
    Lead.objects.filter(pk=leads[0].pk).delete()
    assertContains(admin.post(LIST, sent | {"form-0-label": "fake"}), "has been deleted")
    assertContains(admin.post(LIST, sent, follow=True), "Labels changed: 1.")


@pytest.mark.parametrize("across", [0, 1])
@pytest.mark.parametrize("label", ["real", "fake"])
def test_an_action_names_a_ticked_lead_that_has_left_the_filter(admin, leads, across, label):
    ticked = {"action": "mark_fake", "_selected_action": [lead.pk for lead in leads], "select_across": across}
    sent = as_sent(admin.get(OPEN)) | ticked
    Lead.objects.filter(pk=leads[1].pk).update(label=label)
    assertContains(admin.post(OPEN, sent, follow=True), f"Conflict: lead {leads[1].pk} ")
    assert stored(leads) == [None, label, None]


def test_select_all_leaves_a_lead_that_arrived_since(admin, leads):
    ticked = {"action": "mark_fake", "_selected_action": leads[0].pk, "select_across": 1}
    sent = as_sent(admin.get(OPEN)) | ticked
    newcomer = Lead.objects.create(product="new")
    admin.post(OPEN, sent)
    assert stored([newcomer, *leads]) == [None, "fake", "fake", "fake"]


def test_a_conflict_on_a_leads_page_is_its_only_error(admin, leads):
    save = edit(admin, leads[0], label="fake")
    Lead.objects.filter(pk=leads[0].pk).update(label="real")
    page = save()
    assert list(page.context["adminform"].form.errors) == ["__all__"]
    assertNotContains(page, "must be either")


@pytest.mark.parametrize("sent", [{"form-0-id": "x"}, {"form-0-id": "1", "form-0-label": "maybe"}])
def test_a_malformed_row_is_refused(admin, leads, sent):
    assert admin.post(LIST, sent | {"_save": ""}).status_code == 400


def test_a_conflict_on_a_leads_page_says_how_to_go_on(example, admin):
    lead = Lead.objects.create(product="pump")
    sent = {"product": "pump", "label": "real", "seen_revision": lead.revision}
    Lead.objects.filter(pk=lead.pk).update(label="fake")
    page = admin.post(f"/admin/classifier/lead/{lead.pk}/change/", sent)
    conflict, advice = page.context["adminform"].form.non_field_errors()
    assert conflict.startswith("Conflict") and advice.startswith("Open the lead again")
