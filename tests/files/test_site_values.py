"""Site fields in files: their values, and the types that a column's values show."""

import pytest

from classifier.fields import site_field
from classifier.files import CellError, layout, reading, site_values
from classifier.files.body import Body
from classifier.files.options import Options
from classifier.files.survey import survey
from tests.files.made import as_csv


def with_column(cells, name="Extra", **dialect):
    return as_csv([["product", name], *[["pump", cell] for cell in cells]], **dialect)


@pytest.mark.parametrize(
    ("kind", "spellings"),
    [
        ("yes_no", {"是": "yes", "FALSE": "no", "1": "yes", "无": "no", "unknown": "", "": ""}),
        ("number", {"-1.80": "-1.8", "1,200": "1200", "$5": "5", "1e3": "1000", "-0": "0", "NULL": ""}),
        ("number", {"1.313": "1.313", "92.893": "92.893", "'-2": "-2", "(3.5)": "-3.5", "4-": "-4"}),
        ("number", {"1.313": "1313", "2,5": "2.5"}),
        ("ip", {" 203.0.113.7": "203.0.113.7", "2001:DB8:0::1": "2001:db8::1", "-": ""}),
        ("email", {"Buyer@Example.com ": "Buyer@Example.com", "none": "none"}),
        ("category", {"NA": "NA", "\\N": "", "'=x": "=x"}),
        ("id", {"00123": "00123", '="007"': "007"}),
    ],
)
@pytest.mark.parametrize("chunk_rows", [1, 2000])
def test_a_column_is_read_into_the_field_of_its_name(read, monkeypatch, kind, spellings, chunk_rows):
    monkeypatch.setattr(reading, "CHUNK_ROWS", chunk_rows)
    fields = [site_field("7", "extra", kind), site_field("8", "Not in the file", kind)]
    found = read(with_column(spellings), site_fields=fields)
    assert found.values("fields") == [{"7": text} for text in spellings.values()]


@pytest.mark.parametrize(
    ("kind", "value"), [("yes_no", "maybe"), ("number", "abc"), ("ip", "1.2.3"), ("id", "x" * 301)]
)
def test_a_value_that_does_not_fit_is_refused_in_files_and_forms(read, kind, value):
    field = site_field("7", "Extra", kind)
    assert [problem.column for problem in read(with_column([value]), site_fields=[field]).problems] == [
        "Extra"
    ]
    with pytest.raises(CellError):
        site_values.typed(field, value)


def test_an_exact_name_beats_a_like_one(read):
    fields = [site_field("1", "Age (days)", "number"), site_field("2", "Age (years)", "number")]
    found = read("product,age (years),Age (days)\npump,1,365\n", site_fields=fields)
    assert found.values("fields") == [{"1": "365", "2": "1"}]
    assert read("product,Age (years)\npump,1\n", site_fields=fields[:1]).values("fields") == [{}]
    assert read("product,Age\npump,1\n", site_fields=fields[:1]).values("fields") == [{"1": "1"}]
    assert read("product,Age\npump,1\n", site_fields=fields).values("fields") == [{}]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("Private", ["yes", "否", "", "unknown"], "yes_no"),
        ("Calls", ["0", "1"] * 1500 + ["2"], "number"),
        ("Index", ["-1.8", "92.893", "n/a"], "number"),
        ("Paid", ["10", "25"], "number"),
        ("Size", ["1", "2", "XL"], "category"),
        ("Country", ["AE", "CN", "NA"] * 20, "category"),
        ("Postcode", ["01234", "20095"] * 20, "category"),
        ("buyerId", ["17", "18"], "id"),
        ("买家编号", ["17", "18"], "id"),
        ("Browser", [f"f{n:x}a" for n in range(40)], "id"),
        ("Joined", [f"2026-01-{day:02}" for day in range(1, 30)], "category"),
        ("Mail", ["a@example.com", "b@example.org", "asdf"], "email"),
        ("From", ["203.0.113.7", "2001:db8::1", ""], "ip"),
        ("Blank", ["", ""], ""),
        ("Essay", ["word " * 100], ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_type_that_a_columns_values_show(tmp_path, name, cells, kind):
    (path := tmp_path / "file").write_bytes(with_column(cells, name))
    body = Body(layout.find_table(path, Options()), keep_footer=False)
    assert survey(body, Options(), [1], int)[1].type == kind
