import csv
import io

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.display import imports
from classifier.learning import learner
from classifier.models import Job, LabelEvent, Lead, SiteField
from classifier.services.jobs import leases
from tests.services.transfer.imports import last_job, press, stored, upload

FAKES = "id,product,label\n1,pump,fake\n2,pipe,fake\n3,bolt,\n"


def test_the_summary_adds_up_to_the_file(files):
    files.load("id,product\n1,pump\n2,pipe\n")
    said = files.load(
        "Leads of March\nid,product,quantity,label\n1,pump,,\n2,hose,,\n3,nut,1,real\n3,nut,1,real\n"
        "4,bolt,2,fake\n5,belt,3,fake\n6,seal,4,\n7,gear,5,perhaps\nTotal,,16,\n",
        "--skip-invalid",
    )
    assert (
        "Leads added: 4. Of these, 1 real, 2 fake, 1 unlabelled. Already stored: 1."
        " Changed in the file but left as stored: 1. Rows repeated in the file: 1. Bad rows skipped: 1."
        " Left out as a title or footer: 2."
    ) in said
    assert "Row 4 differs from stored lead 2 in: product, “pipe” → “hose”. Left as stored." in said


def test_the_summary_stays_true_after_an_update(admin):
    upload(admin, "id,product\n1,pump\n")
    url = upload(admin, "id,product\n1,water pump\n2,pipe\n,bolt\n")
    assertContains(admin.get(url), "Done, with changes that were not applied")
    page = press(admin, url, "update")
    for text in ("<h2>Done</h2>", "Leads added: 2.", "Updated: 1.", "<td>pump</td><td>water pump</td>"):
        assertContains(page, text)
    assert stored("product") == ["water pump", "pipe", "bolt"]


def test_a_running_jobs_heading_comes_with_its_progress(admin):
    job = leases.take(Job.objects.create(kind="import")).job
    assertContains(admin.get(job.get_absolute_url(), headers={"HX-Request": "true"}), "<h2>Running</h2>")


def test_every_difference_can_be_seen(admin, monkeypatch):
    monkeypatch.setattr(imports, "ROWS_ON_A_PAGE", 100)
    upload(admin, [{"id": n, "product": f"old {n}"} for n in range(150)])
    url = upload(admin, [{"id": n, "product": f"=new {n}"} for n in range(150)])
    assertContains(admin.get(url), "Rows 1 to 100 of 150.")
    assertContains(admin.get(url + "?changes=2"), "<td>old 149</td><td>=new 149</td>")
    rows = list(csv.DictReader(io.StringIO(b"".join(admin.get(url + "changes/")).decode())))
    assert len(rows) == 150 and (rows[-1]["Stored"], rows[-1]["In the file"]) == ("old 149", "'=new 149")


def test_an_admin_updates_from_an_operators_import_who_sees_no_stored_value(admin, operator):
    Lead.objects.create(external_id="1", product="pump", phone="13800138000")
    url = upload(operator, "id,product,phone\n1,pump,13900139000\n")
    assertNotContains(operator.get(url), "13800138000")
    assert b"13800138000" not in b"".join(operator.get(url + "changes/"))
    assert operator.post(url + "answer/", {"answer": "update"}).status_code == 403
    assertContains(press(admin, url, "update"), "Updated: 1.")
    assert stored("phone") == ["13900139000"]


def test_an_update_overwrites_only_what_it_showed(admin):
    upload(admin, "id,product\n1,pump\n2,pipe\n3,nut\n")
    url = upload(admin, "id,product\n1,hose\n2,tube\n3,bolt\n")
    Lead.objects.filter(external_id="1").update(product="newer")
    Lead.objects.filter(external_id="3").delete()
    assertContains(press(admin, url, "update"), "In conflict: 2.")
    assert stored("product") == ["newer", "tube"]
    press(admin, url, "overwrite")
    assert stored("product") == ["hose", "tube"]


def test_a_blank_label_in_a_plain_file_clears_none(files):
    files.load(FAKES)
    assert "Labels kept, though blank in the file: 1." in files.load(
        "id,product,label\n1,pump,\n", "--update"
    )
    assert stored("label") == ["fake", "fake", None]


@pytest.mark.parametrize(
    ("text", "options", "origin"),
    [(FAKES, [], "picked"), (FAKES, ["--complete"], "complete"), (FAKES + "4,nut,real\n", [], "complete")],
)
def test_labels_of_one_class_are_picked_unless_said_to_be_complete(files, text, options, origin):
    assert ("count as picked" in files.load(text, *options)) == (origin == "picked")
    assert stored("label_origin")[:3] == [origin, origin, None]


@pytest.mark.parametrize("text", [FAKES, "product,label\npump,fake\npipe,fake\nbolt,\n"])
def test_importing_again_as_complete_completes_the_labels(files, text):
    files.load(text)
    files.load(text, "--complete")
    assert stored("label_origin") == ["complete", "complete", None] and learner.differences() == []


def test_importing_an_export_completes_no_labels(files):
    files.load(FAKES)
    files.load("id,product,label\n4,nut,real\n")
    rows = files.export()
    rows[2]["label"] = "fake"
    files.load(rows, "--update")
    assert set(stored("label_origin")) == {"picked"}


def test_the_browser_offers_the_same_choice(admin):
    url = upload(admin, FAKES)
    assertContains(admin.get(url), "count as picked")
    assertNotContains(press(admin, url, "complete"), "count as picked")
    upload(admin, "id,product,label\n4,nut,real\n", complete="on")
    assert stored("label_origin") == ["complete", "complete", None, "complete"]
    admin.post(url + "undo/")
    assert stored("product") == ["nut"]


def test_a_list_of_labels_labels_those_leads(files, admin):
    files.load("id,product,label\n1,pump,\n2,pipe,real\n3,nut,fake\n4,bolt,\n5,seal,\n")
    url = upload(
        admin, "external_id,label,reason\n1,fake,广告\n2,fake,\n3,fake,\n4,fake,paid back\n9,fake,\n"
    )
    page = admin.get(url)
    for text in (
        "Leads labelled: 2.",
        "Already stored: 1.",
        "In conflict: 1.",
        "Unknown ids: 1.",
        "<td>9</td>",
    ):
        assertContains(page, text)
    assert stored("label") == ["fake", "real", "fake", "fake", None]
    given = LabelEvent.objects.filter(action__user=admin.user).order_by("lead_id")
    assert list(given.values_list("action__reason", "action__note")) == [("advert", ""), ("", "paid back")]
    press(admin, url, "overwrite")
    assert stored("label_origin") == ["picked", "complete", "complete", "picked", None]
    admin.post(url + "undo/")
    assert stored("label") == [None, "real", "fake", None, None] and learner.differences() == []
    assert stored("label_origin") == [None, "complete", "complete", None, None]


def test_a_list_of_labels_by_command(files):
    files.load("id,product,label\n1,pump,\n2,pipe,real\n")
    said = files.load(refunds := "id,label\n1,fake\n2,fake\nx7,fake\n")
    assert "Row 4, id x7" in said and "“Real” → “Fake”. In conflict." in said
    files.load(refunds, "--update")
    assert stored("label") == ["fake", "fake"]


def test_the_sites_fields_are_stored_updated_and_put_back(files, admin):
    files.load("id,product,Country,Age\n1,pump,AE,3\n2,pipe,,4\n", "--add-fields")
    country, age = (str(SiteField.objects.get(name=name).pk) for name in ("Country", "Age"))
    assert stored("fields") == (before := [{country: "AE", age: "3"}, {country: "", age: "4"}])
    files.load("id,product,Country\n1,pump,CN\n2,pipe,\n", "--update")
    assert stored("fields") == [{country: "CN", age: "3"}, before[1]]
    admin.post(last_job().get_absolute_url() + "undo/")
    assert stored("fields") == before and learner.differences() == []
