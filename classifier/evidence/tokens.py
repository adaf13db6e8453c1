"""Words and character runs of a whole batch, found and hashed with array operations."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.arrays import BLANK, BREAK, SINGLE, SPACE, FoldedFields

# Arrays of no dimensions, which numpy takes up more quickly than it does scalars.
_BASE = np.array(0x9E3779B1, np.uint32)
_INVERSE = np.uint32(pow(int(_BASE), -1, 2**32))
_MIXER = np.array(0x85EBCA6B, np.uint32)
_HALF = np.array(15, np.uint32)


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    forward, back = (np.full(2**bits, base).cumprod(dtype=np.uint32) for base in (_BASE, _INVERSE))
    return forward, back


def mixed(hashes: Array) -> Array:
    """Spread 32-bit values over all their bits."""
    hashes = hashes * _MIXER
    hashes ^= hashes >> _HALF
    hashes *= _BASE
    return hashes


class Tokens(NamedTuple):
    """Each occurrence of a token: the field it is in, its hash, and its span in the folded text."""

    fields: Array
    hashes: Array
    starts: Array
    ends: Array

    def where(self, chosen: Array) -> "Tokens":
        return Tokens(self.fields[chosen], self.hashes[chosen], self.starts[chosen], self.ends[chosen])


class Text(FoldedFields):
    """Folded fields that can be cut into tokens."""

    @cached_property
    def _values(self) -> Array:
        codes = self.codes.copy()
        codes[self.breaks] = SPACE
        return mixed(codes)

    @cached_property
    def _field_at(self) -> Array:
        return np.arange(len(self.breaks) - 1, dtype=np.uint32).repeat(self.breaks[1:] - self.breaks[:-1])

    @cached_property
    def _units_and_pairs(self) -> tuple[Tokens, int]:
        classes = self.classes
        edge = (classes[1:] != classes[:-1]) | (classes[1:] == SINGLE)
        filled = classes != BLANK
        before, lasts = (edge & filled[1:]).nonzero()[0], (edge & filled[:-1]).nonzero()[0]
        starts, ends = before + 1, lasts + 1
        units = len(starts)
        fields = self._field_at.take(starts)
        firsts = (fields[1:] == fields[:-1]).nonzero()[0]

        # A span's polynomial hash is a difference of running sums, moved back to position 0.
        forward, back = _powers(max(len(classes).bit_length(), 17))
        running = (self._values * forward[: len(classes)]).cumsum(dtype=np.uint32)
        hashes = (running.take(lasts) - running.take(before)) * back.take(starts)
        pair_hashes = mixed(hashes[:-1]) + hashes[1:]
        tokens = Tokens(
            np.concatenate([fields, fields.take(firsts)]),
            np.concatenate([hashes, pair_hashes.take(firsts)]),
            np.concatenate([starts, starts.take(firsts)]),
            np.concatenate([ends, ends[1:].take(firsts)]),
        )
        return tokens, units

    @property
    def words(self) -> Tokens:
        """Units, then each pair of neighbouring units."""
        return self._units_and_pairs[0]

    @property
    def units(self) -> Tokens:
        """Runs of letters, runs of digits, single Chinese characters and punctuation marks."""
        words, count = self._units_and_pairs
        return Tokens(words.fields[:count], words.hashes[:count], words.starts[:count], words.ends[:count])

    @cached_property
    def grams(self) -> Tokens:
        """Every run of four characters, with a field's edges read as spaces."""
        inside = self.codes != BREAK
        starts = (inside[1:-2] & inside[2:-1]).nonzero()[0]
        pairs = self._values[:-1] * _BASE + self._values[1:]
        hashes = pairs[:-2] * _MIXER + pairs[2:]
        return Tokens(self._field_at.take(starts), hashes.take(starts), starts, starts + 4)
