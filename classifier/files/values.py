"""Cells that hold text, phones, flags and labels."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.evidence.masks import MASK, MASKED
from classifier.files import Cell, CellError, with_option
from classifier.models.derivation import UNKNOWN

# How databases write a missing value. "null" and "NA" in small or mixed letters could be meant.
NULLS = frozenset({"NULL", "\\N", "(NULL)", "(null)", "[NULL]", "<null>", "<NA>"})
_YES = "yes y true t 1 1.0 on ✓ ✔ √ ☑ member verified 是 有 对 真 是的 会员 已校验 已验证 已认证 在"
_NO = "no n false f 0 0.0 off ✗ ✘ × ☐ non-member nonmember unverified"
_NO += " 否 无 没有 不是 假 非会员 未校验 未验证 未认证 不在"
_FLAGS: dict[str, bool | str | None] = {
    "": None,
    **dict.fromkeys(_YES.split(), True),
    **dict.fromkeys(_NO.split(), False),
    **dict.fromkeys((UNKNOWN, "未知", "不详", "n/a", "na", "null", "?"), UNKNOWN),
}
LABEL_WORDS: dict[str, str | None] = {
    **dict.fromkeys(("real", "genuine", "legit", "legitimate", "真实", "真", "真实线索"), "real"),
    **dict.fromkeys(("fake", "spam", "fraud", "fraudulent", "虚假", "假", "虚假线索"), "fake"),
    **dict.fromkeys(
        ("", "none", "unknown", "unlabelled", "unlabeled", "n/a", "-", "未标注", "未知", "无"), None
    ),
}
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_MASKED_PHONE = re.compile(rf"[*＊{MASK}]|[xX]{{3}}")
# How people keep a spreadsheet from turning digits into a number, and how programs fail to.
_GUARDED_DIGITS = re.compile(r'="([^"]*)"|\'(\d+)|(\d+)[.,]0+')
_ESCAPED = re.compile(r"'+[=+\-@\t\r]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][$€£¥]?[\d., ]*(?:\d[eE][+-]?\d+|%)?|-+")


def escaped(text: str) -> str:
    """For a CSV file: an apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def may_need_escaping(texts: Iterable[str]) -> bool:
    return any(_FORMULA.match(start + "=") for start in {text[:1] for text in texts} - {""})


def unescaped(text: str) -> str:
    return text[1:] if _ESCAPED.match(text) else text


def inert(text: str) -> str:
    """For a user's own cell in a CSV file: as it was, unless a spreadsheet would work it out.

    >>> [inert(text) for text in ("-1,234.5", "+44 20 7946 0000", "'=1", "=1+1", "-1+1")]
    ['-1,234.5', '+44 20 7946 0000', "'=1", "'=1+1", "'-1+1"]
    """
    return text if text.startswith("'") or _SIGNED_NUMBER.fullmatch(text) else escaped(text)


def as_text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else format(Decimal(repr(cell)), "f").removesuffix(".0")


def check_text(text: str, limit: int) -> None:
    if len(text) > limit:
        raise CellError(_("This is longer than the limit of %(limit)s characters.") % {"limit": limit})
    if "\0" in text:
        raise CellError(_("Text cannot hold a NUL character."))
    if MASK in text and MASKED.search(text):
        raise masked_number()


def shown_error() -> CellError:
    return CellError(_("The spreadsheet shows an error in this cell."))


def masked_number() -> CellError:
    return CellError(_("This holds a masked phone number. Use an export made by a reviewer or an admin."))


def digits(cell: Cell) -> str:
    """An id or a phone, which a spreadsheet may have treated as a number."""
    text = as_text(cell)
    if _SCIENTIFIC.fullmatch(text) or (isinstance(cell, float) and abs(cell) >= 1e15):
        raise CellError(_("A spreadsheet has rounded this, and digits are lost. Format the column as text."))
    return text


def identifier(cell: Cell) -> str:
    match = _GUARDED_DIGITS.fullmatch(text := digits(cell))
    return match[1] if match and match[1] is not None else text


def phone(cell: Cell, may_have_stars: bool = False) -> str:
    """Stars are another system's mask, unless they are known to have been typed."""
    text = digits(cell)
    if not may_have_stars and _MASKED_PHONE.search(text):
        raise masked_number()
    match = _GUARDED_DIGITS.fullmatch(text)
    return "".join(match.groups("")) if match else text


def flag(cell: Cell) -> bool | str | None:
    """None for a blank cell, which means "derive it"."""
    try:
        return _FLAGS[fold(as_text(cell)[:100])]
    except KeyError:
        raise CellError(
            _("Accepted values: yes, no, unknown (是, 否, 未知), 1, 0, true, false, or blank.")
        ) from None


def is_yes_or_no(cell: Cell) -> bool:
    return isinstance(_FLAGS.get(fold(as_text(cell)[:100])), bool)


def label(cell: Cell, meanings: Mapping[str, str | None]) -> str | None:
    text = fold(as_text(cell)[:100])
    if text in meanings:
        return meanings[text]
    if is_yes_or_no(text):
        message = _("Does this mean real or fake? Say which.")
        raise CellError(with_option(message, "--label 1=fake --label 0=real"))
    message = _("Accepted values: real, fake (真实, 虚假), or blank. Or say what this one means.")
    raise CellError(with_option(message, "--label VALUE=fake"))
