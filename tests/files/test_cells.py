from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.files import CellError, dates, values
from classifier.files.conventions import Convention

ZONE = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-31 14:30",
        "2027/1/31 14:30:00",
        "2027年1月31日 下午2点30分",
        "31.01.2027 14:30",
        "1/31/2027 2:30 PM",
        "Sunday, January 31st, 2027 at 2:30 pm",
        "31-Jan-27 14:30",
        "2027-01-31T06:30:00Z",
        "20270131143000",
        46418.604166666664,
    ],
)
def test_dates(text):
    assert dates.moment(text, ZONE, Convention()).isoformat() == "2027-01-31T06:30:00+00:00"


@pytest.mark.parametrize("text", ["01/02/2027", "2027-02-30", "yesterday", "1900-01-01"])
def test_an_ambiguous_or_impossible_date_is_refused(text):
    with pytest.raises(CellError):
        dates.moment(text, ZONE, Convention())


@given(st.text("'=+-@\t\ra1", max_size=5))
def test_escaping_is_inert_and_reversible(text):
    assert not values.escaped(text).startswith(tuple("=+-@\t\r"))
    assert values.unescaped(values.escaped(text)) == text
