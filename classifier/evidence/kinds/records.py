"""The record of one exact value, such as a phone: multinomial, with one token per lead."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from classifier.bayes import Array
from classifier.evidence import gettext_noop
from classifier.evidence.batch import Batch
from classifier.evidence.contacts import company_key
from classifier.evidence.kinds.base import Kind
from classifier.evidence.kinds.text import token_ratios
from classifier.evidence.tables import KeyedTable, Table

_NOTHING = bytes(8)
# Many unrelated buyers write the same short text, such as a bare product name.
_DISTINCTIVE_LENGTH = 40


def keys_of(values: Iterable[str]) -> Array:
    """A 64-bit key for each value, and 0 for an empty one."""
    digests = [blake2b(value.encode(), digest_size=8).digest() if value else _NOTHING for value in values]
    return np.frombuffer(b"".join(digests), "<i8")


class RecordKind(Kind):
    """Gives the value's log-ratio in one column if positive, and in the other if negative."""

    def __init__(self, name: str, title: str, keys: Callable[[Batch], Array]) -> None:
        self.name, self.titles, self.columns, self.keys = name, {name: title}, (name,) * 2, keys

    def new_table(self) -> Table:
        return KeyedTable()

    def observe(self, batch: Batch) -> Array:
        keys = self.keys(batch)
        return keys[keys != 0]

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        counts = table.get(self.keys(batch))
        if own is not None:
            counts = np.maximum(counts - own, 0)
        ratios = token_ratios(table, counts)
        return np.array([np.maximum(ratios, 0), np.minimum(ratios, 0)]).T

    def precedents(self, batch: Batch, table: Table) -> dict[str, tuple[bool | None, Array]]:
        return {self.name: (None, table.get(self.keys(batch))[0])}


def _products(batch: Batch) -> Array:
    breaks, string = batch.text.breaks.tolist(), batch.text.string
    return keys_of([string[start + 1 : end] for start, end in zip(breaks[::2], breaks[1::2])])


def _phones(batch: Batch) -> Array:
    # The leading 1 keeps leading zeros; 18 digits fit the key and exceed any real number.
    return np.array([int("1" + phone.number.lstrip("+")[:17]) if phone else 0 for phone in batch.phones])


def _reposts(batch: Batch) -> Array:
    breaks, string = batch.text.breaks[::2].tolist(), batch.text.string
    texts = [string[start:end].strip() for start, end in pairwise(breaks)]
    rest = zip(batch.flag_combinations.tolist(), batch.quantities.tolist(), batch.phones)
    return keys_of(
        f"{text}\n{other}" if 0 < len(text) < _DISTINCTIVE_LENGTH else text
        for text, other in zip(texts, rest)
    )


FLAG_COMBINATION = RecordKind(
    "flag_combination", gettext_noop("This combination of flags"), lambda batch: batch.flag_combinations
)
PRODUCT = RecordKind("product", gettext_noop("This product's record"), _products)
PHONE = RecordKind("phone", gettext_noop("This phone's record"), _phones)
COMPANY = RecordKind(
    "company", gettext_noop("This company's record"), lambda batch: keys_of(map(company_key, batch.companies))
)
# Counted but never scored: it says how many copies of a lead to hold out together.
REPOSTS = RecordKind("reposts", "", _reposts)
