"""One spelling for text that differs only in width, case, accents, encoding or Chinese script."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np
from opencc import OpenCC

# Kana and Han.
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
# Scripts that do not part their words, or like Hangul join particles to them: also Thai, Lao, Burmese, Khmer.
UNSPACED = IDEOGRAPHS + "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
# Stands where a character was taken out, so that the rest keep their places. It folds to nothing.
PADDING = "\u2063"
# Hangul vowels and finals, and the voicing marks of kana: each is part of the character before it.
JOINING = "\u1161-\u1175\u11a8-\u11c2\u3099\u309a\uff9e\uff9f"
_ENTITY = re.compile(r"&(?:#[0-9]{1,7};?|#[xX][0-9a-fA-F]{1,6};?|[a-zA-Z][a-zA-Z0-9]{1,30};)")
_JOINS = re.compile(f"[{JOINING}]")
_IN_PARTS = re.compile(f".[{JOINING}]{{1,2}}")
# Accents, Hebrew and Arabic vowel marks, tatweel, variation selectors, and fillers that show nothing.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed\u115f\u1160\u17b4\u17b5"
    "\u180b-\u180f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f\U000e0100-\U000e01ef]"
)
# Unicode does not decompose đ, ᴀ or 🅐, but their names say which letter they are.
_NAMED_LETTER = re.compile(
    r"(?:LATIN (?:(?:SMALL|CAPITAL) LETTER|LETTER SMALL CAPITAL)(?: DOTLESS| SCRIPT)?"
    r"|NEGATIVE \w+ LATIN CAPITAL LETTER|REGIONAL INDICATOR SYMBOL LETTER) ([A-Z])(?: WITH .*)?"
)
# Letters that keyboards for one script write in two ways, and symbols drawn large.
_SAME = str.maketrans("ىیکٱ➕➖\u2800", "ييكا+- ")


@cache
def _converters() -> list[OpenCC]:
    return [OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]


def _simplified(character: str) -> str:
    # Each character alone, so that its neighbours cannot make two spellings differ.
    for converter in _converters() * 2:
        character = converter.convert(character)
    return character


def _plain(character: str) -> str:
    if named := _NAMED_LETTER.fullmatch(unicodedata.name(character, "")):
        return named[1].lower()
    return _simplified(character) if character >= "\u3400" else character


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        return " "
    if category == "Cf":
        return ""
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit)
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(map(_plain, unicodedata.normalize("NFKC", _IGNORED.sub("", parts)))).translate(_SAME)


class Translation(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self._translate(chr(code))
        return self[code]

    @cached_property
    def sizes(self) -> "Translation":
        """From each character to the one whose code is the length of its translation."""
        return Translation(lambda character: chr(len(self[ord(character)])))


FOLDS = Translation(_fold_character)


@lru_cache(maxsize=4096)
def _entity(entity: str) -> str:
    return html.unescape(entity).ljust(len(entity), PADDING)


@lru_cache(maxsize=4096)
def _composed(parts: str) -> str:
    whole = unicodedata.normalize("NFKC", parts)
    return whole.ljust(len(parts), PADDING) if len(whole) < len(parts) else parts


def whole_characters(text: str) -> str:
    """The text at the same length, with HTML entities and characters typed in parts made whole."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: _entity(match[0]), text)
    if not text.isascii() and _JOINS.search(text):
        text = _IN_PARTS.sub(lambda match: _composed(match[0]), text)
    return text


def fold(text: str) -> str:
    """The spelling under which text is compared.

    >>> fold("ＳＵＳ３０４  不鏽鋼 Café đèn &amp; ᴄᴀꜱʜ ﾊﾟｲﾌﾟ")
    'sus304 不锈钢 cafe den & cash パイプ'
    """
    if not (text.isascii() and text.isprintable()) or "&" in text:
        text = whole_characters(text).translate(FOLDS)
    return " ".join(text.lower().split())


class Reading:
    """A text put through a translation, which can say where each part of it was typed."""

    def __init__(self, text: str, table: Translation) -> None:
        self.text, self._table = text, table
        self.string = text.translate(table)
        self._origins: Sequence[int] = ()

    def _find_origins(self) -> Sequence[int]:
        sizes = self.text.translate(self._table.sizes).encode()
        if sizes.count(1) == len(sizes):
            return range(len(sizes))
        origins: list[int] = np.arange(len(sizes)).repeat(np.frombuffer(sizes, np.uint8)).tolist()
        return origins

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `string[start:end]` stands in the text, with any accents or padding after it."""
        self._origins = self._origins or self._find_origins()
        text, after = self.text, self._origins[end - 1] + 1
        while after < len(text) and not FOLDS[ord(text[after])]:
            after += 1
        return self._origins[start], after


def _letters_and_digits(character: str) -> str:
    return "".join(c for c in FOLDS[ord(character)] if unicodedata.category(c)[0] in "LMN")


BARE = Translation(_letters_and_digits)


def bare(text: str) -> str:
    """The folded text without spacing, punctuation or symbols.

    >>> bare("Hongda Steel (宁波) Co.,Ltd")
    'hongdasteel宁波coltd'
    """
    return whole_characters(text).translate(BARE)
