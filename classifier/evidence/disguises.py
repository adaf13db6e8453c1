"""Undoing what is done to a text to slip it past a filter: look-alike letters, and words pulled apart.

Each step keeps the text's length, so that whatever is found in the result stands there in the original.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import accumulate, pairwise, repeat
from statistics import mode
from typing import NamedTuple

from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

from classifier.evidence.folding import FOLDS, IDEOGRAPHS, PADDING, Translation, whole_characters
from classifier.evidence.split_words import without_splits

# Patterns run on a text's outline, which has one of these for each character.
LATIN, TWIN, FOREIGN, IDEOGRAPH, DIGIT, SPACE, SYMBOL, HIDDEN = "ltfh0 .~"
_IS_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]").match
# Engineers write these beside Latin letters: μm, kΩ, ΔT, φd.
_TECHNICAL = "μµΩΩωΔδΦφπλ"
# What honest lists and sentences put between short words.
PUNCTUATION = frozenset(",;:!?/、，。；：！？。'‘’“”\"()（）《》\n")
FEWEST_PIECES = 4
_BROKEN_SHARE = 0.3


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
_JOINT = re.compile(r"\.(?<=[ltfh].)(?=[ltfh])| (?<=h.)(?=h)")
_ADDRESS = re.compile(r"(?<![!-~])(?=[!-~]{0,99}?(?:@|//|www\.|\.(?:com|net|org|cn|pdf|jpg)\b))[!-~]+")
# Small capitals and mathematical, circled or squared letters. Folding undoes these, but they are a sign too.
DRESSED = "ᴀ-ᴢʙꜰɢʜɪʟɴʀꜱʏⒶ-ⓩ\U0001d400-\U0001d6a3\U0001f130-\U0001f189"
ZERO_WIDTH = "\u200b-\u200d\u2060\ufeff"
_FOLDED_AWAY = re.compile(
    rf"[{DRESSED}]|[{ZERO_WIDTH}](?<=[a-zA-Z{IDEOGRAPHS}].)(?=[a-zA-Z{IDEOGRAPHS}])|{PADDING}(?<=[a-zA-Z].)"
)
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


class Undisguised(NamedTuple):
    text: str
    signs: int = 0  # in how many places it was disguised; 0 where honest writing explains the changes


def _without_twins(text: str, outline: str) -> Undisguised:
    """In honest Russian or Greek, only the words that also have Latin letters are changed."""
    if TWIN not in outline or LATIN not in outline:
        return Undisguised(text)
    mixed = len(_MIXED.findall(outline))
    if not _HONEST_WORD.search(outline):
        if mixed or outline.count(LATIN) > outline.count(TWIN):
            return Undisguised(text.translate(_TO_LATIN), mixed * (mixed > 1))
        return Undisguised(text)
    characters, changed = list(text), 0
    for word in _WORD.finditer(outline) if mixed else ():
        if FOREIGN not in word[0] and LATIN in word[0] and TWIN in word[0]:
            characters[word.start() : word.end()] = text[word.start() : word.end()].translate(_TO_LATIN)
            changed += 1
    # Switching keyboards leaves a stray Latin letter in some Russian words.
    return Undisguised("".join(characters), changed * (changed > max(2, len(_HONEST_WORD.findall(outline)))))


@lru_cache(maxsize=4096)
def _closed(gap: str, filler: str, neighbours: tuple[str, str]) -> str:
    """What is left of a gap without the filler: nothing, or what parted the words before it was added."""
    left = gap.replace(PADDING, "")
    if left == filler or (len(left) == 1 and left != " " and left not in PUNCTUATION and filler != " "):
        left = ""
    elif len(left) > 2 * len(filler) and left.startswith(filler) and left.endswith(filler):
        left = left[len(filler) : -len(filler)]
        left = left[:: len(filler) + 1] if left[1:].startswith(filler) else left
    if IDEOGRAPH in neighbours:
        left = "".join(c for c in left if c in PUNCTUATION).strip("/")
    return left.ljust(len(gap), PADDING)


def _rejoined(text: str, outline: str) -> Undisguised:
    """Close up "w o r k" and 代*开*发*票."""
    parts, done, signs = [], 0, 0
    for stretch in _SPELLED_OUT.finditer(outline):
        start, end = stretch.span()
        letters = sum(map(stretch[0].count, (LATIN, TWIN, FOREIGN, IDEOGRAPH)))
        if letters < max(FEWEST_PIECES, stretch[0].count(DIGIT)):
            continue
        places = [0, *accumulate(map(len, outlines := _GAP.split(stretch[0])))]
        pieces = [text[start + first : start + last] for first, last in pairwise(places)]
        gaps = pieces[1::2]
        if letters < 2 * FEWEST_PIECES and 3 * sum(map(PUNCTUATION.isdisjoint, gaps)) <= 2 * len(gaps):
            continue
        filler = (gaps[0] if len(set(gaps)) == 1 else mode(gaps)).replace(PADDING, "")
        pieces[1::2] = map(_closed, gaps, repeat(filler), pairwise(outlines[::2]))
        parts += [text[done:start], closed := "".join(pieces)]
        done = end
        word = closed.translate(FOLDS)
        if len(set(word)) > 2 and word not in _ALPHABET and (letters > FEWEST_PIECES or not word.isascii()):
            signs += letters
    return Undisguised("".join(parts) + text[done:], signs)


def _without_joints(text: str, outline: str) -> Undisguised:
    """Close up "ea.sy mo.ney fr.om ho.me": symbols that stand inside a large share of the words."""
    if len(_JOINT.findall(outline)) < FEWEST_PIECES:
        return Undisguised(text)
    addresses = {at for word in _ADDRESS.finditer(text) for at in range(*word.span())}
    places, broken, signs, last_word = [], 0, 0.0, None
    for joint in _JOINT.finditer(outline):
        symbol, is_ideograph = text[at := joint.start()], outline[at + 1] == IDEOGRAPH
        starts_sentence = symbol == "." and text[at - 1].islower() and text[at + 1].isupper()
        if (
            (symbol in PUNCTUATION and not (is_ideograph and symbol == "/"))
            or starts_sentence
            or at in addresses
        ):
            continue
        places.append(at)
        if is_ideograph or last_word is None or SPACE in outline[last_word:at]:
            broken += 1
            # Hyphens join honest words, and Chinese lists take any symbol, so it takes more of those.
            signs += 0 if symbol in " /" else 1 / 3 if is_ideograph or symbol == "-" else 1
        last_word = at
    if broken < max(FEWEST_PIECES, _BROKEN_SHARE * (outline.count("lll ") + outline.count(IDEOGRAPH))):
        return Undisguised(text)
    characters = list(text)
    for at in places:
        characters[at] = PADDING
    return Undisguised("".join(characters), int(signs) * (signs >= FEWEST_PIECES))


def _without_splits(text: str, _outline: str) -> Undisguised:
    mended = without_splits(text, FEWEST_PIECES)
    return Undisguised(mended, text.count(" ") - mended.count(" "))


def with_words_restored(text: str) -> str:
    """The steps that leave the dots of an address alone."""
    outline = text.translate(OUTLINE)
    return _without_twins(_rejoined(text, outline).text, outline).text


@lru_cache(maxsize=32)  # one page reads a text many times
def undisguised(text: str) -> Undisguised:
    """The text as it would have been written openly, at the same length.

    >>> from classifier.evidence.folding import fold
    >>> [fold(undisguised(text).text) for text in ("mоnеy", "代*开*发*票", "e a s y   c a s h", "Трубы")]
    ['money', '代开发票', 'easy cash', 'трубы']
    """
    text = whole_characters(text)
    signs = dressed if (dressed := len(_FOLDED_AWAY.findall(text))) >= FEWEST_PIECES else 0
    outline = text.translate(OUTLINE)
    for step in (_rejoined, _without_joints, _without_twins, _without_splits):
        found = step(text, outline)
        if found.text != text:
            text, outline = found.text, found.text.translate(OUTLINE)
        signs += found.signs
    return Undisguised(text, signs)
