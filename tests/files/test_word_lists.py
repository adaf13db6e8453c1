import pytest

from classifier.files import FileError, word_lists
from classifier.files.options import Options
from tests.files.made import as_csv, as_xlsx

TERMS = ["不锈钢管", "bolts, hex", "product", "total"]
ROWS = [[term] for term in TERMS]


@pytest.fixture
def terms(tmp_path):
    def of(name, data, **answers):
        (tmp_path / name).write_bytes(data)
        options = Options(**answers)
        tables = word_lists.chosen(word_lists.open_tables(tmp_path / name, name, options), options)
        return word_lists.terms_in(tables, options).terms

    return of


FILES = {
    "word list.txt": "\r\n\r\n".join(TERMS).encode("gbk"),
    "two columns.csv": as_csv([["id", "Term"], *enumerate(TERMS)], delimiter=";"),
    "no header.xlsx": as_xlsx(terms=ROWS),
    "two sheets.xlsx": as_xlsx(a=[["词条"], *ROWS[:1]], notes=[["Read me"]], b=[["term"], *ROWS[1:]]),
    "title.xlsx": as_xlsx(
        terms=[["词库"], ["序号", "产品词", "类目"], *[[*row, "五金"] for row in enumerate(TERMS)]]
    ),
    "title over one column.csv": as_csv([["词库"], ["词条"], *ROWS]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_lexicon_file(terms, name):
    assert terms(name, FILES[name]) == TERMS


def test_a_column_without_a_known_name_is_asked_for(terms):
    data = as_csv([["序号", "货品"], [1, "水泵"]], "gbk")
    with pytest.raises(FileError, match="which column"):
        terms("terms.csv", data)
    assert terms("terms.csv", data, columns={"2": "term"}, encoding="gbk") == ["水泵"]


def test_sheets_without_headers_are_asked_about(terms):
    data = as_xlsx(a=[["pump"]], b=[["pipe"]])
    with pytest.raises(FileError, match="a, b"):
        terms("terms.xlsx", data)
    assert terms("terms.xlsx", data, sheet="b") == ["pipe"]


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"term\n", "no terms"), (b"x" * 101, "Row 1")])
def test_an_unusable_file_gets_its_cause(terms, data, cause):
    with pytest.raises(FileError, match=cause):
        terms("terms.csv", data)
