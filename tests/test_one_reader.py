"""Whatever one of blocking, masking, erasure, search, related leads and cues finds, all do."""

import pytest
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from classifier.evidence.batch import Batch
from classifier.evidence.kinds.cues import Cues
from classifier.models import Lead
from classifier.search import listing, related
from classifier.services.checking import checks
from classifier.services.jobs.records.erasure import ErasureOptions
from classifier.services.privacy import erasure
from classifier.services.privacy.masking import Masker
from classifier.services.privacy.values import COLUMNS
from tests.rules import add_rule

PHONE, EMAIL = "13912345678", "li.wei@example.com"
SCRIPTS = ["0123456789", "０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩", "⓪①②③④⑤⑥⑦⑧⑨", "零一二三四五六七八九"]
GAPS = ["", " ", "-", ".", "、", ",", "·", "~", "*", "\n", "\u00ad", "\u200e"]
BEFORE = ["", "电话", "call ", "1.", "qty 500/", "13900139000-", "010-62345678 ", "预算50000-80000元"]
AFTER = ["", "(24小时)", " today", "_20270104", " QQ 88886666", " 13700137000"]


@st.composite
def phones(draw):
    groups = draw(st.sampled_from([[PHONE], [PHONE[:3], PHONE[3:7], PHONE[7:]], list(PHONE)]))
    number = draw(st.sampled_from(["", "+86 ", "0086"])) + draw(st.sampled_from(GAPS)).join(groups)
    return number.translate(str.maketrans(SCRIPTS[0], draw(st.sampled_from(SCRIPTS))))


EMAILS = st.builds(
    "{}{}example{}com".format,
    st.sampled_from(["li.wei", "LI.WEI", "ｌｉ.ｗｅｉ"]),
    st.sampled_from(["@", "＠", "[at]", " (at) "]),
    st.sampled_from([".", "[.]", "．"]),
)


def finders(kind, contact, column, text):
    """By feature, whether it finds the contact in a lead that has this text in this column."""
    add_rule((kind, contact), reason="made up")
    plain = Lead.objects.create(product="pipe", details=contact)
    lead = Lead.objects.create(**{"product": "pump", column: text})
    values = {name: getattr(lead, name) for name in COLUMNS}
    subject = erasure.subject_of(ErasureOptions(**{"phone" if kind == "phone" else "name": contact}))
    groups = related.related_to(plain)
    found = {
        "blocking": bool(checks.score([lead])[0].hits),
        "erasure": column in subject.changes_to(values, subject.owns(values)),
        "search": lead in listing.all_matches(listing.Filters(q=contact)),
        "related leads": any(lead in group.leads for group in groups if group.by == kind),
    }
    # These two say only that some contact is there, so they count when it is the only one.
    of_any = {"masking": Masker.load().values(values)[column] != text}
    if column in ("product", "details"):
        cue = Cues.columns.index("phone_in_text" if kind == "phone" else kind)
        of_any["cues"] = bool(Cues().answers(Batch([lead.facts], "CN"))[0, cue])
    return found, of_any


def assert_they_agree(kind, contact, column, written, before, after):
    with transaction.atomic():
        found, of_any = finders(kind, contact, column, before + written + after)
        transaction.set_rollback(True)
    assert len(set(found.values())) == 1, (before + written + after, found)
    if found["erasure"]:
        assert all(of_any.values()), of_any
        assert written not in Masker.load().text(before + written + after, column == "phone")
    if not before and not after:
        assert set(of_any.values()) == {found["erasure"]}, (found, of_any)


@pytest.mark.parametrize("column", ["details", "product", "phone", "company", "external_id"])
@settings(max_examples=30, phases=[Phase.generate])
@given(written=phones(), before=st.sampled_from(BEFORE), after=st.sampled_from(AFTER))
def test_a_phone_is_found_by_all_or_by_none(db, column, written, before, after):
    assert_they_agree("phone", PHONE, column, written, before, after)


@settings(max_examples=20, phases=[Phase.generate])
@given(
    written=EMAILS,
    before=st.sampled_from(["", "邮箱", "write to "]),
    after=st.sampled_from(["", "谢谢", ". Thanks"]),
)
def test_an_address_is_found_by_all_or_by_none(db, written, before, after):
    assert_they_agree("email", EMAIL, "details", written, before, after)


@pytest.mark.parametrize("column", ["details", "phone", "external_id"])
@pytest.mark.parametrize(
    "text",
    [
        "电话139、1234、5678(24小时)",
        "13900139000-13912345678",
        "1 3 9 1 2 3 4 5 6 7 8_20270104",
        "13912345678_20270104",
    ],
)
def test_they_do_not_agree_by_all_missing_it(db, column, text):
    found, of_any = finders("phone", PHONE, column, text)
    assert all((found | of_any).values()), found | of_any
