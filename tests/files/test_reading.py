"""A file as people really save it gives the same leads as a clean one, or a message."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
import xlwt

from classifier.fields import PUBLIC_FIELDS
from classifier.files import FileError, layout, limits, word_lists
from classifier.files.reading import Reader
from classifier.files.validation import Validated

HEADER = ["external_id", "product", "details", "quantity", "phone", "posted_at", "is_member", "label"]
ROWS = [
    ["00123", "NA", 'two lines,\n"quoted"; here', "1200", "13800138000", "2027-01-31", "yes", "real"],
    ["a-2", "不锈钢管", "需要先寄样品，月底前交货", "2.5", "+44 20 7946 0000", "2027-02-01", "no", "fake"],
    ["a-3", "null", "", "", "", "", "", ""],
]


@pytest.fixture
def read(tmp_path):
    def leads_and_problems(data, **options):
        (path := tmp_path / "file").write_bytes(data)
        chosen = layout.Options(**options)
        with Validated(Reader(layout.find_table(path, chosen), chosen), int, False, True) as validated:
            chunks = list(validated.good_chunks())
            leads = [
                dict(zip(PUBLIC_FIELDS, row))
                for c in chunks
                for row in zip(*map(c.columns.get, PUBLIC_FIELDS))
            ]
            return leads, list(validated.problems())

    return leads_and_problems


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def as_xls(rows):
    sheet = (workbook := xlwt.Workbook()).add_sheet("leads")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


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


def read_terms(path, name, **answers):
    options = layout.Options(**answers)
    return word_lists.terms_in(
        word_lists.chosen(word_lists.open_tables(path, name, options), options), options
    ).terms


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


def far_off_cell():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1000000"] = "product", "x"
    workbook.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "No column was recognised"),
        (b"title,subject\na,b\n", "could each be product"),
        (b'product\npump\n"unclosed\npipe\n', "line 3"),
        (b"PK\x03\x04 not a workbook", "damaged"),
        (as_xlsx(january=CLEAN, february=CLEAN), "january, february"),
        (far_off_cell(), "spans too many cells"),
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


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("terms.txt", "不锈钢管\r\n\r\nbolts, hex\r\n".encode("gbk")),
        ("terms.csv", as_csv([["id", "Term"], [1, "不锈钢管"], [2, "bolts, hex"]], delimiter=";")),
        ("terms.xlsx", as_xlsx(terms=[["不锈钢管"], ["bolts, hex"]])),
    ],
    ids=["txt", "csv", "xlsx"],
)
def test_a_lexicon_file(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_terms(tmp_path / name, name) == ["不锈钢管", "bolts, hex"]
    (tmp_path / name).write_bytes(b"")
    with pytest.raises(FileError, match="empty"):
        read_terms(tmp_path / name, name)
