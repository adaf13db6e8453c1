"""What a kind of evidence must provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.evidence.flags import UNKNOWN
from classifier.evidence.tables import Table


class Kind(ABC):
    name: str
    #: The terms this kind adds to an explanation, with their titles.
    titles: dict[str, str]
    #: The term that each column of `features` belongs to.
    columns: tuple[str, ...]
    #: Columns that are not log-ratios, whose weights may therefore be negative.
    unsigned: tuple[int, ...] = ()

    @abstractmethod
    def new_table(self) -> Table: ...

    @abstractmethod
    def observe(self, batch: Batch) -> Array:
        """What the leads add to their class's counts, in the form that `tally` takes."""

    def tally(self, observed: Sequence[Array]) -> tuple[Array, Array]:
        """Distinct keys and their amounts. By default, each observation is one key met once."""
        return np.unique(np.concatenate(observed), return_counts=True)

    @abstractmethod
    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        """A row per lead. `own` is how many copies of the lead to leave out of each class."""

    def answers(self, batch: Batch) -> Array | int:
        """For terms that are a yes or a no: 1 or 0 by lead and term."""
        return UNKNOWN

    def precedents(self, batch: Batch, table: Table) -> dict[str, tuple[bool | None, Array]]:
        """For the first lead, by term: is it so, and how many labelled leads were the same?"""
        return {}


class SummedKind(Kind):
    """A kind whose counts are a few sums, to which every lead contributes."""

    shape: tuple[int, ...]

    @abstractmethod
    def statistics(self, batch: Batch) -> Array:
        """Integers shaped (leads, *shape)."""

    def new_table(self) -> Table:
        return Table(int(np.prod(self.shape)), np.int64)

    def observe(self, batch: Batch) -> Array:
        return self.statistics(batch).sum(axis=0).ravel()

    def tally(self, observed: Sequence[Array]) -> tuple[Array, Array]:
        return np.arange(len(observed[0])), sum(observed[1:], observed[0])

    def sums(self, batch: Batch, table: Table, own: Array | None) -> Array:
        """The counts shaped (*shape, classes), with a leading axis of leads if `own` is given."""
        counts = table.cells.reshape(*self.shape, 2)
        if own is None:
            return counts
        copies = own.reshape(batch.size, *[1] * len(self.shape), 2)
        return np.maximum(counts - self.statistics(batch)[..., None] * copies, 0)
