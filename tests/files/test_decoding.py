import pytest

from classifier.files import FileError, naming_options

ENGLISH = "water pump,please send a quote for twenty\n" * 300


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "不鏽鋼螺絲與抽水馬達"),
        ("gbk", "不锈钢螺丝"),
        ("cp1252", "Müller’s Kühlgerät for €5"),
        ("utf-8", "一。€"),
        ("utf-16-le", "不锈钢螺丝"),
    ],
)
def test_one_cell_among_much_english_decides(read, encoding, text):
    data = f"product,details\n{ENGLISH}{text},\n{ENGLISH}".encode(encoding)
    assert read(data).values("product")[300] == text


@pytest.mark.parametrize("answers", [{}, {"encoding": "gbk"}])
def test_a_euro_sign_as_windows_writes_it_in_gbk(read, answers):
    data = "产品,详情\n水泵,需要现货\n阀门,单价".encode("gbk") + b"\x805\n"
    assert read(data, **answers).values("details") == ["需要现货", "单价€5"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Насос водяной нужно двадцать штук"),
        ("cp932", "ステンレス管の見積もりをお願いします"),
        ("cp949", "스테인리스 파이프 견적 부탁드립니다"),
        ("cp1254", "Çelik boru için fiyat teklifi ağırlık ve ölçü şartları"),
        ("cp1256", "مضخة مياه نحتاج عرض سعر"),
    ],
)
def test_other_encodings_get_a_question_and_then_read_well(read, encoding, text):
    data = f"product\n{text}\n".encode(encoding)
    with naming_options(), pytest.raises(FileError, match=f"not certain.*--encoding {encoding}"):
        read(data)
    assert read(data, encoding=encoding).values("product") == [text]


def test_a_broken_byte_is_never_read_as_another_encoding(read):
    data = ("product\n" + "Kühlgerät\n不锈钢管\n" * 20).encode() + b"caf\xe9\n"
    with pytest.raises(FileError, match="Line 42 is not utf-8") as raised:
        read(data)
    assert "--" not in str(raised.value)


def test_a_chosen_encoding_drops_the_byte_order_mark(read):
    assert read('"product"\npump\n'.encode("utf-8-sig"), encoding="utf-8").values("product") == ["pump"]
