"""A kind of post is known by clues: telling words, each judged by what stands around it.

All of it is written for folded text: lower case, simplified Chinese, ASCII commas, and 0 for every digit.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

ENOUGH = 3
_CHOICE = re.compile(r"\{([^{}]*)\}")
# How far around its words a clue looks. Chinese says as much in fewer characters.
_REACH, _CHINESE_REACH = 90, 30
_compiled = cache(re.compile)  # on first use, since most are never needed


def _spelled_out(words: str) -> Iterator[str]:
    if not (choice := _CHOICE.search(words)):
        yield words
        return
    for option in choice[1].split("|"):
        yield from _spelled_out(words[: choice.start()] + option + words[choice.end() :])


@dataclass(frozen=True, eq=False)
class Clue:
    """`near` must be found around the words, and `unless` must not. In both, § stands for the words.

    >>> Clue(1, "we {sell|supply}, {厂家|工厂}直销").phrases()
    ['we sell', 'we supply', '厂家直销', '工厂直销']
    """

    points: int
    words: str  # every batch is searched for these, so they should be rare in honest requests
    near: str = ""
    unless: str = ""

    def phrases(self) -> list[str]:
        spelled = (phrase for words in self.words.split(",") for phrase in _spelled_out(words.strip()))
        return list(dict.fromkeys(spelled))

    def holds(self, text: str, start: int, end: int) -> bool:
        reach = _REACH if text[start].isascii() else _CHINESE_REACH
        around = f"{text[max(start - reach, 0) : start]}§{text[end : end + reach]}"
        if self.near and not _compiled(self.near).search(around):
            return False
        return not (self.unless and _compiled(self.unless).search(around))


@dataclass(frozen=True)
class Wording:
    """A lead is of this kind if its clues come to `ENOUGH` points. Each clue counts once."""

    clues: tuple[Clue, ...]
    needs: str = ""  # a pattern that must be somewhere in the lead
    against: tuple[tuple[int, str], ...] = ()  # points that a pattern anywhere in the lead takes away

    def shown_by(self, text: str, found: Sequence[tuple[Clue, int, int]]) -> str:
        """The strongest words of a lead that is of this kind, or else ""."""
        if sum(clue.points for clue, _start, _end in found) < ENOUGH:
            return ""
        held: dict[Clue, str] = {}
        for clue, start, end in found:
            if clue not in held and clue.holds(text, start, end):
                held[clue] = text[start:end]
        points = sum(clue.points for clue in held)
        for cost, pattern in self.against:
            if points >= ENOUGH and _compiled(pattern).search(text):
                points -= cost
        if points < ENOUGH or not _compiled(self.needs).search(text):
            return ""
        return held[max(held, key=lambda clue: clue.points)]
