"""Spellings such as 01/02/2027 and 1.200, which only the rest of their column can settle."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from classifier.files import CellError

T = TypeVar("T")


class Convention:
    def __init__(self, chosen: str = "") -> None:
        self._chosen = chosen
        self._possible: set[str] | None = None
        self._assumed: set[str] = set()
        self._may_assume = True

    def pick(self, readings: Mapping[str, T], question: Callable[[], str], usual: str = "") -> T:
        """`readings` holds the cell's value under each convention that can read it."""
        if self._chosen in readings:
            return readings[self._chosen]
        self._possible = set(readings) if self._possible is None else self._possible & set(readings)
        values = set(readings.values())
        if len(values) == 1 and not self._chosen:
            return values.pop()
        self._assumed.add(usual)
        if usual and self._may_assume and not self._chosen:
            return readings[usual]
        raise CellError(question())

    def settle(self) -> bool:
        """After reading the whole column: True if what was learned calls for reading it again."""
        assumed, self._assumed = self._assumed, set()
        if self._chosen or not assumed or not self._may_assume or self._possible is None:
            return False
        if len(self._possible) == 1:
            [self._chosen] = self._possible
            return assumed != self._possible
        self._may_assume = bool(self._possible)
        return not self._may_assume
