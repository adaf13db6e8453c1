"""Leads as columns, and the readings that several kinds of evidence share."""

import math
from bisect import bisect_left
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from classifier.bayes import Array
from classifier.evidence.contacts import first_phones
from classifier.evidence.flags import FLAGS, UNKNOWN
from classifier.evidence.tokens import Text
from classifier.fields import FIELDS

# A lead's number within its batch and a token's bucket share one 32-bit sort key.
BUCKET_BITS = 22
MAX_LEADS = 2 ** (32 - BUCKET_BITS) - 1
# Small enough for the working arrays to stay in the processor's cache.
_MAX_CHARACTERS = 60_000
# A batch's readings take some megabytes, and a page of very long leads is hundreds of batches.
_MOST_BATCHES_KEPT = 40
_POWERS_OF_THREE = 3 ** np.arange(len(FLAGS))
_FLAG_CODES = {None: UNKNOWN, False: 0, True: 1}


def _named_tuple() -> Any:
    learned = {field.name: field.blank for field in FIELDS if field.learned}
    learned |= {"activity": "", "fields": dict[str, str]()}
    return namedtuple("Facts", learned, defaults=learned.values())


class Facts(_named_tuple()):  # type: ignore[misc]
    """All that the model reads of a lead: its learned fields, its activity, and the site's own by key."""

    __slots__ = ()


T = TypeVar("T")
# Facts, or plain tuples in their order, which are quicker to make.
Rows = Sequence[Sequence[Any]]
_texts_of = itemgetter(*map(Facts._fields.index, ("product", "details")))


class Batch:
    """A few leads, read once however many kinds of evidence ask."""

    def __init__(self, rows: Rows, region: str) -> None:
        self.size, self.region = len(rows), region
        self.columns = columns = dict(zip(Facts._fields, zip(*rows), strict=True))
        self.products, self.details = columns["product"], columns["details"]
        self.phone_fields, self.companies = columns["phone"], columns["company"]
        self.flags = np.array([list(map(_FLAG_CODES.__getitem__, columns[flag])) for flag in FLAGS]).T
        self._read: dict[object, Any] = {}

    def once(self, read: Callable[["Batch"], T]) -> T:
        """What `read` makes of this batch, worked out the first time only."""
        if read not in self._read:
            self._read[read] = read(self)
        found: T = self._read[read]
        return found

    @cached_property
    def quantities(self) -> Array:
        """NaN where missing, and where SQL has stored what no form accepts."""
        return np.array(
            [q if q is not None and 0 <= q < math.inf else math.nan for q in self.columns["quantity"]], float
        )

    @cached_property
    def text(self) -> Text:
        """Field 2n is the product of lead n, and field 2n + 1 its details."""
        return Text([field or "" for pair in zip(self.products, self.details) for field in pair])

    @cached_property
    def text_lengths(self) -> Array:
        breaks = self.text.breaks
        return breaks[2::2] - breaks[:-2:2] - 2

    @cached_property
    def phones(self) -> list[tuple[str, bool]]:
        """Each lead's first number, or "", and whether it is valid."""
        return first_phones(self.phone_fields, self.region)

    @cached_property
    def flag_combinations(self) -> Array:
        """0 where no flag is known."""
        return (self.flags + 1) @ _POWERS_OF_THREE


def batches(rows: Rows, region: str) -> Iterator[Batch]:
    if isinstance(rows, Batched) and rows.region == region and rows.batches:
        yield from rows.batches
        return
    lengths = [len(product) + len(details or "") for product, details in map(_texts_of, rows)]
    characters = list(accumulate(lengths, initial=0))
    start = 0
    while start < len(rows):
        end = min(bisect_left(characters, characters[start] + _MAX_CHARACTERS), start + MAX_LEADS)
        yield Batch(rows[start:end], region)
        start = end


class Batched(list[Sequence[Any]]):
    """Rows that keep their batches, so that activity, the model and the rules share one reading of them.

    With too much text to keep, each reads them for itself.
    """

    def __init__(self, rows: Rows, region: str) -> None:
        super().__init__(rows)
        found = list(batches(rows, region))
        self.region, self.batches = region, found if len(found) <= _MOST_BATCHES_KEPT else []

    def set_activity(self, activity: Sequence[str]) -> None:
        """Before anything has read it."""
        start = 0
        for batch in batches(self, self.region):
            end = start + batch.size
            batch.columns["activity"] = tuple(activity[start:end])
            self[start:end] = zip(*batch.columns.values())
            start = end
