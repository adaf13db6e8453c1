"""What a kind of evidence must provide. Each kind gives named terms that add up to the log-odds.

There are three sorts. A *counted* kind keeps integer counts, which are exact at every save. What is
*observed on arrival* is stored on the lead, and then counted as any field is. A *fitted* kind has no counts:
its state comes with the weights (see `scoring.shapes`).
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.evidence.flags import UNKNOWN
from classifier.evidence.tables import Table
from classifier.evidence.tokens import Tokens


@dataclass(frozen=True)
class Condition:
    """What some leads have in common in a site's field: a value, or a range from `low` to below `high`."""

    field: str
    value: str | bool | None = None  # "" for an empty cell
    low: float | None = None
    high: float | None = None
    over: str = ""  # another field, where the range is of the ratio of the two


@dataclass(frozen=True)
class Precedent:
    """How many labelled leads were like this one in one respect."""

    value: bool | None  # for evidence that is a yes or a no
    real: int
    fake: int
    among: tuple[int, int] | None = None  # by class, where not every labelled lead can be asked
    conditions: tuple[Condition, ...] = ()

    @classmethod
    def of(
        cls, value: bool | None, counts: Array, among: Array | None = None, *conditions: Condition
    ) -> "Precedent":
        real, fake = counts.tolist()
        return cls(value, real, fake, None if among is None else tuple(among.tolist()), conditions)


class Entries(NamedTuple):
    """Each count that a batch adds to: for which lead, under which key, and by how much."""

    leads: Array
    keys: Array
    amounts: Array | int = 1


class TokenPushes(NamedTuple):
    tokens: Tokens
    pushes: Array
    counts: Array


class Kind(ABC):
    """A counted kind."""

    name: str
    #: The terms this kind adds to an explanation, with their titles.
    titles: dict[str, str]
    #: The term that each column of `features` belongs to.
    columns: tuple[str, ...]
    #: Columns that are not log-ratios, whose weights may therefore be negative.
    unsigned: tuple[int, ...] = ()
    #: Columns whose weights start at 1, and not at 0, so that they count before any label bears on them.
    trusted: tuple[int, ...] = ()
    #: Where reasons are given in a few words, the term that this kind's are added to.
    reason = ""
    #: For each term of a site's own field, the names to put into its title.
    title_names: Mapping[str, tuple[str, ...]] = {}

    @property
    def column_keys(self) -> tuple[str, ...]:
        """What each column's weight is stored under."""
        return self.columns

    @abstractmethod
    def new_table(self) -> Table: ...

    @abstractmethod
    def entries(self, batch: Batch) -> Entries: ...

    def observe(self, batch: Batch) -> Array:
        """What the leads add to their class's counts, in the form that `tally` takes. Key 0 is no value."""
        keys = self.entries(batch).keys
        return keys[keys != 0]

    def tally(self, observed: Sequence[Array]) -> tuple[Array, Array]:
        """Distinct keys and their amounts. By default, each observation is one key met once."""
        return np.unique(np.concatenate(observed), return_counts=True)

    @abstractmethod
    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        """A row per lead. `own` is what to leave out of the counts, by entry and class."""

    def answers(self, batch: Batch) -> Array | int:
        """For terms that are a yes or a no: 1 or 0 by lead and term."""
        return UNKNOWN

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        """For the first lead, by term: is it so, and how many labelled leads were the same?"""
        return {}

    def token_pushes(self, batch: Batch, table: Table, weights: Array) -> TokenPushes | None:
        """For a kind that reads the text: each token's share of its term, given its columns' weights."""
        return None


def without(counts: Array, own: Array | None) -> Array:
    return counts if own is None else np.maximum(counts - own, 0)


class SummedKind(Kind):
    """A kind whose counts are a few sums, to which every lead contributes."""

    shape: tuple[int, ...]

    @abstractmethod
    def statistics(self, batch: Batch) -> Array:
        """Integers shaped (leads, *shape)."""

    def new_table(self) -> Table:
        return Table(int(np.prod(self.shape)), np.int64)

    def entries(self, batch: Batch) -> Entries:
        amounts = self.statistics(batch).reshape(batch.size, -1)
        leads, keys = np.indices(amounts.shape).reshape(2, -1)
        return Entries(leads, keys, amounts.ravel())

    def observe(self, batch: Batch) -> Array:
        return self.statistics(batch).sum(axis=0).ravel()

    def tally(self, observed: Sequence[Array]) -> tuple[Array, Array]:
        return np.arange(len(observed[0])), sum(observed[1:], observed[0])

    def sums(self, batch: Batch, table: Table, own: Array | None) -> Array:
        """The counts shaped (*shape, classes), with a leading axis of leads if `own` is given."""
        counts = table.cells.reshape(*self.shape, 2)
        return counts if own is None else without(counts, own.reshape(batch.size, *counts.shape))
