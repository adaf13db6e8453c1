"""Log quantity and log text length: Gaussian."""

import numpy as np

from classifier.bayes import Array, gaussian
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import SummedKind
from classifier.evidence.tables import Table

_ADDED_VARIANCE = 0.05
# Real sizes have heavier tails than a Gaussian, so a far-out value must not decide alone.
_LIMIT = 3.0


class Sizes(SummedKind):
    name = "sizes"
    titles = {"quantity": gettext_noop("Quantity"), "text_length": gettext_noop("Length of the text")}
    columns = tuple(titles)
    shape = (2, 3)

    def _values(self, batch: Batch) -> Array:
        return np.log1p(np.array([batch.quantities, batch.text_lengths]).T)

    def statistics(self, batch: Batch) -> Array:
        return gaussian.statistics(self._values(batch))

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        ratios = gaussian.log_ratios(self._values(batch), self.sums(batch, table, own), _ADDED_VARIANCE)
        return np.minimum(np.maximum(ratios, -_LIMIT), _LIMIT)
