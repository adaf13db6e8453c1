"""Undoing what is done to a text to slip it past a filter: look-alike letters, and words pulled apart.

Each step keeps the text's length, so that whatever is found in the result stands there in the original.
"""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

from classifier.evidence.folding import FOLDS, IDEOGRAPHS, PADDING, Translation, whole_characters

# Patterns run on a text's outline, which has one of these for each character.
LATIN, TWIN, FOREIGN, IDEOGRAPH, DIGIT, SPACE, SYMBOL, HIDDEN = "ltfh0 .~"
_IS_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]").match
# Engineers write these beside Latin letters: μm, kΩ, ΔT, φd.
_TECHNICAL = "μµΩΩωΔδΦφπλ"
# What honest lists and sentences put between short words.
_PUNCTUATION = frozenset(",;:!?/、，。；：！？'’\n")
FEWEST_PIECES = 4


@cache
def _latin_twin(character: str) -> str:
    """The Latin letter that a letter of another script looks like, by Unicode's list, or ""."""
    for spelling in (character, character.upper()):
        for twin in confusables_data.get(spelling, ()):
            folded = twin["c"].translate(FOLDS)
            if len(folded) == 1 and "a" <= folded <= "z":
                # The list does not tell I from l.
                return "i" if folded == "l" and spelling.isupper() else folded
    return ""


def _outline(character: str) -> str:
    folded = FOLDS[ord(character)]
    if not folded:
        return HIDDEN
    if folded.isspace():
        return SPACE
    if folded.isdecimal():
        return DIGIT
    if unicodedata.category(character)[0] not in "LM" and not folded.isalpha():
        return SYMBOL
    if folded.isascii():
        return LATIN
    if _IS_IDEOGRAPH(folded) or unicodedata.east_asian_width(character) == "W":
        return IDEOGRAPH
    is_cased = character.lower() != character.upper()
    return TWIN if is_cased and character not in _TECHNICAL and _latin_twin(character) else FOREIGN


OUTLINE = Translation(_outline)
_TO_LATIN = Translation(
    lambda character: _latin_twin(character) if _outline(character) == TWIN else character
)
_WORD = re.compile("[ltf][ltf~]*+")
_MIXED = re.compile("l~*+t|t~*+l")
_HONEST_WORD = re.compile("f[tf]|tf")
# Characters that stand one by one. Only an ideograph may have a neighbour at either end.
_SPELLED_OUT = re.compile(
    rf"(?:h|(?<![ltf0])[ltf0])(?:~*+[ .][ .~]{{0,7}}+(?:h|[ltf0](?![ltf0]))){{{FEWEST_PIECES - 1},}}"
)
_GAP = re.compile("([ .~]+)")
_JOINT = re.compile(r"(?<=[ltfh])\.(?=[ltfh])")
_HIDDEN_IN_WORD = re.compile("(?<=[lh])~+(?=[lh])")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


class Undisguised(NamedTuple):
    text: str
    was_disguised: bool  # beyond what honest writing explains


def _without_twins(text: str, outline: str) -> Undisguised:
    """In honest Russian or Greek, only the words that also have Latin letters are changed."""
    if TWIN not in outline or LATIN not in outline:
        return Undisguised(text, False)
    mixed = len(_MIXED.findall(outline))
    if not _HONEST_WORD.search(outline):
        if mixed or outline.count(LATIN) > outline.count(TWIN):
            return Undisguised(text.translate(_TO_LATIN), mixed > 1)
        return Undisguised(text, False)
    characters, changed = list(text), 0
    for word in _WORD.finditer(outline) if mixed else ():
        if FOREIGN not in word[0] and LATIN in word[0] and TWIN in word[0]:
            characters[word.start() : word.end()] = text[word.start() : word.end()].translate(_TO_LATIN)
            changed += 1
    # A Russian keyboard leaves a stray Latin letter in a word or two.
    return Undisguised("".join(characters), changed > 2)


@lru_cache(maxsize=4096)
def _closed(gap: str, filler: str, beside_ideograph: bool) -> str:
    """What is left of a gap without the filler: nothing, or what parted the words before it was added."""
    left = gap.replace(PADDING, "")
    if left == filler or (len(left) == 1 and left != " " and left not in _PUNCTUATION and filler != " "):
        left = ""
    elif len(left) > 2 * len(filler) and left.startswith(filler) and left.endswith(filler):
        left = left[len(filler) : -len(filler)]
        left = left[:: len(filler) + 1] if left[1:].startswith(filler) else left
    if beside_ideograph:
        left = "".join(filter(_PUNCTUATION.__contains__, left))
    return left.ljust(len(gap), PADDING)


def _rejoined(text: str, outline: str) -> Undisguised:
    """Close up "w o r k" and 代*开*发*票."""
    stretches = [
        found
        for found in _SPELLED_OUT.finditer(outline)
        if len(found[0].strip("0 .~")) > 2 * FEWEST_PIECES - 2
    ]
    characters, is_plain = list(text) if stretches else [], False
    for stretch in stretches:
        gaps = [gap.span() for gap in _GAP.finditer(outline, *stretch.span())]
        [(filler, _count)] = Counter([text[start:end] for start, end in gaps]).most_common(1)
        filler, letters = filler.replace(PADDING, ""), len(gaps) + 1 - stretch[0].count(DIGIT)
        is_list = bool(_PUNCTUATION & set(filler))
        if letters < FEWEST_PIECES * (1 + is_list) or 2 * letters < len(gaps):
            continue
        for start, end in gaps:
            characters[start:end] = _closed(
                text[start:end], filler, IDEOGRAPH in (outline[start - 1], outline[end])
            )
        word = "".join(characters[stretch.start() : stretch.end()]).translate(FOLDS)
        is_plain |= (letters > FEWEST_PIECES or IDEOGRAPH in stretch[0]) and word not in _ALPHABET
    return Undisguised("".join(characters) or text, is_plain)


def _without_joints(text: str) -> Undisguised:
    """Close up "ea.sy mo.ney fr.om ho.me": a symbol that stands inside a large share of the words."""
    outline = text.translate(OUTLINE)
    places = [joint.start() for joint in _JOINT.finditer(outline) if text[joint.start()] not in _PUNCTUATION]
    if len(places) < FEWEST_PIECES:
        return Undisguised(text, False)
    words = {outline.rfind(SPACE, 0, at) for at in places if outline[at + 1] != IDEOGRAPH}
    broken = len(words) + sum(outline[at + 1] == IDEOGRAPH for at in places)
    if broken < max(FEWEST_PIECES, BROKEN_SHARE * (outline.count("l ") + outline.count(IDEOGRAPH))):
        return Undisguised(text, False)
    characters = list(text)
    for at in places:
        characters[at] = PADDING
    return Undisguised("".join(characters), True)


BROKEN_SHARE = 0.3


def with_words_restored(text: str) -> str:
    """The steps that leave the dots of an address alone."""
    outline = text.translate(OUTLINE)
    return _without_twins(_rejoined(text, outline).text, outline).text


def undisguised(text: str) -> Undisguised:
    """The text as it would have been written openly, at the same length.

    >>> from classifier.evidence.folding import fold
    >>> [fold(undisguised(text).text) for text in ("mоnеy", "代*开*发*票", "e a s y   c a s h", "Трубы")]
    ['money', '代开发票', 'easy cash', 'трубы']
    """
    text = whole_characters(text)
    rejoined = _rejoined(text, text.translate(OUTLINE))
    closed = _without_joints(rejoined.text)
    latin = _without_twins(closed.text, closed.text.translate(OUTLINE))
    return Undisguised(latin.text, rejoined.was_disguised or closed.was_disguised or latin.was_disguised)
