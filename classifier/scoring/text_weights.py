"""Fitted evidence: each token's weight beside the other tokens.

Counts alone cannot tell that two tokens say the same thing, and so count it twice.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import BUCKET_BITS, Batch
from classifier.evidence.kinds import text
from classifier.evidence.kinds.base import Kind, TokenPushes

KINDS = (text.WORDS, text.SPELLING)
# Fewer than the counts have: they are fitted on a sample, and this many stay in the processor's cache.
SLOTS = 2**20
_SHIFT = np.array(BUCKET_BITS - 20, np.uint32)


def slots(buckets: Array) -> Array:
    return buckets >> _SHIFT


@dataclass(frozen=True, eq=False)
class TextWeights:
    """A lead's push is the sum of its tokens' weights over sqrt(tokens + 1), for each of `KINDS`."""

    values: Array  # by kind and slot

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> "TextWeights":
        return cls(
            np.frombuffer(zlib.decompress(stored), "<f2").astype(np.float32).reshape(len(KINDS), SLOTS)
        )

    def as_bytes(self) -> bytes:
        return zlib.compress(self.values.astype("<f2").tobytes(), 1)

    def pushes(self, batch: Batch) -> Array:
        """By lead and kind."""
        found = np.empty((len(KINDS), batch.size))
        for kind, values, sums in zip(KINDS, self.values, found):
            channel = kind.channel(batch)
            # A 0 after the last lead gives an empty one somewhere to start; its scale is 0.
            weights = np.zeros(len(channel.buckets) + 1)
            weights[:-1] = values.take(slots(channel.buckets))
            np.multiply(np.add.reduceat(weights, channel.starts), channel.scales, out=sums)
        return found.T

    def added_to(self, counted: TokenPushes, kind: Kind, batch: Batch, coefficient: float) -> TokenPushes:
        """So that a token still has one push."""
        for fitted, values in zip(KINDS, self.values):
            if fitted is kind:
                scales = fitted.channel(batch).scales.take(counted.tokens.fields >> 1)
                own = values.take(slots(fitted.buckets(counted.tokens))) * (coefficient * scales)
                return counted._replace(pushes=counted.pushes + own)
        return counted
