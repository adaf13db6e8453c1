import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence.batch import Facts
from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import bare, fold
from classifier.evidence.tokens import Text
from classifier.scoring.explanation import explain_fully
from tests import samples
from tests.benchmarks.disguises import CHINESE, EITHER, ENGLISH
from tests.scoring.models import learned

IN_ENGLISH = "Earn easy money working from home, contact our manager today"
IN_CHINESE = "厂家直销全网最低，兼职日结点击链接领取"
RESTORED = [
    *[(IN_ENGLISH, way) for name, way in (ENGLISH | EITHER).items() if "word" not in name or "dot" in name],
    *[
        (IN_CHINESE, way)
        for name, way in (CHINESE | EITHER).items()
        if "second" not in name and "HTML" not in name
    ],
]


@pytest.mark.parametrize(("text", "disguise"), RESTORED)
def test_a_disguise_is_undone_and_noticed(text, disguise):
    typed = disguise(text)
    found, batch = undisguised(typed), Text(["pump", typed])
    assert fold(found.text).replace(",", "") == fold(text).replace(",", "")
    assert found.signs and len(found.text) == len(typed)
    assert (batch.string.split("\n")[2], batch.undone) == (fold(found.text), {1: found.signs})


@pytest.mark.parametrize(
    "text",
    [
        "Нужны стальные трубы 12Х18Н10Т, сахар и сор. Цена FOB, стандарт ASTM",
        "Χρειαζόμαστε σωλήνες από χάλυβα, τιμή FOB",
        "сахар 50 kg",
        "10μm, 4.7kΩ, ΔT 30K, Φ20 φd",
        "sizes S/M/L/XL, grades A, B, C, D, made in the U.S.A.",
        "长、宽、高、厚见图纸，钢管，法兰，弯头，三通，阀门",
        "Pls.Quote FOB.Need samples.Send price.Thanks a lot.Best regards.Li",
        "www.one.com sales@two.com three.net four.org drawing.pdf",
        "It's a part that may be put in to any one of them, with in a day; we're sure he'll be ok",
        "ni hao, wo men xu yao gang guan, qing li ke bao jia",
        "1 2 3 4 5 6 7 8, 1.5 x 2.5 x 3.5",
        unicodedata.normalize("NFD", "Cần mua đèn chiếu sáng ở Hà Nội"),
    ],
)
def test_honest_text_stays_as_it_is(text):
    assert undisguised(text) == (text, 0)


@pytest.mark.parametrize(
    "text", ["high-quality low-cost anti-rust food-grade pipe", "钢管/法兰/弯头/三通/阀门/螺栓"]
)
def test_honest_joints_are_no_sign(text):
    found = undisguised(text)
    assert (bare(found.text), found.signs) == (bare(text), 0)


@pytest.mark.parametrize("name", ["One space in each word", "One space in long words"])
def test_spaces_inside_words_are_taken_out(name):
    text = "Weekly income without experience, contact our manager, register with your passport"
    typed = ENGLISH[name](text)
    assert fold(undisguised(typed).text) == fold(text)
    assert Text(["pump", typed]).undone == {1: typed.count(" ") - text.count(" ")}


def test_words_in_many_pieces_are_run_together():
    text = "Work from home with our team and earn money " * 3
    typed = ENGLISH["A space after every second letter of a word"](text)
    assert fold(undisguised(typed).text) == bare(text)


def test_words_closed_up_by_another_step_stay_apart():
    text = "meet our team in new york as soon as it opens up near by early"
    assert fold(undisguised(ENGLISH["Dots between letters"](text)).text) == text


@given(st.lists(st.text("ab о钢管*. ，\u200b", max_size=14), min_size=2, max_size=4))
def test_a_field_is_read_the_same_in_any_batch(fields):
    """Or a relabel would take away tokens that were never added."""
    together = Text(fields)
    for at, field in enumerate(fields):
        alone = Text([field])
        assert together.string.split("\n")[at + 1] == alone.string.strip("\n")
        assert together.undone.get(at) == alone.undone.get(0)


def test_a_disguise_is_a_named_reason_before_any_has_been_labelled():
    model = learned(samples.made_up(240))
    clean, disguised = [
        explain_fully(model, Facts("pump", text)) for text in ("earn money fast", "e a r n m o n e y f a s t")
    ]
    assert "disguised" not in clean.terms and disguised.terms["disguised"] > 0.5


def test_the_entities_of_plain_markup_stay_tokens():
    assert Text(["R&amp;D &lt;b&gt;", "caf&eacute;&nbsp;b&#97;r"]).string == "\nr&amp;d &lt;b&gt;\ncafe bar\n"
