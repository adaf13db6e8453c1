import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence.arrays import FoldedFields
from classifier.evidence.batch import Batch, Facts
from classifier.evidence.disguises import undisguised
from classifier.evidence.flags import has_details
from classifier.evidence.folding import fold
from classifier.evidence.kinds import EXTRACTION, Kinds
from classifier.evidence.kinds.cues import Cues
from classifier.evidence.phrases import Phrases, possible_phrases
from classifier.scoring.counts import Counts, changes_for
from tests import samples


def words(product, details=""):
    text = Batch([Facts(product, details)], "CN").text
    return [text.string[start:end] for start, end in zip(text.words.starts, text.words.ends)]


def test_words_need_no_segmenter():
    assert words("Steel 304钢管!") == ["steel", "000", "钢", "管", "!", "steel 000", "000钢", "钢管", "管!"]


def test_no_pair_spans_the_product_and_the_details():
    assert words("steel", "pipe") == ["steel", "pipe"]


@given(st.lists(st.text(max_size=12), min_size=1, max_size=5))
def test_a_batch_folds_as_each_text_does_alone(fields):
    zeros = str.maketrans("123456789", "0" * 9)
    assert FoldedFields(fields).string.split("\n")[1:-1] == [
        fold(undisguised(field).text).translate(zeros) for field in fields
    ]


@pytest.mark.parametrize("details", ["", "   ", "。，!?", "<br>", "<p>&nbsp;</p>", "\u3000\n"])
def test_spaces_punctuation_and_markup_are_not_details(details):
    assert has_details(details) is False


@pytest.mark.parametrize(
    ("lead", "cues"),
    [
        ({"details": "see https://example.com"}, {"link"}),
        ({"details": "write to buyer@example.com"}, {"email"}),
        ({"details": "加Ｖ详聊"}, {"messenger"}),
        ({"details": "加微信"}, {"messenger"}),
        ({"product": "QQ 12345"}, {"messenger"}),
        ({"details": "WhatsApp 138 0013 8000"}, {"messenger", "phone_in_text"}),
        ({"details": "bad[.]com"}, {"link"}),
        ({"details": "t.me/abc"}, {"link", "messenger"}),
        ({"details": "wa.me/1"}, {"link", "messenger"}),
        ({"details": "有意➕V"}, {"messenger"}),
        ({"details": "一三九、一二三四、五六七八"}, {"phone_in_text"}),
        ({"details": "加 微 信 a b c 1 2 3"}, {"messenger", "disguised"}),
        ({"details": "еаsy mоnеy"}, {"disguised"}),
        ({"details": "增加微量元素，加V型槽，pump +V-belt，数量1000000个"}, set()),
        ({"details": "wax and convex lenses"}, set()),
        ({"phone": "12345"}, {"phone_invalid"}),
        ({"phone": ""}, {"phone_missing"}),
        ({"quantity": None}, {"quantity_missing"}),
        ({"quantity": 5000}, {"quantity_round"}),
    ],
)
def test_cues(lead, cues):
    plain = Facts("pipe", "", 37, "13800138000")
    answers = Cues().answers(Batch([plain, plain._replace(**lead), plain], "CN"))
    assert [{cue for cue, present in zip(Cues.titles, row) if present} for row in answers] == [
        set(),
        cues,
        set(),
    ]


@given(st.text("ab 1钢管-", max_size=8), st.lists(st.text("ab 1钢管-", min_size=1, max_size=3), min_size=1))
def test_both_ways_of_finding_phrases_agree(text, phrases):
    assert set(Phrases(phrases).found_in(text)) == set(possible_phrases(text)) & set(phrases)


def test_a_change_to_what_is_counted_raises_the_extraction_number():
    """Stored counts are recounted only if the fingerprint changes. Raise EXTRACTION, then update this."""
    counts = Counts()
    counts.apply(changes_for(samples.facts(samples.made_up(50)), 0, Kinds("CN")))
    contents = [(change.table, change.keys.tolist(), change.amounts.tolist()) for change in counts.contents()]
    assert (EXTRACTION, hashlib.sha256(repr(contents).encode()).hexdigest()[:12]) == (2, "efa319910c54")
