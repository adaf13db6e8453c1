"""Finding any of many phrases in a text: plainly for the lexicon, and through disguises for the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import BARE, FOLDS, UNSPACED, Reading, fold, whole_characters

MAX_PHRASE_LENGTH = 100
_LETTERS_OF_SEVERAL_WORDS = 9
_LETTER = rf"[^\W\d_{UNSPACED}]"
_INSIDE_A_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)\d")
_SPACED_LETTER = re.compile(_LETTER).fullmatch
_ENDS_A_CLAUSE = re.compile(r"[,;:!?。、]")


def _automaton(phrases: Iterable[str]) -> AhoCorasick:
    return AhoCorasick(phrases, store_patterns=False, implementation=Implementation.ContiguousNFA)


class Phrases:
    """Phrases and texts must be folded. A match may not cut a word or a number.

    >>> list(Phrases(["ton", "钢管"]).found_in("carton 不锈钢管"))
    ['钢管']
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._automaton = _automaton(filter(None, phrases))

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


def _gaps(folded: str) -> dict[int, str]:
    """The spacing and punctuation of a text, by how many letters and digits stand before it."""
    gaps, place = defaultdict[int, str](str), 0
    for character in folded:
        if BARE[ord(character)]:
            place += 1
        else:
            gaps[place] += character
    return gaps


def _reads_as(found: str, phrase: str, letters: str) -> bool:
    """Whether two spellings of the same letters say the same. One natural break is no disguise.

    So "pen is" is not "penis", 现代，开发 does not hold 代开, and 1.5 is not 15.
    """
    gaps, own = _gaps(found), _gaps(phrase)
    # Several words do not come about by chance.
    breaks, is_long = 0, " " in phrase and len(letters) >= _LETTERS_OF_SEVERAL_WORDS
    for place in (gaps.keys() ^ own.keys()) - {0, len(letters)}:
        before, after, gap = letters[place - 1], letters[place], gaps.get(place, "")
        if before.isdigit() and after.isdigit():
            breaks += 1
        elif _SPACED_LETTER(before) and _SPACED_LETTER(after):
            breaks += " " in gap and not is_long
        else:
            breaks += bool(_ENDS_A_CLAUSE.search(gap))
    return breaks != 1 or len(gaps.keys() - own.keys()) > 1


class Sought:
    """Phrases to find however they are spaced, punctuated or disguised. A match cuts no word or number.

    >>> list(Sought(["代开发票", "ton"]).spans_in("carton 代.开.发.票"))
    [('代开发票', 7, 14)]
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        by_letters: dict[str, list[tuple[str, str]]] = defaultdict(list)
        by_spelling: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for phrase in phrases:
            for folded in {fold(phrase), fold(undisguised(phrase).text)} - {""}:
                letters = folded.translate(BARE)
                # Without their symbols, "C++" and "+V" would be any C or V.
                is_symbolic = len(letters) < 4 and not (BARE[ord(folded[0])] and BARE[ord(folded[-1])])
                found = by_spelling[folded] if is_symbolic else by_letters[letters]
                found.append((phrase, folded))
        self._searches = [
            (table, _automaton(found), list(found.values()))
            for table, found in ((BARE, by_letters), (FOLDS, by_spelling))
            if found
        ]

    def spans_in(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each phrase as it was given, with its start and end in the text as typed."""
        spellings = dict.fromkeys([whole_characters(text), undisguised(text).text] if self._searches else [])
        return iter(dict.fromkeys(found for spelling in spellings for found in self._in(spelling)))

    def _in(self, text: str) -> Iterator[tuple[str, int, int]]:
        for table, automaton, phrases in self._searches:
            reading = Reading(text, table)
            for index, first, last in automaton.find_matches_as_indexes(reading.string, overlapping=True):
                start, end = reading.span(first, last)
                if not (_cuts(text, start) or _cuts(text, end)):
                    found, letters = fold(text[start:end]), reading.string[first:last]
                    for phrase, folded in phrases[index]:
                        if found == folded or _reads_as(found, folded, letters):
                            yield phrase, start, end


def _cuts(text: str, at: int) -> bool:
    """Whether that place of a text as typed lies within a word or a number."""
    before = text[max(at - 12, 0) : at].translate(FOLDS)[-1:]
    return bool(before and _INSIDE_A_WORD.match(before + text[at : at + 1].translate(FOLDS), 1))
