"""Finding the sheet, the separator, the header and the columns."""

import pytest

from classifier.files import FileError
from tests.files.made import as_csv, as_xlsx

OWN = [
    ["货品", "买家类型", "来源", "等级"],
    ["水泵", "企业", "电话", "会员"],
    ["阀门", "企业", "电话", "非会员"],
]
BY_NUMBER = {"columns": {"1": "product"}}


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("title", [[], [["一月线索"], ["导出日期", "2027-01-31"]]])
def test_values_that_are_also_names_of_fields_make_no_header(read, title, mark):
    found = read(as_csv(title + OWN, delimiter=mark), **BY_NUMBER)
    assert (found.values("product"), len(found.left_out)) == (["水泵", "阀门"], len(title))


def test_the_separator_is_the_one_that_cuts_rows_evenly(read):
    data = "wanted\tsaid\npump\tred, big, cheap, soon\npipe\tlong, thin\n"
    assert read(data, columns={"2": "details"}).values("details")[1] == "long, thin"


def test_each_guess_can_be_overruled(read):
    data = "product#qty\npump#5\nwanted#amount\npipe#6\n"
    assert read(data, separator="#").values("product") == ["pump", "wanted", "pipe"]
    assert read(data, separator="#", header_row=3, **BY_NUMBER).values("product") == ["pipe"]
    assert len(read(data, separator="#", header_row=0, **BY_NUMBER).leads) == 4
    with pytest.raises(FileError, match="Row 9 is empty"):
        read(data, header_row=9)


@pytest.mark.parametrize("column", ["3", "C"])
def test_column_3_is_column_c_though_the_table_starts_at_b(read, column):
    data = as_xlsx(leads=[[], [None, "who", "what", "where"], [None, "Li", "pump", "Ningbo"]])
    assert read(data, columns={column: "product"}).values("product") == ["pump"]


TWO_ROWS = [["编号", "采购", None, "标签"], [None, "产品", "数量", None], ["a", "水泵", 5, "虚假"]]


@pytest.mark.parametrize(
    "data",
    [
        as_xlsx(leads=TWO_ROWS, merged=["A1:A2", "B1:C1", "D1:D2"]),
        as_csv(TWO_ROWS),
        as_csv([["id", "buying", "", "label"], ["", "product", "", ""], ["a", "水泵", "", "fake"]]),
        as_csv([["编号", "产品", "标签"], ["ID", "Product", "Label"], ["a", "水泵", "虚假"]]),
        as_csv([["编号", "货品", "结果"], ["ID", "Product", "Label"], ["a", "水泵", "虚假"]]),
    ],
    ids=["merged", "csv", "upper row has more", "two languages", "only the second is known"],
)
def test_a_header_of_two_rows(read, data):
    found = read(data)
    assert (found.values("external_id", "product", "label"), len(found.left_out)) == (
        [("a", "水泵", "fake")],
        1,
    )


def test_a_header_cell_in_two_languages(read):
    assert read('"产品名称\nProduct",Qty/数量\n水泵,5\n').values("product", "quantity") == [("水泵", 5)]


@pytest.mark.parametrize("write", [as_csv, lambda rows: as_xlsx(leads=rows)])
def test_a_table_far_down_the_sheet(read, write):
    assert read(write([[]] * 500 + [["product"], ["pump"]])).values("product") == ["pump"]


def test_a_summary_sheet_never_hides_the_sheet_of_leads(read):
    data = as_xlsx(totals=[["日期", "数量"], ["2027-01-31", 2]], leads=OWN)
    with pytest.raises(FileError, match="leads, totals"):
        read(data)
    assert read(data, columns={"货品": "product"}).reader.table.other_sheets == ("totals",)
    assert read(data, sheet="leads", **BY_NUMBER).values("product") == ["水泵", "阀门"]
    with pytest.raises(FileError, match="It has: Sheet, totals, leads"):
        read(data, sheet="Leads 2")


@pytest.mark.parametrize(
    "start", ["<html>\n<body>", "\ufeff <!DOCTYPE html>", '<?xml version="1.0"?>', "<!-- a -->", "<div>", ""]
)
def test_a_web_page_is_not_read_as_text(read, start):
    with pytest.raises(FileError, match="web page"):
        read(f"{start}<table><tr><td>product</td></tr></table>", **BY_NUMBER)


@pytest.mark.parametrize("mark", ",\t")
@pytest.mark.parametrize(
    "rows",
    [
        'pump|"soon|5\nvalve|brass|6\npipe|bore 4"|7\n',
        'pump|"soon|5\nvalve\n\npipe|bore 4"|7\n',
        'pump|"soon, please|5\nvalve|brass|6\npipe|bore 4"|7\n',
        'pump|"soon|5\nvalve|brass|6\npipe 4"|steel|7\n',
    ],
)
def test_two_stray_quotation_marks_swallow_no_rows(read, mark, rows):
    with pytest.raises(FileError, match="line 2 has a stray"):
        read(f"product|details|qty\n{rows}".replace("|", mark))


def test_prose_of_several_lines_is_no_stray_quotation(read):
    assert len(read('product,details,qty\npump,"hello, sir\nplease, quote",5\n').leads) == 1


def test_labels_alone(read):
    found = read("编号,标签,退款原因,日期\na,fake,no such number,2027-01-31\n")
    assert found.reader.labels_only and found.values("label", "reason") == [("fake", "no such number")]
    assert (found.reader.unused, found.values("posted_at")) == (["日期"], [None])
    assert read("id,product,label,reason\na,pump,fake,x\n").reader.unused == ["reason"]
