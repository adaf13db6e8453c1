"""Reading and writing CSV and Excel files."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, time, timedelta
from typing import Self


class FileError(Exception):
    """A file that cannot be used as a whole. Its message names the cause, for the user."""


class CellError(Exception):
    """A cell that cannot be read. Its message names the cause, for the user."""


# A spreadsheet's number cells stay numbers, so that no decimal mark has to be guessed for them.
Cell = str | float
# A row with its number, counted from 1 as a spreadsheet does.
Row = tuple[int, list[Cell]]


class SpreadsheetError(str):
    """A cell that shows an error, such as #N/A."""


class UncalculatedFormula(SpreadsheetError):
    """A formula that was saved without its result."""


class TypedCell(str):
    """A workbook's date, time or truth value. It is read as text, and written back as what it was."""

    value: bool | date | time | timedelta

    @classmethod
    def of(cls, value: bool | date | time | timedelta) -> Self:
        cell = cls(str(value).upper() if isinstance(value, bool) else value)
        cell.value = value
        return cell


def column_index(letters: str) -> int:
    """
    >>> column_index("A"), column_index("AB")
    (0, 27)
    """
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def column_letters(index: int) -> str:
    """
    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


_in_a_command = ContextVar("in_a_command", default=False)


@contextmanager
def naming_options() -> Iterator[None]:
    """Within this, messages name the command-line option that answers them. Pages have a control instead."""
    before = _in_a_command.set(True)
    try:
        yield
    finally:
        _in_a_command.reset(before)


def with_option(message: str, option: str) -> str:
    return f"{message} ({option})" if _in_a_command.get() else message
