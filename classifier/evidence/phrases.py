"""Finding any of many phrases in a text: the lexicon and the block list both do it."""

import re
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from classifier.evidence.folding import UNSPACED

MAX_PHRASE_LENGTH = 100
_LETTER = rf"[^\W\d_{UNSPACED}]"
_INSIDE_A_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)\d")


class Phrases:
    """Phrases and texts must be folded. A match may not cut a word or a number.

    >>> list(Phrases(["ton", "钢管"]).found_in("carton 不锈钢管"))
    ['钢管']
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._automaton = AhoCorasick(
            filter(None, phrases), store_patterns=False, implementation=Implementation.ContiguousNFA
        )

    def found_in(self, text: str) -> Iterator[str]:
        for _, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            if not (_INSIDE_A_WORD.match(text, start) or _INSIDE_A_WORD.match(text, end)):
                yield text[start:end]


def possible_phrases(text: str) -> Iterator[str]:
    """Every part of a folded text that `Phrases` could match."""
    edges = [at for at in range(len(text) + 1) if not _INSIDE_A_WORD.match(text, at)]
    for index, start in enumerate(edges):
        for end in edges[index + 1 :]:
            if end - start > MAX_PHRASE_LENGTH:
                break
            yield text[start:end]
