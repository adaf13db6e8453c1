"""One spelling for text that differs only in width, case, accents or Chinese script."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from opencc import OpenCC

from classifier.bayes import Array

SPACE, BREAK = ord(" "), ord("\n")
BLANK, LETTER, DIGIT, SINGLE = range(4)
# Kana and Han, which are written without spaces.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"


@cache
def _converters() -> list[OpenCC]:
    return [OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]


def _simplified(character: str) -> str:
    # Each character alone, so that its neighbours cannot make two spellings differ.
    for converter in _converters() * 2:
        character = converter.convert(character)
    return character


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        return " "
    if category == "Cf":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", character).casefold())
    plain = unicodedata.normalize("NFKC", "".join(c for c in parts if not "\u0300" <= c <= "\u036f"))
    return "".join(_simplified(c) if c >= "\u3400" else c for c in plain)


class Translation(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self._translate(chr(code))
        return self[code]


_FOLDS = Translation(_fold_character)


def fold(text: str) -> str:
    """The spelling under which text is compared.

    >>> fold("ＳＵＳ３０４  不鏽鋼 Café")
    'sus304 不锈钢 cafe'
    """
    if not (text.isascii() and text.isprintable()):
        text = text.translate(_FOLDS)
    return " ".join(text.lower().split())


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
    return _FOLDS[code].translate(_ZERO_DIGITS)


def _meet(codes: Array) -> None:
    for code in set(codes.tolist()):
        shape = _shape(code)
        for character in shape:
            _CLASSES[ord(character)] = _character_class(character)
        _SINGLE_FOLDS[code] = ord(shape) if len(shape) == 1 else _IRREGULAR


class FoldedFields:
    """Many texts folded at once, each digit as 0, with a line break before and after each.

    `origins[i]` is the position that character i had before folding, in the same layout.
    """

    def __init__(self, fields: Sequence[str]) -> None:
        raw = _codes("\n" + "\n".join(fields) + "\n")
        codes = _SINGLE_FOLDS.take(raw)
        if not codes.all():
            _meet(raw[codes == 0])
            codes = _SINGLE_FOLDS.take(raw)
        self.raw_breaks = np.array([0, *[len(field) + 1 for field in fields]]).cumsum()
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
