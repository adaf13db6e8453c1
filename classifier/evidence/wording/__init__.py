"""Kinds of post that their wording gives away before any label has taught it, in English and Chinese.

One search of a batch's folded text finds every telling word, and only the leads that have one are read.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from classifier.evidence.batch import Batch
from classifier.evidence.wording import noise
from classifier.evidence.wording.adverts import ADVERT
from classifier.evidence.wording.clues import Clue
from classifier.evidence.wording.scams import ADVANCE_FEE, PHISHING
from classifier.evidence.wording.trades import OFF_TOPIC

WORDINGS = {
    "advert": ADVERT,
    "advance_fee": ADVANCE_FEE,
    "phishing": PHISHING,
    "test_post": noise.SAYS_SO,
    "off_topic": OFF_TOPIC,
}


@cache
def _search() -> tuple[AhoCorasick, list[tuple[str, Clue] | None]]:
    """With what each phrase is a clue to; None for a sign of noise."""
    clues = [(name, clue) for name, wording in WORDINGS.items() for clue in wording.clues]
    phrases = [(phrase, owner) for owner in clues for phrase in owner[1].phrases()]
    automaton = AhoCorasick(
        [*(phrase for phrase, _owner in phrases), *noise.SIGNS], implementation=Implementation.DFA
    )
    return automaton, [*(owner for _phrase, owner in phrases), *[None] * len(noise.SIGNS)]


def _cuts_a_word(text: str, at: int) -> bool:
    return "a" <= text[at - 1] <= "z" and "a" <= text[at] <= "z"


def wordings_in(batch: Batch) -> dict[str, dict[int, str]]:
    """By kind, the leads that are of it, each with the words that show it best, if any do."""
    (automaton, owners), text, breaks = _search(), batch.text.string, batch.text.breaks.tolist()
    suspects = {field // 2 for field in noise.suspects(batch).tolist()}
    found = defaultdict[tuple[str, int], list[tuple[Clue, int, int]]](list)
    for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
        field = bisect_left(breaks, start) - 1
        if (owner := owners[index]) is None:
            if breaks[field + 1] - breaks[field] <= noise.LONGEST:
                suspects.add(field // 2)
        elif not (_cuts_a_word(text, start) or _cuts_a_word(text, end)):
            offset = breaks[field & ~1]
            found[owner[0], field // 2].append((owner[1], start - offset, end - offset))
    shown: dict[str, dict[int, str]] = {name: {} for name in WORDINGS}
    for lead in suspects:
        if noise.is_noise_post(batch.products[lead], batch.details[lead] or ""):
            shown["test_post"][lead] = ""
    for (name, lead), clues in found.items():
        if words := WORDINGS[name].shown_by(text[breaks[2 * lead] : breaks[2 * lead + 2] + 1], clues):
            shown[name][lead] = words
    return shown
