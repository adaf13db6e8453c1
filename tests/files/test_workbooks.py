import io
from datetime import date

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import Font

from classifier.files import FileError
from tests.files.made import as_xls, as_xlsx, saved, saved_by_libreoffice

MERGED = [["company", "product", "qty", "label"], ["Example Ltd", "pump", "=2*3", "fake"], [None, "hose", 7]]
MERGED += [[None, "valve", 8]]


def test_a_cell_merged_down_belongs_to_each_of_its_rows(read):
    rows = [row[:2] + row[3:] for row in MERGED]
    assert read(as_xlsx(leads=rows, merged=["A2:A3", "C2:C4"])).values("company", "label") == [
        ("Example Ltd", "fake"),
        ("Example Ltd", "fake"),
        ("", "fake"),
    ]


def test_a_formula_without_its_result_is_reported(read):
    found = read(as_xlsx(leads=[["product", "qty"], ["pump", "=2*3"], ["pipe", 4], ['="a"&"b"']]))
    assert [(problem.row, problem.value) for problem in found.problems] == [(2, "=2*3"), (4, '="a"&"b"')]
    assert "without its result" in found.problems[0].cause and found.values("quantity") == [4]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_a_workbook_that_libreoffice_has_saved(read, tmp_path, kind):
    rows = [
        ["Leads"],
        [*MERGED[0], "date"],
        [*MERGED[1], date(2027, 1, 31)],
        MERGED[2],
        [None, "valve", '=""'],
    ]
    rows += [["Total", None, "=SUM(C3:C4)"]]
    (path := tmp_path / "leads.xlsx").write_bytes(as_xlsx(leads=rows, merged=["A1:E1", "A3:A4"]))
    found = read(saved_by_libreoffice(path, kind))
    assert found.values("company", "quantity") == [("Example Ltd", 6), ("Example Ltd", 7), ("", None)]
    assert (found.left_out, found.leads[0]["posted_at"].isoformat()) == ([1, 6], "2027-01-30T16:00:00+00:00")


def workbook_of_one_lead():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["A2"] = "product", "pump"
    return workbook


def test_cells_that_are_only_styled_do_not_count(read):
    workbook = workbook_of_one_lead()
    workbook.active["XFD1048576"].font = Font(bold=True)
    assert read(saved(workbook)).values("product") == ["pump"]


def test_sheets_of_one_far_cell_are_read(read):
    workbook = workbook_of_one_lead()
    for _number in range(3):
        workbook.create_sheet()["Z1048576"] = "x"
    assert read(saved(workbook)).values("product") == ["pump"]


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1000000"])
def test_a_sheet_that_spans_too_much_is_refused_unless_another_is_chosen(read, cell):
    workbook = workbook_of_one_lead()
    far = workbook.create_sheet()
    far["A1"] = far[cell] = "x"
    with pytest.raises(FileError, match="spans too many cells"):
        read(saved(workbook))
    assert read(saved(workbook), sheet="Sheet").values("product") == ["pump"]


@pytest.mark.parametrize("rows", [2000, 20_000])
def test_a_small_workbook_that_repeats_a_long_text_is_refused(read, rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        workbook.add_worksheet().write_column(0, 0, ["details", *["x" * 32_000] * rows])
    with pytest.raises(FileError, match="repeats too much text"):
        read(file.getvalue())


def test_a_long_text_that_is_merged_down_counts_for_each_row(read):
    rows = [["product", "details"], ["pump", "x" * 32_000], *[["pump"]] * 2000]
    with pytest.raises(FileError, match="repeats too much text"):
        read(as_xlsx(merged=["B2:B2002"], leads=rows))


@pytest.mark.parametrize(
    "data", [as_xlsx(leads=MERGED), as_xls([["product"], ["pump"]])], ids=["xlsx", "xls"]
)
def test_a_workbook_cut_short_is_damaged(read, data):
    with pytest.raises(FileError, match="damaged"):
        read(data[:1200])
