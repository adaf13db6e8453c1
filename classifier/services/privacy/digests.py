"""Keyed digests, which can confirm a contact but do not show it."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from classifier.bayes import Array
from classifier.models import DigestKey

_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")


@dataclass(frozen=True)
class Digester:
    key: bytes

    @classmethod
    def load(cls) -> "Digester":
        return cls(bytes.fromhex(DigestKey.objects.get_or_create(pk=1)[0].key))

    def digest(self, text: str) -> str:
        return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16, key=self.key).hexdigest()

    def stand_in(self, external_id: str) -> str:
        """It has no digits, so that nothing reads it as a number."""
        return "erased-" + self.digest(external_id)[:16].translate(_LETTERS)

    def rolling_hashes(self, text: str, lengths: Collection[int]) -> Iterator[tuple[int, Array]]:
        """For each of the lengths, a 32-bit hash of the stretch that starts at each character."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        factor, hashes = np.uint32(int.from_bytes(self.key[:4]) | 1), np.zeros(len(codes) + 1, np.uint32)
        for length in range(1, min(max(lengths), len(codes)) + 1):
            hashes = (hashes[:-1] + codes[length - 1 :]) * factor
            if length in lengths:
                yield length, hashes
