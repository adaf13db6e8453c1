import subprocess
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone
from pytest_django.asserts import assertContains

from classifier.evidence.batch import Batch, Facts
from classifier.evidence.kinds.records import COMPANY, PHONE
from classifier.learning import learner, live
from classifier.models import FilePart, Job, Lead, LexiconTerm, SiteField, sql
from classifier.search import index
from classifier.services.checking import checks
from classifier.services.jobs import stored_files, worker
from classifier.services.privacy import job_traces
from tests.conftest import label_counts, run
from tests.rules import add_rule
from tests.views.test_files import go_through

TRACES = ["13800138000", "138-0013", "138 0013", "zyxwv", "quillon"]


def everything_stored():
    for table in connection.introspection.table_names():
        for row in sql.rows(f"SELECT * FROM {table}"):
            for cell in row:
                if isinstance(cell, bytes | memoryview):
                    yield table, bytes(cell).decode(errors="replace")
                elif isinstance(cell, str | dict) and table != "django_session":
                    yield table, str(cell)


def tables_holding(*words):
    return {table for table, text in everything_stored() if any(word in text.lower() for word in words)}


def erase(*options):
    return run("erase_contact", *options, "--yes")[0]


def stored(lead, *names):
    return Lead.objects.values_list(*names).get(pk=lead.pk)


@pytest.mark.django_db(transaction=True)
def test_a_contact_is_erased_from_everything(admin, settings):
    go_through(admin, b"id,product,phone,label\n1,pump,138-0013-8000,fake\n2,pipe,13711112222,real\n")
    update = go_through(admin, b"id,product,phone\n1,pump,13755556666\n")
    admin.post(update + "answer/", {"answer": "update"})
    go_through(admin, b"product,company\nvalve,Zyxwv Trading\n", "score")
    admin.post(
        "/",
        {
            "product": "bolt",
            "details": "ask for Quillon",
            "phone": "+86 13800138000",
            "company": "Zyxwv Trading",
        },
    )
    own = Lead.objects.latest("id")
    admin.post(f"/leads/{own.pk}/dispute/", {"note": "Quillon again"})
    admin.post("/review/label/", {"leads": f"{own.pk}:0", "label": "fake", "note": "rang Quillon"})
    admin.post("/", {"product": "nut", "details": "M8 nuts, or call 138 0013 8000 today"})
    Lead.objects.create(external_id="tel-13800138000", is_member=True, label="real")
    Lead.objects.create(product="washer", quantity_text="ask 13800138000")
    add_rule(("phone", "13800138000"), reason="fraud")
    admin.post("/admin/classifier/lexiconterm/add/", {"term": "Zyxwv Trading pumps"})
    worker.catch_up()
    contact = {"phone": "138 0013 8000", "name": "ZYXWV trading"}

    assertContains(admin.post("/erase/", contact, follow=True), "Nothing has been erased yet")
    expected = {"classifier_check", "classifier_filepart", "classifier_lead", LogEntry._meta.db_table}
    assert {*expected, "derived_search"} <= tables_holding(*TRACES)
    page = admin.post("/erase/", contact | {"confirm": "on"}, follow=True)
    assertContains(page, "Backups and exports made before now")
    assertContains(page, "A second search found nothing left.")
    assert tables_holding(*TRACES) == set()
    assert Lead.objects.get(product="nut").details == "M8 nuts, or call [erased] today"
    assert Lead.objects.get(external_id="2").phone == "13711112222"
    assert label_counts() == [2, 2] and learner.differences() == [] and not index.index_some()
    contact, tables = (
        Batch([Facts(phone="13800138000", company="Zyxwv Trading")], "CN"),
        live.status().model.counts.tables,
    )
    assert not any(tables[kind.name].get(kind.keys(contact)).any() for kind in (PHONE, COMPANY))
    if not sql.on_postgresql():
        # In another process: closing the file in this one would drop SQLite's locks on it.
        files = list(settings.DATA_DIR.glob("leadcheck.sqlite3*"))
        assert subprocess.run(["grep", "-qa", "Quillon", *files]).returncode == 1


def test_a_preview_counts_and_quotes_what_would_go_and_changes_nothing(admin):
    Lead.objects.bulk_create(Lead(product="pump", company=f"Firm {n} Trading") for n in range(30))
    page = admin.post("/erase/", {"name": "Trading"}, follow=True)
    [finding] = page.context["outcome"].found
    assert (finding.place, finding.count, len(finding.samples)) == ("other_leads", 30, 5)
    assertContains(page, "Firm 24 Trading")
    said = run("erase_contact", "--name", "Trading")[0]
    assert "30  Other leads" in said and "Firm 24 Trading" in said and "add --yes" in said
    assert Lead.objects.filter(company__endswith="Trading").count() == 30

    Job.objects.update(created_at=timezone.now() - timedelta(days=8))
    stored_files.delete_old_files()
    assert not Job.objects.exists()


def test_the_other_numbers_of_a_list_entry_stay_blocked(db):
    entry = add_rule(("phone", "13912345678 / 137 1111 2222"), reason="both use 13912345678")
    erase("--phone", "13912345678")
    entry.refresh_from_db()
    assert (entry.conditions[0].value, entry.reason) == ("137 1111 2222", "both use [erased]")
    assert checks.score([Lead(product="pump", phone="13711112222")])[0].verdict == "fake"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Hongda Steel Co., Ltd.", "Hongda Steel Co.,Ltd"),
        ("Hongda Steel Co., Ltd.", "HONGDA  STEEL CO LTD"),
        ("宏达(上海)钢铁", "宏達【上海】鋼鐵"),
        ("li.wei@example.com", "Li.Wei＠example.com"),
    ],
)
def test_a_name_goes_however_and_wherever_it_is_written(db, name, written):
    own = Lead.objects.create(product="pipe", details="6 m", phone="13711112222", company=written)
    other = Lead.objects.create(product="pump", details=f"as from {written} last year", company="Acme")
    in_phone = Lead.objects.create(product="nut", phone=f"13755556666 {written}")
    LexiconTerm.objects.bulk_create([LexiconTerm(term=written), LexiconTerm(term="pump")])
    erase("--name", name)
    assert stored(own, "product", "details", "phone", "company") == ("pipe", "[erased]", "", "")
    assert stored(other, "details", "company") == ("as from [erased] last year", "Acme")
    assert written not in stored(in_phone, "phone")[0]
    assert [term.term for term in LexiconTerm.objects.all()] == ["pump"]


@pytest.mark.parametrize(
    ("kind", "asked", "written"),
    [
        ("email", "Li@Example.com", "li@example.com"),
        ("ip", "2001:DB8:0::7", "2001:db8::7"),
        ("id", "B-17", "b-17"),
    ],
)
def test_a_contact_is_erased_by_a_site_field(db, kind, asked, written):
    key, address, country = (
        str(SiteField.objects.create(name=name, type=type).pk)
        for name, type in (("Buyer", kind), ("Address", "ip"), ("Country", "category"))
    )
    fields = {key: written, address: "192.0.2.1", country: "AE"}
    own = checks.submit(Lead(product="pump", phone="13711112222", fields=fields, label="fake"))[0].lead
    other = Lead.objects.create(product="nut", fields={key: "", address: "192.0.2.2"})
    assert "Leads erased: 1. Checks erased: 1." in erase("--field", f"buyer={asked}")
    assert stored(own, "phone", "fields", "label") == ("", {country: "AE"}, "fake")
    assert stored(other, "fields") == (other.fields,)
    assert tables_holding(written, "192.0.2.1", "13711112222") == set()


def test_the_page_takes_site_fields_and_mentions_of_an_ip_go_too(admin):
    field = SiteField.objects.create(name="IP", type="ip")
    lead = Lead.objects.create(product="pump", details="from 192.0.2.1, not 192.0.2.15")
    preview = admin.post("/erase/", {f"field_{field.pk}": "192.0.2.1"}, follow=True)
    sent_again = {field.name: field.value() or "" for field in preview.context["form"].contact_fields()}
    admin.post("/erase/", sent_again | {"confirm": "on"})
    assert stored(lead, "details") == ("from [erased], not 192.0.2.15",)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Give a phone"),
        (["--phone", "139"], "whole phone number"),
        (["--name", "Co"], "does not tell"),
        (["--name", "个人"], "does not tell"),
        (["--field", "Country=AE"], "not a site field that holds"),
        (["--field", "Mail="], "does not tell"),
        (["--field", "Mail"], "NAME=VALUE"),
    ],
)
def test_what_fits_anyone_is_refused(db, options, cause):
    SiteField.objects.bulk_create([SiteField(name="Country"), SiteField(name="Mail", type="email")])
    with pytest.raises(CommandError, match=cause):
        erase(*options)
    assert not Job.objects.exists()


def test_a_refused_files_first_row_does_not_stay_in_its_error(admin, tmp_path):
    row = "Quillon,13912345678\nZed,13711112222\n"
    go_through(admin, row.encode())
    (path := tmp_path / "no header.csv").write_text(row)
    with pytest.raises(CommandError):
        run("import_leads", path)
    Job.objects.update(error="No column is known among: Quillon, 13912345678")
    erase("--phone", "13912345678")
    assert tables_holding("13912345678", "quillon") == set()


def test_a_stored_file_that_cannot_be_read_is_deleted(admin, monkeypatch):
    lead = Lead.objects.create(product="pump", phone="13912345678")
    go_through(admin, b"product\nvalve\n", "score")
    monkeypatch.setattr(job_traces, "open_sheets", lambda *args, **kwargs: 1 / 0)
    assert "cannot be searched" in erase("--phone", "13912345678")
    assert stored(lead, "phone") == ("",) and not FilePart.objects.exists()


def test_files_without_the_contact_are_kept(admin):
    job = go_through(admin, b'product,phone\n"valve, brass",13711112222\n', "score")
    erase("--phone", "13912345678")
    assert admin.get(job + "result/").status_code == 200


def test_a_file_is_searched_in_the_encoding_that_its_job_chose(admin):
    job = Job.objects.create(kind="score", state="done", options={"reading": {"encoding": "big5"}})
    FilePart.objects.create(job=job, role="upload", data="product,company\npump,宏達\n".encode("big5"))
    assert "1  Stored files: deleted" in erase("--name", "宏达")


def test_an_import_that_quotes_the_contacts_lead_loses_its_files(admin):
    Lead.objects.create(external_id="7", product="pump", details="ask for Quillon", phone="13912345678")
    go_through(admin, b"id,product,details\n7,pump,ask for Quillon at noon\n")
    erase("--phone", "13912345678")
    assert tables_holding("quillon") == set()


def test_what_is_left_is_reported(admin):
    user = User.objects.create(username="13912345678")
    page = admin.post("/erase/", {"phone": "13912345678", "confirm": "on"}, follow=True)
    assertContains(page, "Something is left")
    assertContains(page, f"user #{user.pk}")
    with pytest.raises(CommandError, match="Something is left"):
        erase("--phone", "13912345678")
    assert tables_holding("13912345678") == {"auth_user"}
