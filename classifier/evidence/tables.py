"""Tables of counts by key and class. Every change is an addition, so it can be taken back exactly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array

_SLICE = 2**18


@dataclass(frozen=True)
class Change:
    """Amounts to add to one class of one table. The keys are sorted and distinct."""

    table: str
    label: int
    keys: Array
    amounts: Array


def _seen(counts: Array) -> int:
    return int(np.count_nonzero(counts[:, REAL] | counts[:, FAKE]))


class Table:
    """Counts for the keys 0 to size - 1, with the totals and vocabulary that smoothing needs."""

    def __init__(self, size: int, dtype: type = np.int32) -> None:
        self.cells: Array = np.zeros((size, 2), dtype)
        self.totals = np.zeros(2, np.int64)
        self.vocabulary = 0

    def get(self, keys: Array) -> Array:
        return self.cells.take(keys, axis=0)

    def add(self, label: int, keys: Array, amounts: Array) -> None:
        counts = self.cells.take(keys, axis=0)
        self.vocabulary -= _seen(counts)
        counts[:, label] += amounts
        self.vocabulary += _seen(counts)
        self.totals[label] += amounts.sum()
        self.cells[:, label][keys] = counts[:, label]

    def contents(self, label: int) -> Iterator[tuple[Array, Array]]:
        """The keys and counts that are not zero, a slice at a time."""
        if self.vocabulary:
            for start in range(0, len(self.cells), _SLICE):
                column = self.cells[start : start + _SLICE, label]
                if len(places := (column != 0).nonzero()[0]):
                    yield places + start, column[places]


class KeyedTable(Table):
    """Counts for any 64-bit keys, so that two contacts never share a record.

    A key leads to a row of `cells`; row 0 stays zero and stands for every key not met. New keys
    wait in a short sorted list, so that adding one does not copy a million.
    """

    def __init__(self) -> None:
        super().__init__(1)
        self._used = 1
        self._settled = self._recent = (np.zeros(0, np.int64), np.zeros(0, np.int32))

    def _rows(self, keys: Array) -> Array:
        found = np.zeros(len(keys), np.int32)
        for known, rows in (self._settled, self._recent):
            if len(known):
                places = known.searchsorted(keys)
                found += rows.take(places, mode="clip") * (known.take(places, mode="clip") == keys)
        return found

    @staticmethod
    def _merged(index: tuple[Array, Array], keys: Array, rows: Array) -> tuple[Array, Array]:
        places = index[0].searchsorted(keys)
        return np.insert(index[0], places, keys), np.insert(index[1], places, rows)

    def _settle(self) -> None:
        self._settled = self._merged(self._settled, *self._recent)
        self._recent = (np.zeros(0, np.int64), np.zeros(0, np.int32))

    def get(self, keys: Array) -> Array:
        return super().get(self._rows(keys))

    def add(self, label: int, keys: Array, amounts: Array) -> None:
        rows = self._rows(keys)
        if len(new := (rows == 0).nonzero()[0]):
            rows[new] = np.arange(self._used, self._used + len(new))
            self._used += len(new)
            if self._used > len(self.cells):
                grown = np.zeros((self._used * 3 // 2, 2), self.cells.dtype)
                grown[: len(self.cells)] = self.cells
                self.cells = grown
            self._recent = self._merged(self._recent, keys[new], rows[new])
            if len(self._recent[0]) > 2**14:
                self._settle()
        super().add(label, rows, amounts)

    def contents(self, label: int) -> Iterator[tuple[Array, Array]]:
        self._settle()
        keys, rows = self._settled
        for start in range(0, len(keys), _SLICE):
            column = self.cells[rows[start : start + _SLICE], label]
            if len(places := column.nonzero()[0]):
                yield keys[places + start], column[places]
