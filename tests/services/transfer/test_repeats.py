import importlib
import json
import random
from datetime import UTC, datetime

import numpy as np
import pytest
from django.apps import apps
from django.core.management.base import CommandError
from pytest_django.asserts import assertContains

from classifier.evidence.flags import FLAGS
from classifier.models import Job, Lead, SiteField
from classifier.services.jobs import leases
from classifier.services.transfer import repeats
from tests.services.transfer.imports import press, stored, upload


def flags_only(count, seed=0):
    draw = random.Random(seed)
    return [
        {flag: draw.choice(["yes", "yes", "no"]) for flag in FLAGS} | {"label": draw.choice(["real", "fake"])}
        for _ in range(count)
    ]


def flipped(row, name):
    return row | {name: {"yes": "no", "no": "yes", "real": "fake", "fake": "real"}[row[name]]}


CORRECTIONS = {
    "a label": lambda rows: [flipped(rows[0], "label"), *rows[1:]],
    "a flag": lambda rows: [*rows[:5], flipped(rows[5], "is_member"), *rows[6:]],
    "a row less": lambda rows: rows[:5] + rows[6:],
    "sorted too": lambda rows: sorted([flipped(rows[0], "is_member"), *rows[1:]], key=str),
    "as many again": lambda rows: flags_only(len(rows), seed=1) + rows,
}


@pytest.mark.parametrize("count", [12, 300])
@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_corrected_file_of_flags_gets_a_question(files, name, count):
    files.load(rows := flags_only(count))
    with pytest.raises(CommandError, match="equal rows of an earlier import"):
        files.load(CORRECTIONS[name](rows))
    assert Lead.objects.count() == count


@pytest.mark.parametrize("count", [12, 100, 2000])
def test_batches_of_different_leads_do_not_resemble_each_other(count):
    draw = np.random.default_rng(0)
    keys, shares = draw.integers(2**62, size=16), draw.dirichlet([1] * 16)
    batches = keys[draw.choice(16, (200, 2, count), p=shares)]
    assert sum(repeats.resemble(*pair) for pair in batches) <= 2


def test_a_longer_file_of_flags_adds_only_its_new_rows_once(files):
    rows = flags_only(120)
    files.load(rows[:100])
    for _ in range(2):
        files.load(rows, "--overlap", "skip")
        assert stored("label") == [row["label"] for row in rows]


def test_a_corrected_label_goes_to_a_lead_with_the_same_flags(files):
    files.load(rows := flags_only(30))
    rows[7] = flipped(rows[7], "label")
    assert "Updated: 1. Already stored: 29." in files.load(rows, "--update")
    expected = [(*(row[flag] == "yes" for flag in FLAGS), row["label"]) for row in rows]
    assert sorted(stored(*FLAGS, "label")) == sorted(expected)


@pytest.mark.parametrize("text", ["product\npump\npipe\n", "is_member\nyes\nno\n"])
def test_a_file_whose_leads_were_deleted_is_new_again(files, text):
    files.load(text)
    Lead.objects.all().delete()
    assert "Leads added: 2." in files.load(text)
    Lead.objects.first().delete()
    assert "Leads added: 1." in files.load(text, "--overlap", "skip")


@pytest.mark.parametrize("rows", [flags_only(20), [{"product": "pump", "label": "fake"}] * 2])
def test_labels_can_be_added_to_rows_imported_without_them(admin, reviewer, rows):
    upload(reviewer, rows)
    assert not any(stored("label"))
    assertContains(press(admin, upload(admin, rows), "update"), f"Updated: {len(rows)}.")
    assert stored("label") == [row["label"] for row in rows]


def test_the_same_file_never_undoes_work_done_here(files):
    files.load(text := "product,label\npump,real\npipe,real\n")
    Lead.objects.filter(product="pump").update(label="fake", label_action=None)
    Lead.objects.filter(product="pipe").update(product="steel pipe")
    assert "Already stored: 1. In conflict: 1." in files.load(text, "--update")
    assert stored("product", "label") == [("pump", "fake"), ("steel pipe", "real")]


def test_rows_that_came_before_can_bring_a_new_field(files):
    files.load(text := "product,Country,Age\npump,AE,3\npipe,CN,4\n")
    files.load(text, "--update", "--field", "Country=category")
    files.load(text, "--update", "--add-fields")
    assert [sorted(own.values()) for own in stored("fields")] == [["3", "AE"], ["4", "CN"]]


def test_rows_that_differ_only_in_a_site_field_are_different_leads(files):
    SiteField.objects.create(name="Buyer", type="id")
    files.load("product,Buyer\npump,a\n")
    assert "Leads added: 1." in files.load("product,Buyer\npump,b\n")
    assert "Leads added: 0." in files.load("product,Buyer\npump,b\n")


def test_an_import_waits_for_one_that_is_storing_and_then_sees_its_rows(files, monkeypatch):
    other = leases.take(Job.objects.create(kind="import", step="import"))
    other.progress("storing")

    def meanwhile(_seconds):
        other.finish()
        files.load("product\npump\n", "--skip-invalid")

    monkeypatch.setattr(leases.time, "sleep", meanwhile)
    assert "Leads added: 0." in files.load("product\npump\n")
    assert stored("product") == ["pump"]


def test_what_the_first_release_kept_of_its_imports_still_serves(files, admin):
    """The digests are those that it stored for this file."""
    text = "product,quantity,posted_at,is_member\npump,5,2027-01-02 03:04Z,yes\npipe,,,\nnut,,,\n,,,no\n"
    job = Job.objects.create(kind="import", state="done", rows_stored=4)
    job.parts.create(role="digests", data=bytes.fromhex("40762be85b3653d55a66fe6e01f7138ec096c26dfdee2c94"))
    posted = datetime(2027, 1, 2, 3, 4, tzinfo=UTC)
    first = {"product": "pump", "quantity": 5, "posted_at": posted, "is_member": True}
    for values in (first, {"product": "edited since"}, {"product": "nut"}, {"is_member": False}):
        Lead.objects.create(imported_by=job, **values)
    updated = Lead.objects.create(external_id="1", product="belt")
    Lead.objects.filter(pk=updated.pk).update(label="fake", label_origin="picked")
    entry = {"id": updated.pk, "revision": 1, "before": {"label": None, "has_details_given": False}}
    job.parts.create(role="replaced", data=json.dumps([entry]).encode())

    migration = importlib.import_module("classifier.migrations.0007_digests_name_their_leads")
    migration.give_digests_their_leads(apps, None)
    migration.complete_what_undo_needs(apps, None)
    assert "Leads added: 0. Already stored: 4." in files.load(text, "--overlap", "skip")
    admin.post(job.get_absolute_url() + "undo/")
    assert stored("product", "label", "label_origin") == [("belt", None, None)]


def test_a_file_with_many_site_fields_is_recognised(files):
    rows = [{"product": "pump"} | {f"Count {letter}": n for n, letter in enumerate("abcdefghijkl")}]
    for key, name in enumerate(list(rows[0])[1:], 95):  # keys that sort otherwise as text
        SiteField.objects.create(pk=key, name=name, type="number")
    files.load(rows)
    assert "Leads added: 0." in files.load(rows)
