import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.learning import learner
from classifier.models import Check, Dispute, Lead
from tests.services.transfer.imports import press, stored, upload


def rows(label):
    return [{"id": n, "product": f"{label} {n}", "label": label} for n in range(5)]


@pytest.mark.parametrize("order", [(2, 1, 0), (0, 2, 1)])
def test_undoing_every_import_leaves_nothing(admin, order):
    urls = [upload(admin, rows("real"))]
    for label in ("fake", "real"):
        urls.append(upload(admin, rows(label)))
        press(admin, urls[-1], "update")
    for place in order:
        page = admin.post(urls[place] + "undo/", follow=True)
    assertNotContains(page, "Leads kept")
    assert not Lead.objects.filter(is_example=False).exists() and learner.differences() == []


def test_undo_keeps_leads_that_were_checked_disputed_or_changed(admin):
    url = upload(admin, text := "product\nchecked\ndisputed\nchanged\nuntouched\n")
    Check.objects.create(lead=Lead.objects.get(product="checked"), result={})
    Dispute.objects.create(lead=Lead.objects.get(product="disputed"))
    Lead.objects.filter(product="changed").update(label="fake")
    assertContains(admin.post(url + "undo/", follow=True), "changed them since: 3.")
    assert stored("product") == ["checked", "disputed", "changed"]
    assertContains(press(admin, upload(admin, text), "skip_overlap"), "Leads added: 1.")


def test_undo_puts_back_every_kind_of_value(admin):
    names = ("details", "has_details", "has_details_given", "quantity", "quantity_text", "posted_at")
    upload(admin, "id,details,has_details,quantity,posted_at\n1,6 m,,100-200,2027-01-02 03:04:05.678901\n")
    before = stored(*names)
    url = upload(admin, "id,details,has_details,quantity,posted_at\n1,7 m,no,5,\n")
    press(admin, url, "update")
    assert stored(*names) == [("7 m", False, True, 5, "", None)]
    admin.post(url + "undo/")
    assert stored(*names) == before
