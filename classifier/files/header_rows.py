"""Which of a sheet's first rows is its header."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from classifier.files import Cell, Row, TypedCell, limits, values

# What a header cell names, or None.
Naming = Callable[[str], str | None]
_FIGURES = re.compile(r"[\d\s.,:/+\-%年月日]*\d[\d\s.,:/+\-%年月日]*|.*\d{4}.*")


class Likeness(NamedTuple):
    """How much a row is like a header, the weightiest sign first."""

    names: int  # how many known names it holds, if more than one
    is_wide: bool
    has_a_name: bool
    has_no_figures: bool


class Header(NamedTuple):
    first_row: int
    last_row: int  # below the first, where the next line says the same in another language
    names: list[str]


def _texts(cells: Sequence[Cell]) -> list[str]:
    return [values.as_text(cell) for cell in cells[: limits.MAX_COLUMNS + 1]]


def _is_figure(cell: Cell) -> bool:
    return isinstance(cell, float | TypedCell) or bool(_FIGURES.fullmatch(cell[:40]))


def _likeness(cells: list[Cell], head: list[Row], widest: int, naming: Naming) -> Likeness:
    # A word such as 会员 or "company" is also a value. As a value it comes again in its column.
    named = {
        target: text
        for place, text in enumerate(_texts(cells))
        if (target := naming(text))
        and not any(other[place : place + 1] == [cells[place]] and other != cells for _number, other in head)
    }
    figures = sum(map(_is_figure, cells[: limits.MAX_COLUMNS]))
    names = len(named) - figures
    return Likeness(
        names if names > 1 else 0,
        2 * sum(map(bool, _texts(cells))) > widest,
        names > 0 and not all(map(values.is_yes_or_no, named.values())),
        not figures,
    )


def _says_the_same(upper: list[str], lower: list[str], naming: Naming) -> bool:
    pairs = [(naming(one), naming(other)) for one, other in zip(upper, lower) if one != other]
    agreeing = sum(one == other for one, other in pairs if one)
    return agreeing > 1 or (len(upper) > 1 and 2 * agreeing >= sum(map(bool, lower)))


def _is_sub_header(upper: list[str], lower: list[Cell], naming: Naming) -> bool:
    """Whether the lower row names the columns that the upper one only groups."""
    pairs = list(zip_longest(upper, _texts(lower), fillvalue=""))
    under_names = [below for above, below in pairs if naming(above)]
    adds_names = any(
        naming(below) and not values.is_yes_or_no(below) for above, below in pairs if under_names or not above
    )
    return adds_names and not any(under_names) and not any(map(_is_figure, lower))


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    return [below or above for above, below in zip_longest(upper, lower, fillvalue="")]


def at(number: int, cells: list[Cell], head: list[Row], naming: Naming) -> Header:
    """The header on this row, together with the row above or below where it takes two."""
    rows, names = dict(head), _texts(cells)
    above, below = _texts(rows.get(number - 1, [])), rows.get(number + 1, [])
    if below and _is_sub_header(names, below, naming):
        return Header(number, number + 1, _stacked(names, _texts(below)))
    if sum(map(bool, above)) > 1:  # a heading over both rows stands in the upper one alone
        names = _stacked([text if naming(text) else "" for text in above], names)
    if below and _says_the_same(names, _texts(below), naming):
        return Header(number, number + 1, names)
    return Header(number, number, names)


def best(head: list[Row], naming: Naming) -> Header:
    """Of rows that are equally like a header, the first."""
    widest = max(sum(map(bool, _texts(cells))) for _number, cells in head)
    return at(*max(head, key=lambda row: _likeness(row[1], head, widest, naming)), head, naming)
