"""What a scored file gives back, and the options for reading one."""

import csv
import io
from datetime import date, datetime, time

import openpyxl
import pytest
from django.core.management.base import CommandError

from classifier.models import Lead
from tests.conftest import run
from tests.files.made import as_csv, as_xlsx, saved_by_libreoffice

pytestmark = pytest.mark.django_db


@pytest.fixture
def file(tmp_path):
    def written(data, name="leads.csv"):
        (path := tmp_path / name).write_bytes(data)
        return path

    return written


def scored(*arguments):
    return list(csv.DictReader(io.StringIO(run("score_leads", *arguments)[0])))


def test_an_unreadable_optional_cell_is_left_out_with_a_note(trained, file):
    rows = [
        ["id", "product", "qty", "phone"],
        ["a", "pump", "", ""],
        ["1.2E+17", "pump", "5M", "138****8000"],
    ]
    plain, noted, ranged = scored(file(as_csv([*rows, ["c", "pump", "100-200", ""]])))
    assert noted["p_fake"] == plain["p_fake"] and noted["external_id"] == "1.2E+17"
    assert noted["reasons"].startswith(plain["reasons"])
    assert "without qty “5M”" in noted["reasons"] and "without phone" in noted["reasons"]
    assert ranged["verdict"] and "without" not in ranged["reasons"]


def test_a_csv_files_own_cells_stay_as_they_were_but_for_formulas(example, file):
    cells = ["-5", "-1,234.50", "+8613800138000", "'=kept", "01/02/2027", "007", "=1+1", "-2+3", "@SUM(A1)"]
    rows = scored(file(as_csv([["product", "mine"], *[["pump", cell] for cell in cells]])), "--keep-columns")
    assert [row["mine"] for row in rows] == [*cells[:6], "'=1+1", "'-2+3", "'@SUM(A1)"]


@pytest.mark.parametrize("is_resaved", [False, True])
def test_a_workbooks_own_cells_keep_their_types(example, file, tmp_path, is_resaved):
    moment = datetime.fromisoformat("2027-01-31 14:30")
    cells = [moment, date(2027, 1, 31), time(9, 5), -5.5, True, "-5", "@x"]
    path = file(as_xlsx(leads=[["product", "mine"], *[["pump", cell] for cell in cells]]), "leads.xlsx")
    if is_resaved:
        path = file(saved_by_libreoffice(path, "xlsx"), "resaved.xlsx")
    run("score_leads", path, "--keep-columns", "--output", out := tmp_path / "out.xlsx")
    cells[1] = moment.replace(hour=0, minute=0)
    assert [(cell.value, type(cell.value)) for cell in openpyxl.load_workbook(out).active["B"][1:]] == [
        (cell, type(cell)) for cell in cells
    ]


def test_a_workbooks_numbers_go_to_csv_as_they_were(example, file):
    path = file(as_xlsx(leads=[["product", "mine"], ["pump", -1.234], ["pump", 13800138000]]))
    assert [row["mine"] for row in scored(path, "--keep-columns")] == ["-1.234", "13800138000"]


def test_a_cell_too_long_for_a_sheet_is_never_cut(example, file, tmp_path):
    path = file(as_csv([["product", "mine"], ["pump", "x" * 40_000]]))
    with pytest.raises(CommandError, match="Row 2, column mine"):
        run("score_leads", path, "--keep-columns", "--output", out := tmp_path / "out.xlsx")
    assert not out.exists() and len(scored(path, "--keep-columns")[0]["mine"]) == 40_000


def test_empty_reasons_are_explained(example, file):
    path = file(b"product\npump\n")
    Lead.objects.update(in_lexicon=None)
    assert scored(path)[0]["reasons"].startswith("Too few labels")
    Lead.objects.all().delete()
    assert scored(path)[0]["reasons"].startswith("No score yet")


@pytest.mark.parametrize("command", ["score_leads", "import_leads", "import_lexicon"])
def test_every_command_that_reads_a_file_takes_the_same_answers(file, command):
    path = file("a#b\nx#y\nНасос#5\n".encode("cp1251"))
    column = "1=term" if command == "import_lexicon" else "1=product"
    answers = ["--encoding", "cp1251", "--separator", "#", "--header-row", 2, "--column", column]
    assert "1" in "".join(run(command, path, *answers)).splitlines()[0 if command != "score_leads" else -1]
    for wrong in (["--encoding", "hex"], ["--separator", "ab"], ["--header-row", "-1"]):
        with pytest.raises(CommandError, match=wrong[0]):
            run(command, path, *wrong)


def test_the_bad_rows_can_be_corrected_and_imported(file, tmp_path):
    rows = [
        ["id", "product", "qty", "label", "mine"],
        ["a", "pump", 5, "", ""],
        ["b", "=pipe", "5M", "no", -3],
    ]
    path = file(as_csv([*rows, ["c", "hose", 1, "", "one", "two"]], delimiter=";"))
    run("import_leads", path, "--skip-invalid", "--problems", bad := tmp_path / "bad.csv")
    first, second = csv.DictReader(io.StringIO(text := bad.read_text("utf-8-sig")))
    assert list(first.values())[:8] == ["b", "'=pipe", "5M", "no", "-3", "3", "qty; label", "5M; no"]
    assert second["mine"] == "one;two" and "more cells than the header" in second["Cause"]
    run("import_leads", file(text.replace("5M,no", "5 mln,fake").encode()), "--add-fields")
    assert list(Lead.objects.order_by("id").values_list("product", "quantity")) == [
        ("pump", 5),
        ("=pipe", 5e6),
        ("hose", 1),
    ]
    assert len(Lead.objects.get(external_id="b").fields) == 1
