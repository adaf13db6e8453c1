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

_NOT_GIVEN = {"", "-", "--", "—", "/", "?", "n/a", "#n/a", "na", "null", "\\n", "none", "nan", "unknown"}
_NOT_GIVEN |= {"未知", "不详", "无"}
_SIGNS = r"[$€£¥₹%]?"
_NUMBER = re.compile(rf"([-−+]?){_SIGNS} ?([\d.,](?:[\d.,'’ ]*\d)?)(e[+-]?\d{{1,2}})? ?{_SIGNS}")
_ACCOUNTANTS_MINUS = re.compile(r"^\((.+)\)$|^(.+)-$")
# Already spelled as it is stored.
_PLAIN = r"(?:-?[1-9]\d{0,27}(?:\.\d{0,27}[1-9])?|-?0\.\d{0,27}[1-9]|0)?"
_PLAIN_COLUMN = re.compile(rf"(?:{_PLAIN}\n)*+", re.ASCII)


def is_not_given(cell: Cell) -> bool:
    return fold(values.as_text(cell)[:20]) in _NOT_GIVEN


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


def are_plain_numbers(cells: Sequence[str], marks: Convention) -> bool:
    """Whether a whole column can be stored as it stands."""
    joined = "\n".join(cells) + "\n"
    if joined.count("\n") != len(cells) or not _PLAIN_COLUMN.fullmatch(joined):
        return False
    # The column's decimal mark learns from one cell that proves a point, or else from one that assumes it.
    dotted = re.search(r"(?m)^-?\d+\.(?!\d{3}$)\d+$", joined) or re.search(r"(?m)^-?\d+\.\d+$", joined)
    try:
        return not dotted or number(dotted[0], marks) == dotted[0]
    except CellError:
        return False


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
