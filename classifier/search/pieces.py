"""Keys by which any piece of a text finds it.

A word is stored as each of its runs of up to four letters, and a script without spaces as its characters and
their pairs. A piece asks for some of the keys that any text which holds it must have. None is asked for as a
prefix, since the databases read every match of a prefix before they give the newest.
"""

import re
from collections.abc import Callable
from functools import cache
from operator import itemgetter

from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import BARE, FOLDS, UNSPACED, Translation, whole_characters

_SIZE = 4
_MOST_ASKED = 60
_STRETCH = 32  # a longer word is cut up in parts of about this length
_FIRST = "§b"  # marks the first letter of a word, so that "type B" does not find "type A cable"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_RUNS = re.compile(rf"([{UNSPACED}]+|[{_EMOJI}])|([^ {UNSPACED}{_EMOJI}]+)")
_KEPT = re.compile(f"[{_EMOJI}]").match
_JOINT = re.compile(rf"(?<=\w)[^\w\s,;:!?。，；：！？、]+(?=\w)|(?<=[{UNSPACED}]) +(?=[{UNSPACED}])")
_WORDS = Translation(
    lambda character: "".join(c if BARE[ord(c)] or _KEPT(c) else " " for c in FOLDS[ord(character)])
)


def _runs(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(len(text) - size + 1)]


@cache
def _cutter(length: int) -> Callable[[str], tuple[str, ...]]:
    """Cuts a word of that length into its runs in one call, where a loop would take most of the indexing."""
    runs = (slice(at, at + size) for size in range(1, _SIZE + 1) for at in range(length - size + 1))
    return itemgetter(slice(1), *runs)


def _spellings(text: str) -> set[str]:
    """As typed, as shown, and with disguises undone: a piece may be of any of them."""
    if text.isascii() and text.isalnum():
        return {text}
    return {text, whole_characters(text), _JOINT.sub("", undisguised(text).text)}


def keys_of_text(*texts: str) -> set[str]:
    spellings = " ".join(spelling for text in texts for spelling in _spellings(text))
    keys = set[str]()
    for unspaced, word in _RUNS.findall(" ".join(set(spellings.translate(_WORDS).split()))):
        if unspaced:
            keys.update(unspaced, map(str.__add__, unspaced, unspaced[1:]))
        else:
            keys.add(_FIRST + word[0])
            for at in range(0, max(len(word) - _SIZE + 1, 1), _STRETCH):
                part = word[at : at + _STRETCH + _SIZE - 1]
                keys.update(_cutter(len(part))(part))
    return keys


def keys_of_piece(piece: str) -> list[str]:
    """Only the first word of a piece can lack its beginning."""
    keys = []
    for place, (unspaced, word) in enumerate(_RUNS.findall(piece.translate(_WORDS))):
        if len(word) == 1 and place:
            keys.append(_FIRST + word)
        else:
            keys += _runs(unspaced, 2) or _runs(word, _SIZE) or [unspaced or word]
    distinct = list(dict.fromkeys(keys))
    return distinct[:: len(distinct) // _MOST_ASKED + 1]
