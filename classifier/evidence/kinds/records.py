"""The record of one exact value, such as a phone: multinomial, with one token per lead."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from xxhash import xxh3_64_intdigest

from classifier.bayes import Array, multinomial
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.flags import FLAGS
from classifier.evidence.kinds.base import Entries, Kind, Precedent, without
from classifier.evidence.kinds.text import TOKEN_ALPHA
from classifier.evidence.placeholders import identifying_key, is_placeholder_phone
from classifier.evidence.tables import KeyedTable, Table

_SIDES = np.array([1.0, -1.0])


def keys_of(values: Iterable[str]) -> Array:
    """A 64-bit key for each value, and 0 for an empty one."""
    keys = [xxh3_64_intdigest(value.encode()) if value else 0 for value in values]
    return np.array(keys, np.uint64).view(np.int64)


class RecordKind(Kind):
    """Gives the value's log-ratio in one column if positive, and in the other if negative."""

    def __init__(self, name: str, title: str, keys: Callable[[Batch], Array], size: int = 0) -> None:
        """`size` is for keys that are known to lie below it."""
        self.name, self.titles, self.columns, self.keys = name, {name: title}, (name,) * 2, keys
        self._size = size

    def new_table(self) -> Table:
        return Table(self._size) if self._size else KeyedTable()

    def entries(self, batch: Batch) -> Entries:
        return Entries(np.arange(batch.size), batch.once(self.keys))

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        counts = without(table.get(batch.once(self.keys)), own)
        ratios = multinomial.log_ratios(counts, table.totals, table.vocabulary, (TOKEN_ALPHA, TOKEN_ALPHA))
        return np.maximum(ratios[:, None] * _SIDES, 0) * _SIDES

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        return {self.name: Precedent.of(None, table.get(batch.once(self.keys))[0])}


def _products(batch: Batch) -> Array:
    breaks, string = batch.text.breaks.tolist(), batch.text.string
    return keys_of([string[start + 1 : end] for start, end in zip(breaks[::2], breaks[1::2])])


def _phones(batch: Batch) -> Array:
    return keys_of(["" if is_placeholder_phone(number) else number for number, _is_valid in batch.phones])


def _companies(batch: Batch) -> Array:
    return keys_of(map(identifying_key, batch.companies))


FLAG_COMBINATION = RecordKind(
    "flag_combination",
    gettext_noop("This combination of flags"),
    lambda batch: batch.flag_combinations,
    3 ** len(FLAGS),
)
PRODUCT = RecordKind("product", gettext_noop("This product's record"), _products)
PHONE = RecordKind("phone", gettext_noop("This phone's record"), _phones)
COMPANY = RecordKind("company", gettext_noop("This company's record"), _companies)
