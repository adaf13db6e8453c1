"""The four flags: categorical."""

from collections.abc import Mapping

from classifier.bayes import Array, categorical
from classifier.evidence.batch import Batch
from classifier.evidence.flags import FLAG_TITLES, FLAGS, UNKNOWN
from classifier.evidence.kinds.base import Precedent, SummedKind
from classifier.evidence.tables import Table


class Flags(SummedKind):
    name = "flags"
    titles = FLAG_TITLES
    columns = FLAGS
    trusted = tuple(range(len(FLAGS)))
    shape = (len(FLAGS), 2)

    def statistics(self, batch: Batch) -> Array:
        return categorical.statistics(batch.flags, 2)

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        return categorical.log_ratios(batch.flags, self.sums(batch, table, own), alpha)

    def answers(self, batch: Batch) -> Array:
        return batch.flags

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        return {
            flag: Precedent.of(bool(value), counts[value], counts.sum(axis=0))
            for flag, value, counts in zip(FLAGS, batch.flags[0], self.sums(batch, table, None))
            if value != UNKNOWN
        }
