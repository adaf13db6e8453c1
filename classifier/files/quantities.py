"""Quantities as buyers write them: 1,200 Piece/Pieces, 500件, 2万."""

import re
from decimal import Decimal

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.files import Cell, CellError
from classifier.files.conventions import Convention
from classifier.models.validators import MAX_QUANTITY

_NOT_GIVEN = {
    "",
    "-",
    "--",
    "—",
    "/",
    "?",
    "n/a",
    "na",
    "null",
    "none",
    "nan",
    "unknown",
    "tbd",
    "negotiable",
}
_NOT_GIVEN |= {"面议", "不限", "若干", "待定", "未知", "无", "电议"}
_SCALES = {
    "十": 10,
    "百": 100,
    "千": 1000,
    "万": 10**4,
    "十万": 10**5,
    "百万": 10**6,
    "千万": 10**7,
    "亿": 10**8,
}
_SCALES |= {"k": 1000, "thousand": 1000, "million": 10**6, "billion": 10**9, "lakh": 10**5, "crore": 10**7}
_DIGITS = dict(zip("零一二三四五六七八九", range(10))) | {"两": 2}
# 千克 and 千米 are units, not thousands of a unit.
_CHINESE = r"(?:[零一二两三四五六七八九十百万亿]|千(?![克米瓦]))"
_ABOUT = r"(?:(?:约|大约|大概|about|approx\.?|around|~|\+) ?)?"
_UNIT = r"(?: ?[^\d\-~至到十百万亿](?:\D|(?<=m)[23]\b)*)?"
_IN_FIGURES = re.compile(
    rf"{_ABOUT}(\d[\d.,'’ ]*?|[.,]\d+)(e[+-]?\d{{1,3}})?"
    rf"(?: ?([十百千]?万|亿|百|千(?![克米瓦])|(?:k|thousand|million|billion|lakh|crore)(?=s?(?![a-z]))))?"
    rf"(?![\d.,]|\s?w\b)({_UNIT})"
)
_IN_CHARACTERS = re.compile(rf"{_ABOUT}((?:\d|{_CHINESE})+)({_UNIT})")
_SPELLINGS = {
    "point": re.compile(r"(?:[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    "comma": re.compile(r"(?:[1-9]\d{0,2}(?:[.'’ ]\d{3})+|\d*)(?:,\d+)?"),
}
_AS_DECIMAL = {"point": str.maketrans("", "", ",'’ "), "comma": str.maketrans(",", ".", ".'’ ")}


def _in_characters(text: str) -> int | None:
    """
    >>> [_in_characters(text) for text in ("两万", "三百五", "1万5", "一千零五", "十二", "两三")]
    [20000, 350, 15000, 1005, 12, None]
    """
    total = section = 0
    pending: int | None = None
    scale = 10
    for part in re.findall(r"\d+|.", text):
        if part == "零":
            scale = 10
        elif part not in _SCALES:
            if pending is not None:
                return None
            pending = int(part) if part.isdigit() else _DIGITS[part]
        elif (scale := _SCALES[part]) < 10**4:
            section, pending = section + (pending or 1) * scale, None
        else:
            total, section, pending = total + (section + (pending or 0) or 1) * scale, 0, None
    # A last bare digit counts in the place below the last one named: 三百五 is 350.
    return total + section + (pending or 0) * (scale // 10 if (pending or 0) < 10 else 1)


def _written(cell: str, marks: Convention) -> float | None:
    text = fold(cell[:100])
    if text in _NOT_GIVEN:
        return None
    if (match := _IN_FIGURES.fullmatch(text)) and not re.search(_CHINESE, match[4]):
        figures, exponent, scale = match[1].strip(), match[2] or "", _SCALES.get(match[3], 1)
        readings = {
            mark: float(Decimal(figures.translate(_AS_DECIMAL[mark]) + exponent) * scale)
            for mark, spelling in _SPELLINGS.items()
            if spelling.fullmatch(figures)
        }
        if readings:
            question = _(
                "Is the mark in this number a decimal mark? Choose one (--decimal-mark point or comma)."
            )
            return marks.pick(readings, question, usual="point" if "," in figures else "")
    elif (match := _IN_CHARACTERS.fullmatch(text)) and not re.search(_CHINESE, match[2]):
        number = _in_characters(match[1]) if re.search(_CHINESE, match[1]) else None
        if number is not None:
            return float(number)
    raise CellError(_("Write one quantity, such as 500, 1,200 pieces or 2万."))


def quantity(cell: Cell, marks: Convention) -> float | None:
    is_plain = isinstance(cell, float) or (cell.isascii() and cell.isdigit())
    value = float(cell) if is_plain else _written(str(cell), marks)
    if value is not None and not 0 <= value <= MAX_QUANTITY:
        raise CellError(_("A quantity is a number from 0 to 10^15."))
    return value


def typed_quantity(cell: Cell) -> float | None:
    """From a form or the API, where the decimal mark is a point in both languages."""
    try:
        return quantity(cell, Convention("point"))
    except CellError:
        raise CellError(
            _("Write one quantity from 0 to 10^15, such as 500, 2.5, 1,200 pieces or 2万.")
        ) from None


def as_unambiguous_text(value: float) -> str:
    """1.234 could be read as a thousand and more; 1.2340 cannot."""
    text = repr(value).removesuffix(".0")
    return text + "0" if len(text) < 8 and text[-4:-3] == "." and "e" not in text else text
