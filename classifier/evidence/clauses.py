"""Cutting the texts of a whole batch into the phrases that a reader sees: clauses, and parts of long ones."""

import re
from typing import NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.arrays import BREAK, DIGIT, SPACE
from classifier.evidence.batch import Batch
from classifier.evidence.tokens import Text

# As folded, so these stand for their full-width forms too.
_STOPS = ",.:;!?|。、؟،।"
_IS_STOP = np.zeros(0x110000, bool)
_IS_STOP[[BREAK, *map(ord, _STOPS)]] = True
# What is trimmed from the ends of a phrase as it was typed.
_LOOSE = _STOPS + "，．：；！？｜… \t\r\n\xa0\u3000"
_LINE_END = re.compile("\n")
_FIRST_IDEOGRAPH, _FIRST_HANGUL = 0x2E80, 0xAC00
_LONGEST, _PART = 50, 40


class Phrases(NamedTuple):
    """They cover the text without gaps: each has the punctuation that follows it."""

    fields: Array
    starts: Array  # in the folded text
    ends: Array

    def typed_spans(self, text: Text, chosen: Array | slice = slice(None)) -> tuple[list[int], list[int]]:
        """Their starts and ends in `text.typed`."""
        return (text.origins[self.starts[chosen] - 1] + 1).tolist(), (
            text.origins[self.ends[chosen] - 1] + 1
        ).tolist()


def trimmed(typed: str) -> str:
    return typed.strip(_LOOSE) or typed.strip()


def _is_unspaced(codes: Array) -> Array:
    return (codes >= _FIRST_IDEOGRAPH) & (codes < _FIRST_HANGUL)


def _after_stops(text: Text) -> Array:
    """Not within 20,000, an address, an entity or a row of marks."""
    codes = text.codes
    at = _IS_STOP.take(codes[:-1]).nonzero()[0]
    stop, before, after = codes.take(at), codes.take(at - 1), codes.take(at + 1)
    is_tight = (before > SPACE) & (before < 128) & (after > SPACE) & (after < 128)
    in_number = (before == ord("0")) & (after == ord("0"))
    joins = in_number | is_tight & ((stop == ord(".")) | (stop == ord(":")) | (stop == ord("?")))
    if "&" in text.string:
        for length in (3, 4, 5):
            joins |= (stop == ord(";")) & (codes.take(at - length, mode="clip") == ord("&"))
    ends: Array = at[(stop == BREAK) | ~(joins | _IS_STOP.take(after) | (before == BREAK))] + 1
    return ends


def _after_gaps(text: Text) -> Array:
    """A new line, or a space in a script that does not part its words."""
    codes, found = text.codes, [np.zeros(0, np.intp)]
    if not text.string.isascii():
        at = (codes == SPACE).nonzero()[0]
        found.append(at[_is_unspaced(codes.take(at - 1)) & _is_unspaced(codes.take(at + 1))])
    if text.typed.count("\n") > len(text.breaks):
        at = text.origins.searchsorted([line.start() for line in _LINE_END.finditer(text.typed)])
        found.append(at[codes.take(at) == SPACE])
    return np.concatenate(found)


def _within_long(text: Text, starts: Array) -> Array:
    """Even parts, each of which starts with a word. Digits stay with what is before them."""
    sizes = np.diff(starts, append=len(text.codes))
    if not len(long := (sizes > _LONGEST).nonzero()[0]):
        return long
    cuts = (sizes[long] - 1) // _PART
    clause = long.repeat(cuts)
    number = np.arange(len(clause)) - (cuts.cumsum() - cuts).repeat(cuts) + 1
    wanted = starts[clause] + sizes[clause] * number // (cuts + 1).repeat(cuts)
    codes = text.codes
    may_start = ((codes[:-1] == SPACE) | _is_unspaced(codes[1:])) & (text.classes[1:] != DIGIT)
    places = np.append(may_start.nonzero()[0] + 1, len(codes))
    found: Array = places.take(places.searchsorted(wanted - 2))
    return found[found < starts[clause] + sizes[clause] - 1]


def phrases(batch: Batch) -> Phrases:
    text = batch.text
    is_start = np.zeros(len(text.codes), bool)
    is_start[_after_stops(text)] = is_start[_after_gaps(text)] = True
    is_start[_within_long(text, is_start.nonzero()[0])] = True
    starts = is_start.nonzero()[0]
    ends = np.append(starts[1:], len(text.codes))
    ends -= text.codes.take(ends - 1) == BREAK
    filled = ends > starts
    starts, ends = starts[filled], ends[filled]
    return Phrases(text.breaks.searchsorted(starts) - 1, starts, ends)
