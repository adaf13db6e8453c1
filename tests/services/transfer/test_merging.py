import pytest
from django.core.management.base import CommandError
from pytest_django.asserts import assertContains

from classifier.fields import BY_NAME
from classifier.files import lead_cells, references
from classifier.learning import learner
from classifier.models import LabelAction, Lead, LexiconTerm, Settings, SiteField
from tests.conftest import run
from tests.services.transfer.imports import press, stored, upload


@pytest.fixture(params=["with ids", "without ids"])
def leads(request, db):
    has_ids = request.param == "with ids"
    return [
        Lead.objects.create(external_id=name if has_ids else None, product=name, details="6 m", label="real")
        for name in "ABC"
    ]


def change(lead, **values):
    Lead.objects.filter(pk=lead.pk).update(**values)


def test_only_what_was_edited_in_the_sheet_changes(files, leads):
    rows = files.export()
    change(leads[0], label="fake")
    leads[1].delete()
    rows[2]["product"] = "C2"
    said = files.load(rows, "--update")
    assert stored("product", "label") == [("A", "fake"), ("C2", "real")]
    assert "Updated: 1. Already stored: 1. Deleted since the export, and not added again: 1." in said
    assert "Leads that keep a newer change made here: 1." in said


def test_edits_of_different_cells_both_stand_and_those_of_one_conflict(files, leads, admin):
    rows = files.export()
    change(leads[0], phone="13800138000", product="here")
    leads[1].delete()
    rows[0] |= {"company": "Example Ltd", "product": "there"}
    rows[1]["label"] = "fake"
    url = upload(admin, rows)
    page = press(admin, url, "update")
    assertContains(page, "In conflict: 2.")
    assertContains(page, "<td>here</td><td>there</td>")
    assert stored("product", "phone", "company")[0] == ("here", "13800138000", "Example Ltd")
    files.load(rows, "--overwrite")
    assert stored("product", "phone") == [("there", "13800138000"), ("C", "")]


def test_a_label_cleared_in_the_sheet_is_cleared(files, leads):
    rows = files.export()
    rows[0]["label"] = ""
    assert "which an update will clear here: 1." in files.load(rows)
    assert "Labels cleared, as in the file: 1." in files.load(rows, "--update")
    assert stored("label") == [None, "real", "real"] and learner.differences() == []


def test_derived_flags_follow_the_text_unless_their_cells_were_edited(files, leads):
    change(leads[2], has_details=False)
    rows = files.export()
    LexiconTerm.objects.create(term="A")
    Lead.objects.derive_again("in_lexicon")
    rows[0]["details"], rows[1]["has_details"], rows[2]["has_details"] = "", "unknown", ""
    assert "conflict" not in files.load(rows, "--update")
    assert stored("has_details", "has_details_given") == [(False, False), (None, True), (True, False)]
    assert stored("in_lexicon") == [True, False, False]


def test_a_copied_row_is_a_new_lead(files, leads):
    rows = files.export()
    copy = rows[0] | {"product": "D", "external_id": rows[0]["external_id"] and "D"}
    files.load([copy, *rows], "--update")
    files.load([copy, *rows], "--update")
    assert stored("product") == ["A", "B", "C", "D"]


def test_an_id_can_be_edited_but_not_to_anothers(files, leads):
    rows = files.export()
    Lead.objects.create(external_id="taken", product="D")
    rows[0]["external_id"], rows[1]["external_id"] = "new", "taken"
    assert "In conflict: 1." in files.load(rows, "--overwrite")
    assert stored("external_id") == ["new", leads[1].external_id, leads[2].external_id, "taken"]


def test_columns_may_be_moved_and_removed(files, leads):
    rows = files.export()
    change(leads[0], product="newer")
    rows[1]["label"] = "fake"
    names = ("leadcheck_ref", "has_details", "label", "product")
    files.load([{name: row[name] for name in names} for row in rows], "--update")
    assert stored("product", "label") == [("newer", "real"), ("B", "fake"), ("C", "real")]
    assert not any(stored("has_details_given"))


def test_an_export_whose_leads_are_all_gone_restores_them_once(files, leads):
    rows = files.export()
    Lead.objects.all().delete()
    files.load(rows, "--update")
    assert not Lead.objects.exists()
    files.load(rows)
    files.load(rows)
    assert stored("product") == ["A", "B", "C"]


def test_a_restored_lead_keeps_its_newer_label(files, leads, admin):
    rows = files.export()
    Lead.objects.all().delete()
    files.load(rows)
    by_hand = LabelAction.objects.create(source=LabelAction.Source.ADMIN)
    change(Lead.objects.get(product="A"), label="fake", label_action=by_hand)
    rows[2]["label"] = "fake"
    press(admin, url := upload(admin, rows), "skip_overlap")
    press(admin, url, "update")
    assert stored("label") == ["fake", "real", "fake"]


def test_the_first_releases_references_still_name_their_leads(files, leads):
    rows = [row | {"leadcheck_ref": "-".join(row["leadcheck_ref"].split("-")[:3])} for row in files.export()]
    leads[1].delete()
    rows[2]["product"] = "C2"
    files.load(rows, "--update")
    assert stored("product") == ["A", "C2"]


def test_a_field_added_after_the_export_can_be_filled_in(files, leads):
    rows = [row | {"Country": "AE"} for row in files.export()]
    files.load(rows, "--update", "--field", "Country=category")
    assert stored("fields") == [{str(SiteField.objects.get().pk): "AE"}] * 3


def test_another_site_gets_every_value_as_it_was(files):
    country, age = (
        str(SiteField.objects.create(name=n, type=t).pk) for n, t in (("国家", "id"), ("Age", "number"))
    )
    for values in (
        {"phone": "138****8000", "details": None, "fields": {country: "007", age: "1.234"}},
        {"phone": "1.38E+10", "details": "", "company": "NULL", "fields": {country: ""}},
        {"external_id": '="12"', "phone": "'123", "quantity_text": "100-200"},
        {"external_id": "1.5E+3", "quantity": 1.234, "fields": {age: "-2.5", country: "=1+1"}},
        {"product": "Total", "details": "\\N", "fields": {age: "typed while it was a category"}},
    ):
        Lead.objects.create(**{"product": "pump"} | values)
    before, rows = stored(*lead_cells.STORED), files.export()
    assert files.load(rows).startswith("Leads added: 0. Already stored: 5.\n")
    Lead.objects.all().delete()
    Settings.objects.update(site_id="0" * 8)
    files.load(rows)
    assert stored(*lead_cells.STORED) == before


def test_a_damaged_reference_makes_edits_conflicts_and_loses_nothing(files, leads):
    rows = files.export()
    for row, length in zip(rows, (4, 5, 6)):
        *lead, checksums = row["leadcheck_ref"].split("-", 3)
        row |= {"leadcheck_ref": "-".join([*lead, checksums[:length]]), "product": "edited"}
    said = files.load(rows, "--update")
    assert "In conflict: 3." in said and "None" not in said
    assert stored("product") == ["A", "B", "C"]


def test_an_operators_export_vouches_for_no_masked_cell(files, operator):
    Lead.objects.create(product="pump", phone="13800138000")
    text = b"".join(operator.get("/leads/export.csv")).decode("utf-8-sig")
    reference = references.parse(text.split(",")[-1].strip())
    assert reference.stated(BY_NAME["product"], "pump") and not reference.stated(
        BY_NAME["phone"], "13800138000"
    )
    with pytest.raises(CommandError, match="Bad rows: 1"):
        files.load(text, "--update")


def test_an_old_export_does_not_bring_an_erased_contact_back(files, leads):
    change(leads[0], phone="13800138000")
    rows = files.export()
    run("erase_contact", "--phone", "13800138000", "--yes")
    assert "Rows from which an erased contact was left out: 1." in files.load(rows, "--overwrite")
    Lead.objects.all().delete()
    files.load(rows)
    assert stored("product", "phone") == [("A", ""), ("B", ""), ("C", "")]
