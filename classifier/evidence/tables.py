"""Tables of counts by key and class. Every change is an addition, so it can be taken back exactly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array

_SLICE = 2**18
_SPARE_ROWS = 2**13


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

    `cells` has a row for each settled key, in their order; row 0 stays zero and stands for every key
    not met. New keys take spare rows after those, so that adding one does not copy a million.
    """

    def __init__(self) -> None:
        super().__init__(1 + _SPARE_ROWS)
        self._settled = np.array([np.iinfo(np.int64).min])
        self._recent = self._recent_rows = np.zeros(0, np.int64)

    def _rows(self, keys: Array) -> Array:
        rows = self._settled.searchsorted(keys)
        rows *= self._settled.take(rows, mode="clip") == keys
        if len(self._recent):
            places = self._recent.searchsorted(keys)
            rows += self._recent_rows.take(places, mode="clip") * (
                self._recent.take(places, mode="clip") == keys
            )
        return rows

    def _settle(self, spare: int = _SPARE_ROWS) -> None:
        places, size = self._settled.searchsorted(self._recent), len(self._settled)
        # Each row as one number, since numpy is slow to move rows of two.
        rows = self.cells.view(np.int64).ravel()
        merged = np.insert(rows[:size], places, rows.take(self._recent_rows))
        self.cells = np.concatenate([merged, np.zeros(spare, np.int64)]).view(np.int32).reshape(-1, 2)
        self._settled = np.insert(self._settled, places, self._recent)
        self._recent = self._recent_rows = np.zeros(0, np.int64)

    def get(self, keys: Array) -> Array:
        return self.cells.take(self._rows(keys), axis=0)

    def add(self, label: int, keys: Array, amounts: Array) -> None:
        rows = self._rows(keys)
        if len(new := (rows == 0).nonzero()[0]):
            if len(self._settled) + len(self._recent) + len(new) > len(self.cells):
                self._settle(max(len(new), _SPARE_ROWS))
                rows = self._rows(keys)
            rows[new] = len(self._settled) + len(self._recent) + np.arange(len(new))
            places = self._recent.searchsorted(keys[new])
            self._recent = np.insert(self._recent, places, keys[new])
            self._recent_rows = np.insert(self._recent_rows, places, rows[new])
        super().add(label, rows, amounts)
        if len(self._recent) >= _SPARE_ROWS:
            self._settle()

    def contents(self, label: int) -> Iterator[tuple[Array, Array]]:
        self._settle()
        return ((self._settled[rows], counts) for rows, counts in super().contents(label))

    def between(self, low: int, high: int) -> tuple[Array, Array]:
        """The keys from `low` to `high` that have counts, in order, and their counts."""
        known = [
            keys[keys.searchsorted(low) : keys.searchsorted(high, "right")]
            for keys in (self._settled, self._recent)
        ]
        keys = np.sort(np.concatenate(known))
        counts = self.get(keys)
        return keys[counts.any(axis=1)], counts[counts.any(axis=1)]
