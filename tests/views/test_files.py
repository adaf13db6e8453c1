import io

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from classifier.models import Lead, LexiconTerm
from classifier.services.jobs import steps, worker
from tests.files.made import as_xlsx


def upload(client, data, kind="import", name="leads.csv"):
    return client.post("/files/", {"kind": kind, "file": SimpleUploadedFile(name, data)}).url


def go_through(client, data, kind="import", **answers):
    url = upload(client, data, kind)
    client.post(url + "preview/", {"start": "", **answers})
    return url


def test_the_preview_names_unused_columns_and_takes_answers(admin):
    url = upload(admin, b"wanted,is_member,colour,label\npump,yes,red,1\npipe,no,blue,0\n")
    page = admin.get(url, follow=True)
    assertContains(page, "Not used: wanted, colour")
    assertContains(page, "The label “1” means")
    assert not Lead.objects.exists()
    admin.post(url + "preview/", {"start": "", "column_1": "product", "label_1": "fake", "label_0": "real"})
    assert dict(Lead.objects.values_list("product", "label")) == {"pump": "fake", "pipe": "real"}


def test_bad_rows_can_be_downloaded_and_skipped(admin):
    url = go_through(admin, b"product,quantity\npump,5\npipe,5M\n")
    assertContains(admin.get(url), "1 of 2 rows cannot be read")
    assert b"pipe,5M,3,quantity,5M" in b"".join(admin.get(url + "problems/")) and not Lead.objects.exists()
    assertContains(admin.post(url + "answer/", {"answer": "skip_invalid"}, follow=True), "Leads added: 1.")


def test_only_admins_import_labels(reviewer):
    go_through(reviewer, b"product,label\npump,fake\n")
    go_through(reviewer, b"product,label\npipe,fake\n", column_2="label")
    assert list(Lead.objects.values_list("product", "label")) == [("pump", None)]


def test_a_large_file_is_the_workers(admin, monkeypatch):
    monkeypatch.setattr(steps, "QUICK_BYTES", 0)
    url = upload(admin, b"product\npump\n")
    assertContains(admin.get(url), "<progress")
    worker.run_a_job()
    admin.post(url + "preview/", {"start": ""})
    assert not Lead.objects.exists()
    worker.run_a_job()
    assertContains(admin.get(url), "Leads added: 1.")


def test_a_scored_sheet_comes_back_with_its_own_columns(example, operator):
    url = go_through(
        operator, as_xlsx(leads=[["备注", "是否会员", "有详情"], ["first", "否", "无"]]), "score"
    )
    header, row = openpyxl.load_workbook(io.BytesIO(b"".join(operator.get(url + "result/")))).active.values
    assert (header[:4], row[:4]) == (
        ("备注", "是否会员", "有详情", "verdict"),
        ("first", "否", "无", "review"),
    )
    assert "Has details" in row[header.index("reasons")] and Lead.objects.count() == 12


def test_only_admins_import_a_lexicon(admin, operator):
    operator.post("/files/", {"kind": "lexicon", "file": SimpleUploadedFile("terms.txt", b"pipe")})
    go_through(admin, b"pump\nPUMP\n", "lexicon")
    assert LexiconTerm.objects.get().term == "pump"


def test_an_unreadable_upload_gets_its_cause(operator):
    assertContains(operator.get(upload(operator, b"PK\x03\x04")), "damaged")
