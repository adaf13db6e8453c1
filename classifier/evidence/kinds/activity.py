"""Activity on arrival: each figure falls in a fixed range, which has a record like any other value."""

from collections.abc import Mapping

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.evidence.activity import FIGURES, SUBJECTS, UNKNOWN_COUNT, WINDOWS, counts_of
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import Condition, Entries, Kind, Precedent, without
from classifier.evidence.tables import Table

_STARTS = (0, 1, 2, 4, 8, 16, 32)  # of the ranges
_RANGE_OF = np.searchsorted(_STARTS, np.arange(UNKNOWN_COUNT + 1), "right") - 1
_FIRST_KEYS = 1 + len(_STARTS) * np.arange(len(FIGURES))
# A range is smoothed as if this many more leads fell in it, in the classes' proportions.
_SMOOTHING = 4.0


def _keys(batch: Batch) -> Array:
    """By lead and figure, and 0 where the figure is unknown."""
    counts = batch.once(counts_of)
    return (_RANGE_OF.take(counts) + _FIRST_KEYS) * (counts != UNKNOWN_COUNT)


def _totals(table: Table) -> Array:
    """By figure and class: the labelled leads of which it is known."""
    return table.cells[1:].reshape(len(FIGURES), len(_STARTS), 2).sum(axis=1)


class Activity(Kind):
    """A log-ratio for each figure, among the labelled leads that have it, and a term for each subject."""

    name = "activity"
    titles = {f"activity_{subject}": title for subject, title in SUBJECTS.items()}
    columns = tuple(term for term in titles for _window in WINDOWS)

    def new_table(self) -> Table:
        return Table(1 + len(FIGURES) * len(_STARTS))

    def entries(self, batch: Batch) -> Entries:
        return Entries(np.arange(batch.size).repeat(len(FIGURES)), batch.once(_keys).ravel())

    def known(self, batch: Batch) -> Array:
        """By lead and column."""
        return batch.once(_keys) != 0

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        keys = batch.once(_keys)
        if not table.totals.all():
            return np.zeros(keys.shape)
        counts, totals = without(table.get(keys.ravel()), own).reshape(*keys.shape, 2), _totals(table)
        # Each count over the count that smoothing adds to its class.
        added = _SMOOTHING * totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)
        lifts = 1 + counts / np.where(totals.all(axis=1, keepdims=True), added, np.inf)
        return np.log(lifts[..., FAKE] / lifts[..., REAL])

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        """For each subject, the window that best shows the way that its term pushes."""
        found: dict[str, Precedent] = {}
        if pushes.keys().isdisjoint(self.titles):
            return found
        keys, titles, totals = batch.once(_keys)[0], list(FIGURES.values()), _totals(table)
        ratios = self.features(batch, table, 0, None).reshape(len(SUBJECTS), len(WINDOWS))
        for subject, term in enumerate(self.titles):
            if term in pushes:
                place = subject * len(WINDOWS) + int((ratios[subject] * pushes[term]).argmax())
                if keys[place]:
                    low, high, *_ = *_STARTS[keys[place] - _FIRST_KEYS[place] :], None
                    condition = Condition(titles[place], low=low, high=high)
                    found[term] = Precedent.of(None, table.cells[keys[place]], totals[place], condition)
        return found
