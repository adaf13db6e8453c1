"""Cells of a site's own fields. Their values are stored as text, in one spelling for each type."""

import ipaddress
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.fields import Field, Type
from classifier.files import Cell, CellError, quantities, values
from classifier.files.conventions import Convention

NOT_GIVEN = {"", "-", "--", "—", "/", "?", "n/a", "#n/a", "na", "null", "\\n", "none", "nan", "unknown"}
NOT_GIVEN |= {"未知", "不详", "无", *map(fold, values.NULLS)}
_SIGNS = r"[$€£¥₹%]?"
_NUMBER = re.compile(rf"([-−+]?){_SIGNS} ?([\d.,](?:[\d.,'’ ]*\d)?)(e[+-]?\d{{1,2}})? ?{_SIGNS}")
_ACCOUNTANTS_MINUS = re.compile(r"^\((.+)\)$|^(.+)-$")
# In cells joined by line breaks: those not yet spelled as they are stored, and those with a point.
_NOT_AS_STORED = re.compile(
    r"\n(?!-?[1-9]\d{0,27}\n|0?\n|-?(?:0|[1-9]\d{0,27})\.\d{0,27}[1-9]\n)(.+)", re.ASCII
)
_PROVES_A_POINT = re.compile(r"\n(-?\d+\.(?!\d{3}\n)\d+)\n")
_HAS_A_POINT = re.compile(r"\n(-?[1-9]\d{0,2}\.\d{3})\n")
_TRAILING_ZEROS = re.compile(r"-?[1-9]\d{0,27}\.\d{0,27}0", re.ASCII)


def is_not_given(cell: Cell) -> bool:
    return fold(values.as_text(cell)[:20]) in NOT_GIVEN


def yes_or_no(cell: Cell) -> str:
    if not values.is_yes_or_no(cell) and is_not_given(cell):
        return ""
    return "yes" if values.flag(cell) else "no"


def number(cell: Cell, marks: Convention) -> str:
    """
    >>> [number(cell, Convention()) for cell in ("-1.80", "1,200", "12%", "1.313", 5191.0, "n/a")]
    ['-1.8', '1200', '12', '1.313', '5191', '']
    """
    if isinstance(cell, float):
        return values.as_text(cell)
    if is_not_given(cell):
        return ""
    text = fold(values.unescaped(cell.strip())[:100])
    match = _NUMBER.fullmatch(_ACCOUNTANTS_MINUS.sub(r"-\1\2", text))
    if match and re.search(r"\d", match[2]):
        size = quantities.in_figures(match[2], marks, match[3] or "", usual="point")
        if size is not None:
            return format((size if match[1] in "+" else -size).normalize() + Decimal(0), "f")
    raise CellError(_("Write a number, such as 12 or -0.5."))


def numbers(cells: Sequence[str], marks: Convention) -> list[str] | None:
    """A whole column at once, or None if it has a decimal comma or a cell that is no number."""
    joined = "\n" + "\n".join(cells) + "\n"
    if joined.count("\n") != len(cells) + 1:
        return None
    try:
        # The column's convention needs to see only one cell that proves a point, and one that assumes it.
        for match in filter(None, [_PROVES_A_POINT.search(joined), _HAS_A_POINT.search(joined)]):
            if float(number(match[1], marks)) != float(match[1]):
                return None
        respelled = {
            cell: cell.rstrip("0").rstrip(".") if _TRAILING_ZEROS.fullmatch(cell) else number(cell, marks)
            for cell in set(_NOT_AS_STORED.findall(joined))
        }
    except CellError:
        return None
    return list(map(respelled.get, cells, cells) if respelled else cells)


def ip_address(cell: Cell) -> str:
    if is_not_given(cell):
        return ""
    try:
        return str(ipaddress.ip_address(values.as_text(cell)))
    except ValueError:
        raise CellError(_("Write an IP address, such as 203.0.113.7 or 2001:db8::1.")) from None


def parser(type: Type, marks: Convention) -> Callable[[Cell], str]:
    """An e-mail address is taken as it was typed: one that is malformed is evidence too."""
    parsers: dict[Type, Callable[[Cell], str]] = {
        Type.YES_NO: yes_or_no,
        Type.NUMBER: partial(number, marks=marks),
        Type.IP: ip_address,
        Type.ID: values.identifier,
    }
    return parsers.get(type, values.as_text)


def typed(field: Field, value: str | float | bool) -> str:
    """From a form or the API, where the decimal mark is a point in both languages."""
    cell = (
        value if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
    )
    text = parser(field.type, Convention("point"))(cell)
    values.check_text(text, field.limit)
    return text
