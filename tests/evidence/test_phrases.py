import pytest

from classifier.evidence.phrases import Sought


def found(phrase, text):
    return [text[start:end] for _phrase, start, end in Sought([phrase]).spans_in(f"{text}")]


@pytest.mark.parametrize(
    ("phrase", "typed"),
    [
        *[
            ("代开发票", typed)
            for typed in ["代 开 发 票", "代.开.发.票", "代開 發票", "代，开，发，票", "代&#24320;发票"]
        ],
        *[
            ("casino", typed)
            for typed in ["ᴄᴀꜱɪɴᴏ", "саsinо", "CАSΙNО", "c a s i n o", "ca.sino", "casin&#111;", "🅒🅐🅢🅘🅝🅞"]
        ],
        ("easy money", "e a s y m o n e y"),
        ("Hongda Steel Co., Ltd.", "Hongda Steel Co.,Ltd"),
        ("宏达(宁波)钢铁", "宏达【宁波】钢铁"),
        ("C++", "c++"),
        ("💰", "💰"),
        ("казино", "КАЗИНО"),
    ],
)
def test_a_phrase_is_found_as_it_was_typed(phrase, typed):
    assert found(phrase, f"see: {typed} (now)") == [typed]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("ton", "carton"),
        ("ton", "car\u200bton"),
        ("ton", "cut on site"),
        ("ton", "cаrtоn"),
        ("代开", "现代，开发"),
        ("304", "3045"),
        ("15", "1.5"),
        ("C++", "vitamin C"),
        ("cop", "строительный сор, 5 m"),
    ],
)
def test_what_only_has_the_same_letters_is_not(phrase, text):
    assert found(phrase, text) == []


def test_one_more_space_does_not_hide_a_phrase_of_several_words():
    sought = Sought(["Hongda Steel Co., Ltd.", "easy money", "therapist"])
    found = sought.spans_in("the rapist; Hong Da Steel Co., Ltd; easy mon ey")
    assert [phrase for phrase, _start, _end in found] == ["Hongda Steel Co., Ltd.", "easy money"]
