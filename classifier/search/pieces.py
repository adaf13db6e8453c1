"""Keys by which any piece of a text finds it.

A word is stored as the four letters that start at each of its letters, and a script without spaces as its
characters and their pairs. A piece asks for some of the keys that any text which holds it must have.
"""

import re

from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import BARE, FOLDS, UNSPACED, Translation, whole_characters

_SIZE = 4
_MOST_ASKED = 60
# A lone letter or digit is too common to be looked up as a prefix, so it has keys of its own.
_ANYWHERE, _FIRST = "§a", "§b"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_RUNS = re.compile(rf"([{UNSPACED}]+|[{_EMOJI}])|([^ {UNSPACED}{_EMOJI}]+)")
_KEPT = re.compile(f"[{_EMOJI}]").match
_IS_OWN_KEY = re.compile(f"[§{UNSPACED}{_EMOJI}]").match
_JOINT = re.compile(rf"(?<=\w)[^\w\s,;:!?。，；：！？、]+(?=\w)|(?<=[{UNSPACED}]) +(?=[{UNSPACED}])")
_WORDS = Translation(
    lambda character: "".join(c if BARE[ord(c)] or _KEPT(c) else " " for c in FOLDS[ord(character)])
)


def keys_of_text(text: str) -> set[str]:
    """As typed, as shown, and with disguises undone: a piece may be of any of them."""
    spellings = {text, whole_characters(text), _JOINT.sub("", undisguised(text).text)}
    keys = set[str]()
    for unspaced, word in {
        run for spelling in spellings for run in _RUNS.findall(spelling.translate(_WORDS))
    }:
        if word:
            keys.update([word[at : at + _SIZE] for at in range(len(word))], (_FIRST + word[0],))
        else:
            keys.update(unspaced, map(str.__add__, unspaced, unspaced[1:]))
    return keys | {_ANYWHERE + key[0] for key in keys if not _IS_OWN_KEY(key)}


def keys_of_piece(piece: str) -> list[str]:
    """Only the last word of a piece can be cut short, and only the first can lack its beginning."""
    runs, keys = _RUNS.findall(piece.translate(_WORDS)), []
    for place, (unspaced, word) in enumerate(runs, 1):
        if unspaced:
            keys += list(map(str.__add__, unspaced, unspaced[1:])) or [unspaced]
        elif len(word) >= _SIZE:
            keys += [word[at : at + _SIZE] for at in range(len(word) - _SIZE + 1)]
        elif place < len(runs) and len(word) < _SIZE - 1:
            keys.append(word)
        else:
            keys.append(word + "*" if len(word) > 1 else (_FIRST if place > 1 else _ANYWHERE) + word)
    distinct = list(dict.fromkeys(keys))
    return distinct[:: len(distinct) // _MOST_ASKED + 1]
