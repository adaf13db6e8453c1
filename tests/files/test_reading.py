"""A file as people really save it gives the same leads as a clean one, or a message."""

import csv
from datetime import datetime

import pytest

from classifier.files import FileError, limits
from tests.files.made import as_csv, as_xls, as_xlsx

HEADER = ["external_id", "product", "details", "quantity", "phone", "posted_at", "is_member", "label"]
ROWS = [
    ["00123", "NA", 'two lines,\n"quoted"; here', "1200", "13800138000", "2027-01-31", "yes", "real"],
    ["a-2", "不锈钢管", "需要先寄样品，月底前交货", "2.5", "+44 20 7946 0000", "2027-02-01", "no", "fake"],
    ["a-3", "null", "", "", "", "", "", ""],
]


@pytest.fixture
def read(read):
    def leads_and_problems(data, **answers):
        found = read(data, **answers)
        return found.leads, found.problems

    return leads_and_problems


def with_cells(*changes):
    rows = [list(row) for row in ROWS]
    for number, name, cell in changes:
        rows[number][HEADER.index(name)] = cell
    return [HEADER, *rows]


CLEAN = [HEADER, *ROWS]
TITLED = [["Leads, January"], [], HEADER, ROWS[0], [""] * 8, *ROWS[1:], []]
TYPED = with_cells(
    (0, "phone", 13800138000), (0, "quantity", 1200), (1, "quantity", 2.5), (0, "is_member", True)
)
RESAVED = {
    **{name: as_csv(CLEAN, name) for name in ("utf-8-sig", "utf-16", "gbk")},
    **{repr(mark): as_csv(CLEAN, delimiter=mark) for mark in ";\t|"},
    "all quoted, LF": as_csv(CLEAN, quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "title and empty rows": as_csv(TITLED),
    "total row": as_csv([*CLEAN, ["合计", "", "", "1202.5"]]),
    "Chinese headers": as_csv(
        [["线索编号", "产品名称", "采购详情", "采购数量", "联系电话", "发布时间", "是否会员", "标签"], *ROWS]
    ),
    "marketplace headers": as_csv(
        [
            ["RFQ ID", " Subject", "MESSAGE", "Quantity Required", "Mobile", "Date", "Is Member", "Label "],
            *ROWS,
        ]
    ),
    "spellings": as_csv(
        with_cells(
            (0, "is_member", "是"), (1, "is_member", " FALSE"), (0, "label", "真实"), (1, "label", "Fake")
        )
    ),
    "day first": as_csv(with_cells((0, "posted_at", "31/01/2027"), (1, "posted_at", "01/02/2027"))),
    "month first": as_csv(with_cells((0, "posted_at", "1/31/2027"), (1, "posted_at", "2/1/2027"))),
    "decimal comma": as_csv(with_cells((0, "quantity", "1.200"), (1, "quantity", "2,5")), delimiter=";"),
    "xlsx": as_xlsx(leads=TITLED),
    "xlsx typed": as_xlsx(notes=[["Read me"]], leads=TYPED),
    "xlsx dates": as_xlsx(leads=with_cells((0, "posted_at", datetime.fromisoformat("2027-01-31")))),
    "xls typed": as_xls(TYPED),
}


def test_a_clean_file(read):
    leads, problems = read(as_csv(CLEAN))
    assert [[lead[name] for name in HEADER if name != "posted_at"] for lead in leads] == [
        ["00123", "NA", ROWS[0][2], 1200, "13800138000", True, "real"],
        ["a-2", "不锈钢管", ROWS[1][2], 2.5, "+44 20 7946 0000", False, "fake"],
        ["a-3", "null", "", None, "", None, None],
    ]
    assert (leads[0]["posted_at"].isoformat(), problems) == ("2027-01-30T16:00:00+00:00", [])


@pytest.mark.parametrize("name", RESAVED)
def test_a_resaved_file_reads_the_same(read, name):
    assert read(RESAVED[name]) == read(as_csv(CLEAN))


@pytest.mark.parametrize(
    ("name", "cell", "cause"),
    [
        ("phone", "1.38E+10", "digits are lost"),
        ("phone", "138••••••00", "masked"),
        ("phone", "138****8000", "masked"),
        ("details", "call 138 •••• ••00", "masked"),
        ("label", "maybe", "Accepted values: real, fake"),
        ("label", "1", "real or fake?"),
        ("is_member", "perhaps", "Accepted values: yes, no"),
        ("product", "a\0b", "NUL"),
        ("product", "x" * 1001, "limit of 1000"),
        ("external_id", "00123", "earlier row has this id"),
    ],
    ids=lambda value: value[:20].replace("\0", ""),
)
def test_a_bad_cell_is_named_by_row_column_and_cause(read, name, cell, cause):
    leads, [problem] = read(as_csv(with_cells((1, name, cell))))
    assert (len(leads), problem.row, problem.column) == (2, 3, name)
    assert cause in problem.cause


def test_options_settle_what_is_ambiguous(read):
    data = b"what,date,qty,label\npump,01/02/2027,1.200,1\npipe,03/04/2027,2.500,0\n"
    assert len(read(data, columns={"what": "product"})[1]) == 6
    answers = {"labels": {"1": "fake", "0": "real"}, "date_order": "dmy", "decimal_mark": "comma"}
    [lead, _], problems = read(data, columns={"what": "product"}, **answers)
    assert (lead["label"], lead["quantity"], f"{lead['posted_at']:%F}", problems) == (
        "fake",
        1200,
        "2027-01-31",
        [],
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "No column was recognised"),
        (b"title,subject\na,b\n", "could each be product"),
        (b'product\npump\n"unclosed\npipe\n', "line 3"),
        (b"PK\x03\x04 not a workbook", "damaged"),
        (as_xlsx(january=CLEAN, february=CLEAN), "january, february"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_gets_its_cause(read, data, cause):
    with pytest.raises(FileError, match=cause):
        read(data)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(FileError, match="limit"):
        read(RESAVED["xlsx"])


def test_a_line_without_end_is_refused(read):
    with pytest.raises(FileError, match="line of the file is longer"):
        read(b"product\npump" + b"," * limits.MAX_LINE_CHARACTERS)


def test_a_databases_nulls_are_blank(read):
    leads, problems = read(
        b"product,details,phone,company,qty,date,member,label\npump" + b",NULL" * 7 + b"\npump" + b",\\N" * 7
    )
    assert (leads, problems) == read(b"product,details\npump,\npump,\n")


def test_an_export_holds_what_was_typed(read):
    [lead], _problems = read(b"product,phone,leadcheck_ref\nNULL,138****8000,ab-1\n")
    assert (lead["product"], lead["phone"]) == ("NULL", "138****8000")


def test_a_quantity_that_is_not_one_number_costs_no_row(read):
    leads, _problems = read(b"product,qty\npump,100-200\npipe,3 mln\n")
    assert [(lead["quantity"], lead["quantity_text"]) for lead in leads] == [(None, "100-200"), (3e6, "")]
