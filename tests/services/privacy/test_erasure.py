import subprocess

import pytest
from django.db import connection
from pytest_django.asserts import assertContains

from classifier.evidence.batch import Batch, Facts
from classifier.evidence.kinds.records import COMPANY, PHONE
from classifier.learning import learner, live
from classifier.models import Lead, ListEntry, sql
from classifier.search import index
from classifier.services.jobs import worker
from tests.conftest import label_counts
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
    ListEntry.objects.create(value="13800138000", reason="fraud")
    worker.catch_up()

    def traces():
        return {table for table, text in everything_stored() if any(word in text.lower() for word in TRACES)}

    assert {"classifier_check", "classifier_filepart", "classifier_lead", "derived_search"} <= traces()
    page = admin.post(
        "/erase/", {"phone": "138 0013 8000", "name": "ZYXWV trading", "confirm": "on"}, follow=True
    )
    assertContains(page, "Backups and exports made before now")
    assert traces() == set()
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
