import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from django.core.management.base import CommandError
from sklearn.naive_bayes import CategoricalNB

from classifier.fields import PUBLIC_FIELDS
from classifier.files import reading
from classifier.learning import examples, learner, live
from classifier.models import LabelEvent, Lead, LexiconTerm
from classifier.services.transfer import importing
from tests import samples
from tests.conftest import flag_counts, label_counts, run
from tests.rules import add_rule

pytestmark = pytest.mark.django_db
AWKWARD = [
    "=2+3",
    "'=quoted",
    "@SUM(A1)",
    "-5",
    "<r>rich</r>",
    "_x000D_",
    "a\x01b\x1b[0m",
    "one\r\ntwo",
    "007",
    "NA",
    "#N/A",
]


@pytest.fixture
def file(tmp_path):
    def written(text):
        (path := tmp_path / "leads.csv").write_text(text, encoding="utf-8")
        return path

    return written


def scored(*arguments):
    return list(csv.DictReader(io.StringIO(run("score_leads", *arguments)[0])))


@pytest.mark.parametrize("name", ["worked_example.csv", "history_gbk.csv", "history_semicolon.csv"])
def test_the_shared_cases_give_the_example(example, name):
    expected = flag_counts()
    examples.remove_examples()
    run("import_leads", samples.shared(f"cases/{name}"))
    assert flag_counts() == expected


def test_job_ads_score_as_categorical_nb_scores_them():
    path = samples.shared("data/job_ads_flags.csv")
    assert "not used: fold" in run("import_leads", path)[1]
    table = pd.read_csv(path)
    flags = table[list(samples.ALL_NO)] == "yes"
    expected = CategoricalNB(min_categories=2).fit(flags, table.label).predict_proba(flags)[:, 0]
    rows = scored(path)
    assert [row["external_id"] for row in rows] == table.external_id.tolist()
    np.testing.assert_allclose([float(row["p_fake_flags"]) for row in rows], expected, rtol=0, atol=1e-12)


def test_an_import_leaves_the_model_wholly_up_to_date(tmp_path):
    run("import_leads", samples.write_csv(tmp_path / "a.csv", samples.made_up(200)))
    assert live.status(0).model.weights and not live.status(0).stale
    assert LabelEvent.objects.filter(action__source="import").count() == 200


def test_bad_rows_store_nothing_unless_skipped(file, tmp_path):
    path = file("product,label\npump,real\npipe,maybe\n")
    with pytest.raises(CommandError, match="Nothing was stored"):
        run("import_leads", path, "--problems", tmp_path / "bad.csv")
    assert not Lead.objects.exists() and "3,label,maybe" in (tmp_path / "bad.csv").read_text()
    assert "Row 3, column label, “maybe”" in run("import_leads", path, "--skip-invalid")[1]
    assert Lead.objects.get().product == "pump"


def test_a_label_given_in_the_app_is_overwritten_only_on_request(file):
    path = file("id,product,label\n1,pump,real\n2,pipe,real\n")
    run("import_leads", path)
    Lead.objects.filter(external_id="2").update(label="fake")
    assert "Row 3 differs from stored lead 2 in: label" in run("import_leads", path)[1]
    assert label_counts() == [1, 1]
    run("import_leads", path, "--update")
    assert label_counts() == [2, 0] and Lead.objects.count() == 2


def test_equal_flags_are_two_leads_and_the_same_file_adds_none(file):
    run("import_leads", file("is_member,label\nyes,real\nyes,real\n"))
    assert "added: 0" in run("import_leads", file("Member;Label\n是;真实\nTRUE;Real\n"))[0]
    assert "added: 1" in run("import_leads", file("is_member,label\nyes,real\n"))[0]
    assert label_counts() == [3, 0]


@pytest.mark.parametrize(("answer", "count"), [("skip", 3), ("keep", 4)])
def test_a_partial_overlap_is_the_users_to_decide(file, answer, count):
    run("import_leads", file("product\npump\npipe\n"))
    path = file("product\npipe\nvalve\n")
    with pytest.raises(CommandError, match=r"rows 2\)"):
        run("import_leads", path)
    run("import_leads", path, "--overlap", answer)
    assert Lead.objects.count() == count


def test_an_import_that_was_cut_off_resumes(file, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK_ROWS", 10)
    path, store = (
        file("product,label\n" + "".join(f"pump {n},real\n" for n in range(35))),
        importing._Importer.store,
    )

    def dying(self, chunk, position, *more):
        if position > 20:
            raise KeyboardInterrupt
        store(self, chunk, position, *more)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing._Importer, "store", dying)
        run("import_leads", path)
    assert Lead.objects.count() == 20
    assert "added: 35" in run("import_leads", path)[0]
    assert sorted(Lead.objects.values_list("product", flat=True)) == sorted(f"pump {n}" for n in range(35))


def test_score_leads_stores_nothing_and_names_reasons_and_lists(example, file):
    add_rule(("phrase", "pump"), reason="spam wave")
    first, second = scored(
        file("id,product,in_lexicon,phone_verified,has_details,is_member\nb,,no,no,no,no\na,pump,y,y,y,y\n")
    )
    assert (first["external_id"], first["verdict"], first["provisional"]) == ("b", "review", "yes")
    assert float(first["p_fake"]) == pytest.approx(105 / 113, abs=1e-12)
    assert first["reasons"].startswith("Has details: no → fake")
    assert (second["verdict"], second["list_hits"]) == ("fake", "Block list: pump (spam wave)")
    assert Lead.objects.count() == 12


def test_without_a_model_scores_are_empty(file):
    [row] = scored(file("product\npump\n"))
    assert (row["verdict"], row["p_fake"], row["p_fake_flags"]) == ("review", "", "")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_is_inert_and_imports_unchanged(tmp_path, name):
    Lead.objects.bulk_create(Lead(**lead) for lead in samples.made_up(5))
    Lead.objects.bulk_create(
        Lead(product=text, details=text, company=text, phone="+8613800138000") for text in AWKWARD
    )
    Lead.objects.create(product="不锈钢管", quantity=1.234, external_id="00123", has_details_given=True)
    fields = [*PUBLIC_FIELDS, "in_lexicon_given", "has_details_given"]

    def stored():
        return [
            lead | {"details": lead["details"] or ""} for lead in Lead.objects.order_by("id").values(*fields)
        ]

    before = stored()
    run("export_leads", path := tmp_path / name)
    if name == "out.csv":
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        cells = [cell for row in csv.reader(path.open(encoding="utf-8-sig", newline="")) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    else:
        assert not any(cell.data_type == "f" for row in openpyxl.load_workbook(path).active for cell in row)
    assert run("import_leads", path)[0].strip() == "Leads added: 0. Already stored: 17."
    Lead.objects.all().delete()
    run("import_leads", path)
    assert stored() == before and learner.differences() == []


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv", "terms.xlsx"])
def test_the_lexicon_goes_out_and_in(tmp_path, name):
    terms = {"不锈钢管", "bolts, hex", "=pump", "product"}
    LexiconTerm.objects.bulk_create(LexiconTerm(term=term) for term in terms)
    run("export_lexicon", tmp_path / name)
    LexiconTerm.objects.exclude(term="product").delete()
    assert run("import_lexicon", tmp_path / name)[0].strip() == "Terms added: 3. Already stored: 1."
    assert set(LexiconTerm.objects.values_list("term", flat=True)) == terms


def test_a_lexicon_import_reaches_the_open_leads(file):
    lead = Lead.objects.create(product="water pump")
    run("import_lexicon", file("pump\n"))
    lead.refresh_from_db()
    assert lead.in_lexicon is True and not lead.needs_scoring


def test_evaluate(trained):
    figures = json.loads(run("evaluate", "--json")[0])
    assert figures["labels"] == [160, 80] and len(figures["combinations"]) == 16
    assert sum(row["observed"]["size"] for row in figures["combinations"] if row["observed"]) == 240
    assert figures["backtest"]["learned"] + figures["backtest"]["scored"] == 240
    assert figures["quality"]["log_loss"] < figures["quality"]["log_loss_flags"]
    assert f"{figures['quality']['log_loss']:.4f}" in run("evaluate")[0]


def test_evaluate_is_held_out():
    """Labels that nothing predicts must look unpredictable, though each text is unique."""
    leads = samples.made_up(300)
    Lead.objects.bulk_create(
        Lead(**lead | {"label": ("real", "fake")[n % 2]}) for n, lead in enumerate(leads)
    )
    assert json.loads(run("evaluate", "--json")[0])["quality"]["log_loss"] > 0.67


@pytest.mark.parametrize("command", ["import_leads", "score_leads", "import_lexicon", "restore"])
def test_a_missing_file_gets_one_line(command, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        run(command, tmp_path / "missing.csv")
