import csv
import io

import pytest
from django.core.management.base import CommandError

from classifier.files import new_fields
from classifier.models import Lead, SiteField
from tests.conftest import run

pytestmark = pytest.mark.django_db
LEADS = "id,product,Country,Account age,Mail,label\na,pump,AE,3,a@example.com,real\nb,pipe,,-0.5,,fake\n"


@pytest.fixture
def path(tmp_path):
    (made := tmp_path / "leads.csv").write_text(LEADS)
    return made


def types():
    return dict(SiteField.objects.values_list("name", "type"))


def stored():
    names = {str(key): name for key, name in SiteField.objects.values_list("id", "name")}
    return [{names[key]: text for key, text in lead.fields.items()} for lead in Lead.objects.order_by("id")]


def test_no_column_is_stored_unasked(path):
    run("import_leads", path)
    assert (types(), stored()) == ({}, [{}, {}])


def test_add_fields_says_what_it_chose(path):
    said = "".join(run("import_leads", path, "--add-fields", "--column", "Mail=ignore"))
    assert "Country (Category), Account age (Number)." in said
    assert stored() == [{"Country": "AE", "Account age": "3"}, {"Country": "", "Account age": "-0.5"}]


def test_a_column_of_reasons_is_a_field_like_the_others_of_a_table_without_text(path):
    path.write_text("id,Country,Refund reason,label\na,AE,,real\nb,CN,no answer,fake\n")
    run("import_leads", path, "--add-fields")
    assert stored()[1] == {"Country": "CN", "Refund reason": "no answer"}


def test_a_named_type_beats_the_guess_and_later_files_need_no_option(path):
    run("import_leads", path, "--field", "account age=category")
    path.write_text("product,ACCOUNT AGE,Country\nhose,old,CN\n")
    run("import_leads", path)
    assert (types(), stored()[-1]) == ({"Account age": "category"}, {"Account age": "old"})
    with pytest.raises(CommandError, match="another type"):
        run("import_leads", path, "--field", "Account age=number")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--field", "Country=number"], "Bad rows: 1"),
        (["--field", "Town=category"], "no column “Town”"),
        (["--field", "product=category"], "already stands for"),
        (["--field", "Country=colour"], "the types are"),
    ],
)
def test_a_refused_import_creates_nothing(path, options, cause):
    with pytest.raises(CommandError, match=cause):
        run("import_leads", path, "--add-fields", *options)
    assert not types() and not Lead.objects.exists()


def test_too_many_fields_are_refused(path, monkeypatch):
    monkeypatch.setattr(new_fields, "MAX_SITE_FIELDS", 2)
    with pytest.raises(CommandError, match="3 site fields"):
        run("import_leads", path, "--add-fields")


def test_an_exports_own_columns_make_no_fields(path, tmp_path):
    run("import_leads", path)
    run("export_leads", out := tmp_path / "out.csv")
    assert "not used" not in run("import_leads", out, "--add-fields")[1]
    assert not types()


def test_scoring_reads_site_fields_and_notes_a_value_that_does_not_fit(path):
    run("import_leads", path, "--add-fields")
    path.write_text("product,Account age,Town\npump,old,Dubai\n")
    out, err = run("score_leads", path)
    [row] = csv.DictReader(io.StringIO(out))
    assert "not used: Town" in err and row["verdict"] and "without Account age “old”" in row["reasons"]
