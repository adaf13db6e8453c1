"""Log quantity and log text length: Gaussian. Round ranges of each are counted too, for its reason."""

from collections.abc import Mapping, Sequence

import numpy as np

from classifier.bayes import Array, gaussian
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import Condition, Precedent, SummedKind, without
from classifier.evidence.ranges import telling_range
from classifier.evidence.tables import Table

_ADDED_VARIANCE = 0.05
# Real sizes have heavier tails than a Gaussian, so a far-out value must not decide alone.
_LIMIT = 3.0
_EDGES = np.array([0, *(step * 10.0**power for power in range(10) for step in (1, 2, 5)), np.inf])
_BINS = len(_EDGES)  # the last is for no value
_SUMS = 6
# What each size is called beside a range.
NAMES = (gettext_noop("Quantity"), gettext_noop("Length of the text (characters)"))


def _precedent(name: str, counts: Array, here: int, push: float) -> Precedent:
    """`counts` are by bin and class, and `here` is the lead's bin."""
    if here == _BINS - 1:
        return Precedent.of(None, counts[here], counts.sum(axis=0), Condition(name, ""))
    running = np.concatenate([[[0, 0]], counts[:-1].cumsum(axis=0)])
    low, high = telling_range(running, here + 1, running[-1], push)
    below = running.sum(axis=1)
    if below[high] - below[low] in (0, below[-1]):
        # No range parts the classes. Its own bin, or the whole gap that it lies in, says how rare it is.
        alike = (below == below[here]).nonzero()[0].tolist()
        low, high = (alike[0], alike[-1]) if here + 1 in alike else (here, here + 1)
    start, end = (float(_EDGES[at]) if 0 < at < _BINS - 1 else None for at in (low, high))
    return Precedent.of(None, running[high] - running[low], running[-1], Condition(name, None, start, end))


class Sizes(SummedKind):
    name = "sizes"
    titles = {"quantity": gettext_noop("Quantity"), "text_length": gettext_noop("Length of the text")}
    columns = tuple(titles)
    shape = (2, 3)

    def new_table(self) -> Table:
        """The sums, and then each size's bins."""
        return Table(_SUMS + len(self.columns) * _BINS, np.int64)

    def _sizes(self, batch: Batch) -> Array:
        return np.array([batch.quantities, batch.text_lengths]).T

    def _values(self, batch: Batch) -> Array:
        return np.log1p(self._sizes(batch))

    def _bins(self, batch: Batch) -> Array:
        return _EDGES.searchsorted(self._sizes(batch), "right") - 1

    def observe(self, batch: Batch) -> Array:
        keys = self._bins(batch) + np.array([0, _BINS])
        return np.append(super().observe(batch), np.bincount(keys.ravel(), minlength=2 * _BINS))

    def tally(self, observed: Sequence[Array]) -> tuple[Array, Array]:
        keys, amounts = super().tally(observed)
        return keys[amounts != 0], amounts[amounts != 0]

    def sums(self, batch: Batch, table: Table, own: Array | None) -> Array:
        counts = table.cells[:_SUMS].reshape(*self.shape, 2)
        return counts if own is None else without(counts, own.reshape(batch.size, *counts.shape))

    def statistics(self, batch: Batch) -> Array:
        return gaussian.statistics(self._values(batch))

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        ratios = gaussian.log_ratios(self._values(batch), self.sums(batch, table, own), _ADDED_VARIANCE)
        return np.minimum(np.maximum(ratios, -_LIMIT), _LIMIT)

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        bins = table.cells[_SUMS:].reshape(-1, _BINS, 2)
        return {
            term: _precedent(name, counts, here, pushes[term])
            for term, name, counts, here in zip(self.columns, NAMES, bins, self._bins(batch)[0].tolist())
            if term in pushes
        }
