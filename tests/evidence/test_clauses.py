import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence import clauses
from classifier.evidence.batch import Batch, Facts


def cut(*rows):
    batch = Batch(rows, "CN")
    phrases = clauses.phrases(batch)
    spans = zip(phrases.fields.tolist(), *phrases.typed_spans(batch.text))
    return [(field, clauses.trimmed(batch.text.typed[start:end])) for field, start, end in spans]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("厂家直销，送发票。交期３０天！！加微信", ["厂家直销", "送发票", "交期３０天", "加微信"]),
        ("厂家直销 全网最低", ["厂家直销", "全网最低"]),
        (
            "Need 20,000 pcs, 1.5 mm. See www.example.com",
            ["Need 20,000 pcs", "1.5 mm", "See www.example.com"],
        ),
        ("first line \r\n  second line", ["first line", "second line"]),
        ("ﬁne…  ＳＡＭＰＬＥＳ needed;WhatsApp", ["ﬁne", "ＳＡＭＰＬＥＳ needed", "WhatsApp"]),
        ("nuts &amp; bolts", ["nuts &amp; bolts"]),
        ("  ", []),
    ],
)
def test_a_text_is_cut_where_a_reader_pauses(text, phrases):
    assert cut(Facts("", text)) == [(1, phrase) for phrase in phrases]


def test_a_long_clause_is_cut_between_words_and_not_within_a_number():
    text = "we are a large maker of all pumps 138 0013 8000 is the number that you should call at once"
    parts = [phrase for _field, phrase in cut(Facts("", text))]
    assert " ".join(parts) == text
    assert max(map(len, parts)) <= 50
    assert any("138 0013 8000" in part for part in parts)


@given(
    st.lists(st.builds(Facts, st.text("a1 ,.\n中…"), st.text("ab1 ,.&;\n中\u200b", max_size=150)), min_size=1)
)
def test_each_lead_is_cut_as_it_is_alone_and_no_word_is_lost(rows):
    together = cut(*rows)
    assert together == [(2 * at + field, text) for at, row in enumerate(rows) for field, text in cut(row)]
    assert "".join(text for _field, text in together).count("中") == str(rows).count("中")
