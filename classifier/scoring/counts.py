"""All that naive Bayes knows, as one sum over the labelled leads."""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.evidence.batch import Rows, batches
from classifier.evidence.kinds import FLAG_KIND, Kinds
from classifier.evidence.tables import Change, Table

# How a lead came to have a label; see `models.Origin`.
ORIGINS = (None, "asked", "complete", "picked", "example")
_BATCHES_PER_TALLY = 24
# A site's fields share one table, so every site has the same tables.
_COUNTED = Kinds("").counted


def changes_for(
    rows: Rows, label: int, kinds: Kinds, sign: int = 1, origin: str | None = None
) -> Iterator[Change]:
    """What learning these leads adds to the counts, or with sign -1 what unlearning them does."""
    if rows:
        yield Change("leads", label, np.array([ORIGINS.index(origin)]), np.array([sign * len(rows)]))
    observed = ([kind.observe(batch) for kind in kinds.counted] for batch in batches(rows, kinds.region))
    while group := list(islice(observed, _BATCHES_PER_TALLY)):
        for kind, observations in zip(kinds.counted, zip(*group)):
            keys, amounts = kind.tally(observations)
            if len(keys):
                yield Change(kind.name, label, keys, sign * amounts)


class Counts:
    def __init__(self) -> None:
        self.tables = {kind.name: kind.new_table() for kind in _COUNTED} | {
            "leads": Table(len(ORIGINS), np.int64)
        }

    @property
    def leads(self) -> Array:
        """Labelled leads by class."""
        return self.tables["leads"].totals

    @property
    def by_origin(self) -> dict[str | None, Array]:
        return dict(zip(ORIGINS, self.tables["leads"].cells))

    @property
    def flags(self) -> Array:
        """Labelled leads by flag, value (no, yes) and class."""
        return self.tables[FLAG_KIND.name].cells.reshape(*FLAG_KIND.shape, 2)

    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change.table in self.tables:  # an upgrade's recount may not have replaced them yet
                self.tables[change.table].add(change.label, change.keys, change.amounts)

    def contents(self) -> Iterator[Change]:
        """The changes that turn empty counts into these."""
        for name, table in self.tables.items():
            for label in (REAL, FAKE):
                for keys, amounts in table.contents(label):
                    yield Change(name, label, keys, amounts)

    def differences(self, other: "Counts") -> list[str]:
        """The names of the tables that differ."""

        def column(table: Table, label: int) -> list[Array]:
            return [np.concatenate(parts) for parts in zip(*table.contents(label))]

        return [
            name
            for name, table in self.tables.items()
            if not all(
                np.array_equal(ours, theirs)
                for label in (REAL, FAKE)
                for ours, theirs in zip_longest(column(table, label), column(other.tables[name], label))
            )
        ]
