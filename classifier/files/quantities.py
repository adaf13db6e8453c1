"""Quantities as buyers write them: 1,200 Piece/Pieces, 500件, 2万, 1.5M pcs, 100-200."""

import re
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.files import Cell, CellError, number_words, values, with_option
from classifier.files.conventions import Convention
from classifier.models.validators import MAX_QUANTITY

MAX_TEXT = 100
_NOT_GIVEN = {"", "-", "--", "—", "/", "?", "n/a", "na", "none", "nan", "unknown", "tbd"}
_NOT_GIVEN |= {"negotiable", "面议", "不限", "若干", "待定", "未知", "无", "电议", *map(fold, values.NULLS)}
_ABOUT = r"(?:(?:约|大约|大概|about|approx\.?|around|~|\+) ?)?"
# A unit, or other words that bring in no second number.
_WORDS = r"((?:[^\d.,\-~至到](?:\D|(?<=m)[23]\b)*)?)"
_IN_FIGURES = re.compile(rf"{_ABOUT}(\d(?:[\d.,'’ ]*[\d.])?|[.,]\d+)(e[+-]?\d{{1,3}})?{_WORDS}")
_IN_CHARACTERS = re.compile(rf"{_ABOUT}((?:\d|{number_words.CHINESE})+){_WORDS}")
_NEGATIVE = re.compile(r"[-−] ?\d[\d.,]*\D*")
_SHOWN_ERROR = re.compile(r"#(?:n/a|[a-z/0]+[!?]|#+)")
_SPELLINGS = {
    "point": re.compile(r"(?:[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    "comma": re.compile(r"(?:[1-9]\d{0,2}(?:[.'’ ]\d{3})+|\d*)(?:,\d+)?"),
}
_AS_DECIMAL = {"point": str.maketrans("", "", ",'’ "), "comma": str.maketrans(",", ".", ".'’ ")}


class Quantity(NamedTuple):
    """One certain number, or else the text as it was typed, or neither."""

    number: float | None = None
    text: str = ""


def _ask_for_the_mark() -> str:
    question = _("Is the mark in this number a decimal mark, or does it set off thousands?")
    return with_option(question, "--decimal-mark point or comma")


def in_figures(figures: str, marks: Convention, exponent: str, usual: str) -> Decimal | None:
    """The number under its column's decimal mark, or None if no mark makes it one."""
    readings = {
        mark: Decimal(figures.translate(_AS_DECIMAL[mark]) + exponent)
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(figures)
    }
    if not readings:
        return None
    return marks.pick(readings, _ask_for_the_mark, usual)


def _certain_number(text: str, marks: Convention) -> float | None:
    if (match := _IN_FIGURES.fullmatch(text)) and (scale := number_words.scale(match[1], match[3])):
        number = in_figures(match[1], marks, match[2] or "", usual="point" if "," in match[1] else "")
        return None if number is None else float(number * scale)
    if (match := _IN_CHARACTERS.fullmatch(text)) and number_words.is_plain_unit(match[2]):
        return number_words.in_characters(match[1])
    return None


def read(cell: Cell, marks: Convention) -> Quantity:
    """Refuses only what is out of range, or what reads as two very different numbers."""
    if isinstance(cell, float) or (cell.isascii() and cell.isdigit()):
        number: float | None = float(cell)
    else:
        values.check_text(typed := cell.strip(), MAX_TEXT)
        # Only a small m after a space is the symbol for metres, and folding loses the difference.
        if (text := fold(re.sub(r" M\b", "M", typed))) in _NOT_GIVEN:
            return Quantity()
        if _SHOWN_ERROR.fullmatch(text):
            raise values.shown_error()
        number = -1 if _NEGATIVE.fullmatch(text) else _certain_number(text, marks)
    if number is None:
        return Quantity(text=typed)
    if not 0 <= number <= MAX_QUANTITY:
        raise CellError(_("A quantity is a number from 0 to 10^15."))
    return Quantity(number)


def read_typed(cell: Cell) -> Quantity:
    """From a form or the API, where the decimal mark is a point in both languages."""
    return read(cell, Convention("point"))


def as_unambiguous_text(value: float) -> str:
    """1.234 could be read as a thousand and more; 1.2340 cannot."""
    text = repr(value).removesuffix(".0")
    return text + "0" if len(text) < 8 and text[-4:-3] == "." and "e" not in text else text
