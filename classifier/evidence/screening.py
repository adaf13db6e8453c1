"""Which of a batch's texts are worth reading closely, judged with array operations on all of them at once."""

import re
from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array
from classifier.evidence import disguises
from classifier.evidence.folding import JOINING
from classifier.evidence.phone_numbers import DIGITS, SHORTEST
from classifier.evidence.split_words import WIDEST_PIECE, seems_split

# What a character is, as bits. Each has at least one, so that 0 can mean "not met yet".
_LETTER, _GAP, _NUMERAL, _IDEOGRAPH, _LATIN, _JOINT, _TWIN, _RARE = (np.uint8(1 << bit) for bit in range(8))
_BY_OUTLINE = {
    disguises.LATIN: _LETTER | _LATIN,
    disguises.TWIN: _LETTER | _TWIN,
    disguises.FOREIGN: _LETTER,
    disguises.IDEOGRAPH: _LETTER | _IDEOGRAPH,
    disguises.DIGIT: _NUMERAL,
}
_TRAITS = np.zeros(0x110000, np.uint8)
_IS_RARE = re.compile(f"[{JOINING}{disguises.DRESSED}{disguises.ZERO_WIDTH}]").match
_WIDEST_GAP = 9


def _traits(character: str) -> int:
    outline = disguises.OUTLINE[ord(character)]
    return int(
        _BY_OUTLINE.get(outline, _GAP)
        | _NUMERAL * any(map(str.isdecimal, DIGITS[ord(character)]))
        | _JOINT
        * (outline in (disguises.SYMBOL, disguises.SPACE) and character not in disguises.PUNCTUATION - {"/"})
        | _RARE * bool(_IS_RARE(character))
    )


class Screen:
    """`codes` are the characters of many fields, and `breaks` the places of the line break around each."""

    def __init__(self, codes: Array, breaks: Array) -> None:
        self._breaks, self._traits = breaks, _TRAITS.take(codes)
        if not self._traits.all():
            for code in set(codes[self._traits == 0].tolist()):
                _TRAITS[code] = _traits(chr(code))
            self._traits = _TRAITS.take(codes)
        self._gaps, self._is_space = self._having(_GAP), codes == ord(" ")

    def _having(self, trait: np.uint8) -> Array:
        return (self._traits & trait) != 0

    def _by_field(self, places: Array) -> Array:
        return np.diff(places.searchsorted(self._breaks))

    def _within_fields(self, starts: Array, ends: Array) -> Array:
        return self._breaks.searchsorted(starts) == self._breaks.searchsorted(ends)

    def maybe_disguised(self, fields: Sequence[str]) -> list[int]:
        """The fields that `undisguised` might change or name. It depends on no other field."""
        letters, gaps, fewest = self._having(_LETTER), self._gaps, disguises.FEWEST_PIECES
        # Letters that stand alone, with only a gap between each and the next.
        alone = (letters[1:-1] & gaps[:-2] & gaps[2:]).nonzero()[0] + 1
        first, steps = alone[:-1], np.diff(alone)
        first = first[(steps == 2) | ((steps <= _WIDEST_GAP) & gaps.take(first + 2, mode="clip"))]
        first = first[self._within_fields(first, alone.take(alone.searchsorted(first) + 1))]
        suspect = self._by_field(first) >= fewest - 1
        ideographs, joints = self._having(_IDEOGRAPH), self._having(_JOINT)
        suspect |= self._by_field(first[ideographs.take(first) & joints.take(first + 1)]) > 0
        joins = joints[1:-1] & letters[:-2] & letters[2:] & (ideographs[2:] | ~self._is_space[1:-1])
        suspect |= self._by_field(joins.nonzero()[0] + 1) >= np.maximum(fewest, np.diff(self._breaks) // 40)
        spaces = np.add.reduceat(self._is_space, self._breaks[:-1], dtype=np.int32)
        has_short_words = spaces >= np.maximum(fewest, (np.diff(self._breaks) - 1) / WIDEST_PIECE)
        for at in has_short_words.nonzero()[0].tolist():
            suspect[at] |= seems_split(fields[at], fewest)
        if self._traits.max() >= _TWIN:
            rare, twins, latin = [
                self._by_field(self._having(t).nonzero()[0]) > 0 for t in (_RARE, _TWIN, _LATIN)
            ]
            suspect |= rare | (twins & latin)
        found: list[int] = suspect.nonzero()[0].tolist()
        return found

    def digit_runs(self) -> list[tuple[int, int]]:
        """Where enough digits for a phone number follow one another with only gaps between them."""
        places = self._having(_NUMERAL).nonzero()[0]
        if len(places) < SHORTEST:
            return []
        before, after, gaps = places[:-1], places[1:], self._gaps
        steps = after - before
        near = (steps <= _WIDEST_GAP) & gaps.take(before + 1) & gaps.take(after - 1)
        lasts = (~((steps == 1) | (near & self._within_fields(before, after)))).nonzero()[0]
        firsts, lasts = np.append(0, lasts + 1), np.append(lasts, len(places) - 1)
        long = lasts - firsts >= SHORTEST - 1
        return list(zip(places[firsts[long]].tolist(), (places[lasts[long]] + 1).tolist()))
