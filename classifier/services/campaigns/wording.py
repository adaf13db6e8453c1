"""A lead's wording: its overlapping runs of four words or six Chinese characters, as hashes.

Numbers and punctuation are left out, so a text is the same with another price or phone in it.
"""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from classifier.bayes import Array
from classifier.evidence.arrays import LETTER, SINGLE
from classifier.evidence.batch import Batch, Facts, batches
from classifier.evidence.tokens import Text, Tokens

# Lengths are in thirds of a word, of which a Chinese character counts for two.
WORD, _CHARACTER = 3, 2
_RUN = 4 * WORD
_LONGEST = 400 * WORD
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SPARE_BITS = np.uint64(11)  # what is left is exact as a JSON number


@dataclass(frozen=True)
class Wording:
    runs: list[int]
    starts: list[int]
    ends: list[int]

    @property
    def length(self) -> int:
        return self.ends[-1] if self.ends else 0

    @cached_property
    def keys(self) -> frozenset[int]:
        return frozenset(self.runs)

    def places(self, keys: Container[int]) -> int:
        """The parts of the text that lie within those runs, as one bit for each third of a word."""
        found = 0
        for run, start, end in zip(self.runs, self.starts, self.ends):
            if run in keys:
                found |= (1 << end) - (1 << start)
        return found

    def covered(self, keys: Container[int]) -> int:
        return self.places(keys).bit_count()

    def beyond(self, keys: Collection[int]) -> set[int]:
        """The runs that say more than those do. One that only joins two known sentences does not."""
        known = self.places(keys)
        spans = zip(self.runs, self.starts, self.ends)
        return {run for run, start, end in spans if ((1 << end) - (1 << start)) & ~known}


def _words(text: Text) -> tuple[Tokens, Array]:
    """The words of each lead's details, or of its product if it has none, and their lengths."""
    units = text.units
    classes = text.classes.take(units.starts)
    is_character = (classes == SINGLE) & np.char.isalpha(text.codes.take(units.starts).view("U1"))
    has_details = (np.diff(text.breaks)[1::2] > 1).take(units.fields >> 1)
    chosen = (is_character | (classes == LETTER)) & (units.fields & 1 == has_details)
    return units.where(chosen), np.where(is_character[chosen], _CHARACTER, WORD)


def wordings_of(batch: Batch) -> list[Wording]:
    words, lengths = _words(batch.text)
    leads, ends = words.fields >> 1, lengths.cumsum()
    starts = ends - lengths
    origins = starts.take(leads.searchsorted(leads))
    lasts = ends.searchsorted(starts + _RUN)
    firsts = ((np.append(leads, batch.size).take(lasts) == leads) & (starts - origins < _LONGEST)).nonzero()[
        0
    ]
    lasts, origins = lasts.take(firsts), origins.take(firsts)
    hashes = np.zeros(len(firsts), np.uint64)
    for step in range(_RUN // _CHARACTER):
        hashes = (hashes + words.hashes.take(np.minimum(firsts + step, lasts))) * _MULTIPLIER
    columns = [
        (hashes >> _SPARE_BITS).tolist(),
        (starts.take(firsts) - origins).tolist(),
        (ends.take(lasts) - origins).tolist(),
    ]
    bounds = leads.take(firsts).searchsorted(np.arange(batch.size + 1)).tolist()
    return [Wording(*(column[start:end] for column in columns)) for start, end in pairwise(bounds)]


def read(texts: Sequence[str]) -> list[Wording]:
    """The wording of each text.

    >>> one, other = read(["Pay a fee of $50 to register.", "Hello! PAY a fee of 1,200 to register"])
    >>> other.covered(one.keys) // WORD, other.length // WORD
    (6, 7)
    """
    rows = [Facts(details=text) for text in texts]
    return [wording for batch in batches(rows, "") for wording in wordings_of(batch)]
