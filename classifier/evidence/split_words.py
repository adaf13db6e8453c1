"""English with spaces put inside its words: "ea sy mo ney". Its commonest words give it away.

The model's own vocabulary cannot be asked, since a lead must be counted the same whatever else is labelled.
"""

import re
from string import ascii_letters

from ahocorasick_rs import BytesAhoCorasick, Implementation

from classifier.evidence.folding import PADDING

_WORDS = """
    a i am an as at be by do go he if in is it me my no of on or so to up us we all and any are big but buy
    can day did due end few for get had has her him his how its job low may new not now off old one our out
    own pay per put see she the top try two use was way who why win yes you able also back bank base been
    best both call card care cash come cost data date days deal does each earn easy even fast find form free
    from full give good have help here high home hour into join just keep know last life like link loan long
    look made mail make many more most much must name need next only open over paid part plan rate real sale
    same sell send ship site size some such take team text than that them then they this time type unit very
    want week well were what when will with work year your about above after apply based being below brand
    cheap check claim click could daily email every extra first goods great group hello hours large level
    local money month needs offer order other parts phone place price prize quote reply right sales small
    start steel still stock thank their there these those three today total under until using visit where
    which while world would write years across amount around before better buyers client credit custom
    design detail direct during follow friend global income market mobile months number office online orders
    people person please prices profit public report review sample should simple skills social source strong
    supply system thanks urgent weekly within ability account address because between clients company
    contact current deposit details factory general growing include limited looking machine manager message
    million offered payment perfect private process product program project provide quality receive regards
    request require samples service several special support systems through website welcome without working
    anything benefits business complete customer delivery discount flexible includes industry interest
    location material multiple personal position possible products provides purchase quantity register
    required services shipping software standard supplier together training available companies currently
    customers different effective equipment excellent following important including knowledge marketing
    materials necessary provided quotation solutions technical wholesale additional commercial experience
    guaranteed interested investment management production technology application development environment
    immediately information opportunity performance responsible communication international manufacturer
    professional requirements specifications
"""
_COMMON = frozenset(_WORDS.split())
# Not "in to" or "a part", which may be meant as they stand.
_HALVES = {
    (word[:at], word[at:])
    for word in _COMMON
    for at in range(1, len(word))
    if not {word[:at], word[at:]} <= _COMMON
}
_SEARCH = BytesAhoCorasick(
    [f" {first} {second} ".encode() for first, second in _HALVES], implementation=Implementation.DFA
)
_LETTERS_ONLY = bytes(code | 0x20 if chr(code) in ascii_letters else 0x20 for code in range(256))
# With accented letters and what other steps have left, or a word's last letter would pass for a piece.
_LETTER = "[A-Za-z\x80-\u2017\u2060-\u2064\ufeff]"
_CLAUSE = re.compile(f"(?<!{_LETTER}){_LETTER}++(?: {_LETTER}++)++")
_HAS_LONG_PIECE = re.compile("[A-Za-z]{4}").search
# A text copied from a PDF has the odd broken word too.
_PIECES_PER_SIGN = 40
# Whole words take more characters than this on average, with their space.
WIDEST_PIECE = 5.5


def seems_split(text: str, fewest: int) -> bool:
    """A quick look for common words in halves."""
    if (spaces := text.count(" ")) < max(fewest, len(text) / WIDEST_PIECE):
        return False
    letters = f" {text} ".encode("ascii", "replace").translate(_LETTERS_ONLY)
    return len(_SEARCH.find_matches_as_indexes(letters, True)) >= max(fewest, spaces / _PIECES_PER_SIGN)


def _mended(clause: str, known: set[str]) -> str:
    """Pieces between the common words are joined two by two. The common words joined are added to `known`."""
    pieces, lower = clause.split(" "), [*clause.lower().split(" "), ""]
    parts, at = [], 0
    while at < len(pieces) - 1:
        first, second, third = lower[at : at + 3]
        if is_joined := (first, second) in _HALVES:
            known.add(first + second)
        else:
            is_joined = first not in _COMMON and second not in _COMMON and (second, third) not in _HALVES
        parts.append(pieces[at] + PADDING + pieces[at + 1] if is_joined else pieces[at])
        at += 1 + is_joined
    return " ".join([*parts, *pieces[at:]])


def without_splits(text: str, fewest: int) -> str:
    """At the same length. It is changed only if at least `fewest` different common words are split.

    >>> without_splits("ea sy mo ney, no ris ks, fr om ho me", 4).replace(PADDING, "")
    'easy money, no risks, from home'
    """
    if not seems_split(text, fewest):
        return text
    known = set[str]()
    mended = _CLAUSE.sub(lambda clause: _mended(clause[0], known), text)
    if len(known) < fewest:
        return text
    if _HAS_LONG_PIECE(text) or text.count(" ") < _PIECES_PER_SIGN:
        return mended
    # Every word is in many pieces, so where one ends is lost.
    return _CLAUSE.sub(lambda clause: clause[0].replace(" ", PADDING), text)
