"""Tokens of the product and details: multinomial over hashed buckets, each counted once per lead."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classifier.bayes import Array, multinomial
from classifier.evidence import gettext_noop
from classifier.evidence.batch import BUCKET_BITS, MAX_LEADS, Batch
from classifier.evidence.kinds.base import Entries, Kind, TokenPushes, without
from classifier.evidence.tables import Table
from classifier.evidence.tokens import Tokens, mixed

TOKEN_ALPHA = 0.1
_CROWDING = 0.5
_BUCKET_MASK = np.array(2**BUCKET_BITS - 1, np.uint32)
_FIRST_KEYS = np.arange(MAX_LEADS + 1, dtype=np.uint32) << BUCKET_BITS


class Channel(NamedTuple):
    """The distinct tokens of each lead, as buckets ordered by lead."""

    buckets: Array
    starts: Array
    sizes: Array
    scales: Array  # 1 / sqrt(size + 1), and 0 for no tokens

    @classmethod
    def of(cls, buckets: Array, bounds: Array) -> "Channel":
        sizes = bounds[1:] - bounds[:-1]
        return cls(buckets, bounds[:-1], sizes, np.sign(sizes) / np.sqrt(sizes + 1.0))


class TokenKind(Kind):
    """Gives the sums of the positive and of the negative log-ratios over sqrt(n + 1), and log(n + 1)."""

    unsigned = (2,)
    reason = "words"

    def __init__(self, name: str, title: str, tokens: Callable[[Batch], Tokens], bits: int) -> None:
        self.name, self.titles, self.columns = name, {name: title}, (name,) * 3
        self.tokens, self._bits, self._shift = tokens, bits, np.array(32 - bits, np.uint32)

    def new_table(self) -> Table:
        return Table(2**self._bits)

    def alphas(self, table: Table) -> list[float]:
        """These grow with the average bucket's count, so that collisions in a full table are not evidence."""
        return [TOKEN_ALPHA + _CROWDING * total / 2**self._bits for total in table.totals.tolist()]

    def ratios(self, table: Table, counts: Array) -> Array:
        return multinomial.log_ratios(counts, table.totals, table.vocabulary, self.alphas(table))

    def buckets(self, tokens: Tokens) -> Array:
        return mixed(tokens.hashes) >> self._shift

    def channel(self, batch: Batch) -> Channel:
        return batch.once(self._distinct)

    def _distinct(self, batch: Batch) -> Channel:
        tokens = batch.once(self.tokens)
        keys = self.buckets(tokens)
        keys |= tokens.fields >> 1 << BUCKET_BITS
        keys.sort()
        first = np.empty(len(keys), bool)
        first[:1] = True
        np.not_equal(keys[1:], keys[:-1], out=first[1:])
        keys = keys.compress(first)
        return Channel.of(keys & _BUCKET_MASK, keys.searchsorted(_FIRST_KEYS[: batch.size + 1]))

    def entries(self, batch: Batch) -> Entries:
        channel = self.channel(batch)
        return Entries(np.arange(batch.size).repeat(channel.sizes), channel.buckets)

    def observe(self, batch: Batch) -> Array:
        return self.channel(batch).buckets

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        channel = self.channel(batch)
        sizes, counts = channel.sizes, without(table.get(channel.buckets), own)
        ratios = self.ratios(table, counts)
        # A 0 after the last lead gives an empty one somewhere to start; its sums are cleared below.
        sides = np.zeros((2, len(ratios) + 1))
        np.maximum(ratios, 0.0, out=sides[0, :-1])
        np.minimum(ratios, 0.0, out=sides[1, :-1])
        found = np.empty((3, batch.size))
        np.add.reduceat(sides, channel.starts, axis=1, out=found[:2])
        found[:2] *= channel.scales
        np.log1p(sizes, out=found[2])
        return found.T

    def token_pushes(self, batch: Batch, table: Table, weights: Array) -> TokenPushes:
        tokens, (for_fake, for_real, _length) = batch.once(self.tokens), weights
        counts = table.get(self.buckets(tokens))
        ratios = self.ratios(table, counts)
        ratios *= np.where(ratios > 0, for_fake, for_real)
        return TokenPushes(tokens, ratios * self.channel(batch).scales.take(tokens.fields >> 1), counts)


def _product_with_flags(batch: Batch) -> Tokens:
    units = batch.text.units
    units = units.where(((units.fields & 1) == 0).nonzero()[0])
    combinations = batch.flag_combinations.astype(np.uint32).take(units.fields >> 1)
    return Tokens(units.fields, mixed(units.hashes) + combinations, units.starts, units.ends)


WORDS = TokenKind("words", gettext_noop("Words"), lambda batch: batch.text.words, BUCKET_BITS)
SPELLING = TokenKind(
    "spelling", gettext_noop("Runs of four characters"), lambda batch: batch.text.grams, BUCKET_BITS
)
PRODUCT_WITH_FLAGS = TokenKind(
    "product_with_flags", gettext_noop("Product words with these flags"), _product_with_flags, 20
)
