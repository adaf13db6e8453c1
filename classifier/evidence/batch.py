"""Leads as columns, and the readings that several kinds of evidence share."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from classifier.bayes import Array
from classifier.evidence.contacts import first_phones
from classifier.evidence.flags import FLAGS, UNKNOWN
from classifier.evidence.tokens import Text

# A lead's number within its batch and a token's bucket share one 32-bit sort key.
BUCKET_BITS = 22
MAX_LEADS = 2 ** (32 - BUCKET_BITS) - 1
# Small enough for the working arrays to stay in the processor's cache.
_MAX_CHARACTERS = 60_000
_POWERS_OF_THREE = 3 ** np.arange(len(FLAGS))
_FLAG_CODES = {None: UNKNOWN, False: 0, True: 1}


class Facts(NamedTuple):
    """All that the model reads of a lead. Any tuple in this order will do."""

    product: str = ""
    details: str | None = None
    quantity: float | None = None
    phone: str = ""
    company: str = ""
    in_lexicon: bool | None = None
    phone_verified: bool | None = None
    has_details: bool | None = None
    is_member: bool | None = None


T = TypeVar("T")
Rows = Sequence[Sequence[Any]]


class Batch:
    """A few leads, read once however many kinds of evidence ask."""

    def __init__(self, rows: Rows, region: str) -> None:
        self.size, self.region = len(rows), region
        columns = list(zip(*rows))
        self.products, self.details, self._quantities, self.phone_fields, self.companies = columns[:5]
        codes = [list(map(_FLAG_CODES.__getitem__, column)) for column in columns[5 : 5 + len(FLAGS)]]
        self.flags = np.array(codes).T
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
            [q if q is not None and 0 <= q < math.inf else math.nan for q in self._quantities], float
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
    characters = list(accumulate([len(row[0]) + len(row[1] or "") for row in rows], initial=0))
    start = 0
    while start < len(rows):
        end = min(bisect_left(characters, characters[start] + _MAX_CHARACTERS), start + MAX_LEADS)
        yield Batch(rows[start:end], region)
        start = end
