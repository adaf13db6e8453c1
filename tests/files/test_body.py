"""Totals, signatures and repeated headers are left out and counted, and nothing else is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.files import FileError, reading
from tests.files.made import as_csv

HEADER, LEAD = ["product", "qty", "label"], ["pump", 5, "real"]


@pytest.mark.parametrize(
    "footer",
    [
        [["合计", 5, ""], [], ["制表人：张三", "", ""]],
        [["Total", "1,200 pcs"], ["Thank you"]],
        [["", "总计：", 5], ["审核人", "李四"]],
        [["共 1 条"]],
        [[], ["注：数据截至一月底"]],
        [["Prepared by: Sales", "", "Date: 2027-01-31"]],
        [[], ["(1 row affected)"]],
        [["本页合计", 5]],
        [["总计（1条）", 5], ["平均", 5]],
        [["Total leads: 1"]],
        [["Total (1 item)", 5], [], ["Prepared by", "Li"]],
        [["备注：仅供内部使用"]],
        [["部门经理：", "", "日期："]],
        [["*** End of report ***"]],
        [["共计1条记录，导出时间 2027-01-01"]],
    ],
    ids=lambda rows: str(rows[-1][0]),
)
def test_a_footer_makes_no_lead(read, footer):
    found = read(as_csv([HEADER, LEAD, *footer]))
    assert (found.values("product"), found.problems) == (["pump"], [])
    assert found.left_out == [number for number, row in enumerate(footer, 3) if row]


@pytest.mark.parametrize(
    "rows",
    [
        [[], ["valve"]],
        [["Total", 5, "fake"]],
        [["Total", 5, ""], LEAD],
        [["Note: urgent", 5]],
        [["小计算器", 5]],
        [["温度计", 5]],
        [["Signature", 5, "real"]],
        [["Total station", 5]],
        [["Aceite Total", 5, "real"]],
        [["pump", 5], ["Aceite Total", 5]],
        [["Approved by FDA gloves", 5, "real"]],
    ],
)
def test_a_lead_that_only_resembles_a_footer_stays(read, rows):
    assert read(as_csv([HEADER, LEAD, *rows])).left_out == []


@pytest.mark.parametrize("heading", ["1月小计", "华东 汇总", "East Total", "Subtotal (east):", "小計"])
def test_a_subtotal_makes_no_lead(read, heading):
    found = read(as_csv([HEADER, LEAD, [heading, 5], ["valve"]]))
    assert (found.values("product"), found.left_out) == (["pump", "valve"], [3])


def test_a_second_table_with_other_columns_is_not_read_under_the_first_header(read):
    with pytest.raises(FileError, match="Row 4 starts another table"):
        read("product,company\npump,Acme\n\ncompany,product\nBolt Ltd,pipe\n")
    assert read("product,company\nproduct,Acme\n").values("company") == ["Acme"]


def test_the_user_can_keep_the_footer(read):
    assert read(as_csv([HEADER, LEAD, ["Total", 5]]), keep_footer=True).values("product") == ["pump", "Total"]


@given(
    st.lists(
        st.sampled_from([LEAD, LEAD, [], ["", " "], HEADER, ["小计", 5], ["pipe", "5M"], ["制表人：王"]])
    )
)
def test_every_row_is_accounted_for(read, monkeypatch, rows):
    monkeypatch.setattr(reading, "CHUNK_ROWS", 3)
    found = read(as_csv([["January"], HEADER, *rows]))
    filled = sum(bool("".join(map(str, row)).strip()) for row in rows)
    assert len(found.leads) + len(found.problems) + len(found.left_out) == filled + 1
    assert found.values("product").count("pump") == rows.count(LEAD)
    assert not {"小计", "product"} & set(found.values("product"))
