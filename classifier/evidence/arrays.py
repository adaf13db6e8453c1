"""The folding of many texts at once, as arrays."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array
from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import FOLDS
from classifier.evidence.screening import Screen

SPACE, BREAK = ord(" "), ord("\n")
BLANK, LETTER, DIGIT, SINGLE = range(4)
# The entities that any HTML page needs hide nothing, and say something of where a text came from.
_ESCAPED = re.compile(r"&(?!lt;|gt;|amp;|quot;)(?:#|[a-zA-Z0-9]{2,31};)").search


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _character_class(character: str) -> int:
    if character.isspace():
        return BLANK
    if character == "0":
        return DIGIT
    category = unicodedata.category(character)
    wide = unicodedata.east_asian_width(character) == "W"
    return LETTER if category[0] in "LM" and not wide else SINGLE


# The same folds as arrays, filled as characters are met. 0 is "not met yet".
_SINGLE_FOLDS = np.zeros(0x110000, np.uint32)
_CLASSES = np.zeros(0x110000, np.uint8)
_IRREGULAR = 0x110000
_ZERO_DIGITS = str.maketrans("123456789", "0" * 9)


def _shape(code: int) -> str:
    return FOLDS[code].translate(_ZERO_DIGITS)


def _meet(codes: Array) -> None:
    for code in set(codes.tolist()):
        shape = _shape(code)
        for character in shape:
            _CLASSES[ord(character)] = _character_class(character)
        _SINGLE_FOLDS[code] = ord(shape) if len(shape) == 1 else _IRREGULAR


class FoldedFields:
    """Many texts folded at once, each digit as 0, with a line break before and after each.

    Disguises are undone. `origins[i]` is the position that character i has in `typed`.
    """

    def __init__(self, fields: Sequence[str]) -> None:
        self.typed = "\n" + "\n".join(fields) + "\n"
        self.raw_breaks = np.array([0, *[len(field) + 1 for field in fields]]).cumsum()
        # As indexes, which `take` would otherwise make again for each table.
        raw = _codes(self.typed).astype(np.intp)
        self.screen = Screen(raw, self.raw_breaks)
        # The fields that were changed, and the signs of a disguise in each.
        self.undone: dict[int, int] = {}
        escaped = [at for at, field in enumerate(fields) if _ESCAPED(field)] if _ESCAPED(self.typed) else []
        for at in {*self.screen.maybe_disguised(fields), *escaped}:
            text, signs = undisguised(fields[at])
            if signs or text != fields[at]:
                raw[self.raw_breaks[at] + 1 : self.raw_breaks[at + 1]] = _codes(text)
                self.undone[at] = signs
        codes = _SINGLE_FOLDS.take(raw)
        if not codes.all():
            _meet(raw[codes == 0])
            codes = _SINGLE_FOLDS.take(raw)
        codes[self.raw_breaks] = BREAK
        self.codes, self.origins = codes, np.arange(len(codes), dtype=np.int32)
        self._expand(raw)
        self._drop((self.codes[:-1] == SPACE) & (self.codes[1:] <= SPACE), offset=0)
        self._drop((self.codes[1:] == SPACE) & (self.codes[:-1] == BREAK), offset=1)
        self.breaks = (self.codes == BREAK).nonzero()[0]
        self.classes = _CLASSES.take(self.codes)
        self.string = self.codes.tobytes().decode("utf-32-le")

    def _expand(self, raw: Array) -> None:
        """Replace the characters that fold to none or to several."""
        places = (self.codes == _IRREGULAR).nonzero()[0]
        if len(places):
            shapes = [_shape(code) for code in raw[places].tolist()]
            sizes = np.ones(len(raw), np.intp)
            sizes[places] = [len(shape) for shape in shapes]
            self.origins = self.origins.repeat(sizes)
            self.codes = self.codes.take(self.origins)
            self.codes[self.codes == _IRREGULAR] = _codes("".join(shapes))

    def _drop(self, unwanted: Array, offset: int) -> None:
        if unwanted.any():
            keep = np.ones(len(self.codes), bool)
            keep[offset : offset + len(unwanted)] = ~unwanted
            self.codes, self.origins = self.codes[keep], self.origins[keep]
