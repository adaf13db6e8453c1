import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.files import CellError, quantities
from classifier.files.conventions import Convention
from classifier.files.quantities import Quantity

PLAIN = {
    "1,200 Piece/Pieces": 1200,
    "500件": 500,
    "约三百五十套": 350,
    "５００": 500,
    "5千克": 5,
    "20 kg": 20,
    "1 200,5": 1200.5,
    "1,00,000": 100000,
    "1.2E+3": 1200,
    "30 m2": 30,
    "30m²": 30,
    "500 m": 500,
    "20 m": 20,
    "200 L": 200,
    "2 metres": 2,
    "5 MT": 5,
    "3 bins": 3,
    "3 bales": 3,
    "3 blankets": 3,
    "3 blocks": 3,
    "3 trailers": 3,
    "3 millilitres": 3,
    "3 (pcs)": 3,
    "10 kw": 10,
    "5 k.g.": 5,
    "100 ft": 100,
    "500+": 500,
    "面议": None,
    "\\N": None,
    "": None,
}
MULTIPLIED = {
    "2万": 20_000,
    "1.5萬個": 15_000,
    "2w个": 20_000,
    "1.5w米": 15_000,
    "3W pcs": 30_000,
    "10k pcs": 10_000,
    "5k个": 5000,
    "1.5M pcs": 1_500_000,
    "2 lac": 200_000,
    "2.5 Lakhs Pieces": 250_000,
    "1 cr": 10**7,
    "3 mln": 3_000_000,
    "1,5 Mio. Stück": 1_500_000,
    "2 millones de unidades": 2_000_000,
    "5 mil piezas": 5000,
    "10 bin adet": 10_000,
    "20 тыс. шт": 20_000,
    "3 triệu cái": 3_000_000,
    "5만개": 50_000,
    "2 लाख": 200_000,
    "5 hundred": 500,
    "2 dozen": 24,
    "2w卷": 20_000,
    "1.5M bottles": 1_500_000,
    "2 tisíc ks": 2000,
    "2 tỷ": 2 * 10**9,
    "2 ล้านชิ้น": 2_000_000,
    "2 (k)": 2000,
    "2(万)": 20_000,
}


def read(text):
    return quantities.read(text, Convention())


@pytest.mark.parametrize(("text", "number"), (PLAIN | MULTIPLIED).items())
def test_one_certain_number(text, number):
    assert read(text) == Quantity(number)


@pytest.mark.parametrize(
    "text",
    [
        "100-200",
        "1 x 40ft container",
        "5 boxes of 20",
        "两三个",
        "2万到3万",
        "40ft container",
        "20GP",
        "500打印机",
        "lots",
        "inf",
        "500M",
        "2 lakh crore",
        "2 miljoonaa",
        "2 billones",
        "2 trillion",
        "2 thousnd",
        "2 gross",
    ],
)
def test_anything_else_is_kept_as_it_was_typed(text):
    assert read(f" {text} ") == quantities.read_typed(text) == Quantity(text=text)


@pytest.mark.parametrize("text", ["2w", "100W灯泡", "1.5M", "5 M", "3m", "2L", "5 mil", "4b"])
def test_what_could_be_a_multiplier_or_a_unit_is_refused(text):
    with pytest.raises(CellError, match="a multiplier or a unit"):
        quantities.read_typed(text)


@pytest.mark.parametrize("text", ["-5", "-5 pcs", "1.200", "1e99", "#DIV/0!", "x" * 101, "a\0"])
def test_what_is_out_of_range_or_has_an_unknown_mark_is_refused(text):
    with pytest.raises(CellError):
        read(text)


@given(st.floats(0, 1e15))
def test_a_written_quantity_reads_back(number):
    assert read(quantities.as_unambiguous_text(number)).number == number


@given(st.text("0159.,' e+-wmkM万千两个²٣", max_size=8))
def test_any_text_is_read_kept_or_refused(text):
    try:
        found = read(text)
    except CellError:
        return
    assert not (found.text and found.number is not None) and found.text in ("", text.strip())
