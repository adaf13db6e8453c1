import pytest

from classifier.learning import learner
from classifier.models import Check, LabelEvent, Lead, SiteField
from classifier.models.site_fields import DeletedField
from classifier.models.site_fields import site_fields as current_fields
from classifier.services import Refusal
from classifier.services.checking import checks
from classifier.services.jobs import worker
from classifier.services.site import site_fields
from tests import samples
from tests.conftest import run


@pytest.mark.parametrize(
    "name",
    [
        *("phone", "Phone Number", "ＰＨＯＮＥ", "手机号", "手機號", "Is-Member", "label (old)"),
        *("Verdict", "P fake", "list hits", "leadcheck_ref", "ignore"),
        *("account_age", "ACCOUNT  AGE", "Account-(age)"),
        *("", " - ", "(note)", "a\0b", "x" * 101),
    ],
)
def test_a_name_that_a_header_could_not_tell_apart_is_refused(db, name):
    site_fields.add([("Account age", "number")])
    with pytest.raises(Refusal):
        site_fields.add([("Country", "category"), (name, "category")])
    assert [field.name for field in current_fields()] == ["Account age"]


def test_a_unit_or_a_sign_makes_another_name(db):
    names = ["Age (days)", "Age (years)", "posts", "#posts", "% posts"]
    assert [field.name for field in site_fields.add([(name, "number") for name in names])] == names


def test_an_unknown_type_is_refused_with_the_known_ones(db):
    with pytest.raises(Refusal, match="yes_no, category, number"):
        site_fields.add([("Country", "text")])


def test_a_site_has_at_most_100_fields_and_can_still_change_them(db):
    site_fields.add([(f"Column {number}", "number") for number in range(100)])
    with pytest.raises(Refusal, match="at most 100"):
        site_fields.add([("One more", "number")])
    row = SiteField.objects.first()
    row.name = "  column\n0 "
    assert site_fields.save(row).name == "column 0"


def test_deleting_clears_leads_and_checks_a_page_at_a_time(example, monkeypatch):
    monkeypatch.setattr(site_fields, "_CLEARED_AT_ONCE", 7)
    mail, country = site_fields.add([("Mail", "email"), ("Country", "category")])
    for number in range(10):
        own = {mail.key: f"buyer{number}@example.com", country.key: "阿联酋"}
        checks.submit(Lead(product="pump", label="fake" if number % 2 else None, fields=own))
    learner.drain()
    events = LabelEvent.objects.count()
    site_fields.delete(SiteField.objects.get(name="Mail"))
    assert current_fields() == (country,)
    assert Lead.objects.filter(fields__has_key=mail.key).count() == 10

    [again] = site_fields.add([("Mail", "email")])
    checks.submit(Lead(product="pump", fields={again.key: "new@example.org", country.key: "阿联酋"}))
    worker.catch_up()
    kept = [{country.key: "阿联酋"}] * 10 + [{again.key: "new@example.org", country.key: "阿联酋"}]
    stored = Check.objects.order_by("id")
    assert [check.lead.fields for check in stored] == kept
    assert [checks.result_of(check).facts.fields for check in stored] == kept
    assert "example.com" not in str([check.result for check in stored])
    assert not DeletedField.objects.exists() and LabelEvent.objects.count() == events


def test_usage_reads_only_the_newest_leads(db, monkeypatch):
    [field] = site_fields.add([("Country", "category")])
    owns = [{field.key: "AE"}, {}, {field.key: ""}, {field.key: "CN"}]
    Lead.objects.bulk_create(Lead(product="pump", label="real", fields=own) for own in owns)
    assert site_fields.usage(field).is_whole
    monkeypatch.setattr(site_fields, "LEADS_READ", 3)
    found = site_fields.usage(field)
    assert (found.leads, found.is_whole, sorted(found.values), found.labelled) == (3, False, ["", "CN"], 2)


def test_an_import_can_still_be_undone_after_one_of_its_fields_is_deleted(admin, tmp_path):
    leads = [lead | {"Shelf": "top"} for lead in samples.made_up(9)]
    run("import_leads", samples.write_csv(tmp_path / "leads.csv", leads), "--add-fields")
    edited = Lead.objects.earliest("id")
    Lead.objects.filter(pk=edited.pk).update(company="Another")
    site_fields.delete(SiteField.objects.get())
    admin.post(f"/files/{edited.imported_by_id}/undo/")
    assert list(Lead.objects.values_list("id", "fields")) == [(edited.pk, {})]
