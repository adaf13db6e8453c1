"""A lead's phrases as a page shows them: highlighted in its text, quoted and listed."""

from dataclasses import dataclass, replace

from classifier.evidence.batch import Facts
from classifier.scoring.explanation import FAINTEST_MARK, Mark

_LONGEST_JOINED = 30


def side_of(push: float) -> str:
    return "fake" if push > 0 else "real"


@dataclass(frozen=True)
class Piece:
    text: str
    side: str = ""
    is_strong: bool = False


@dataclass(frozen=True)
class Phrase:
    text: str
    push: float

    @property
    def side(self) -> str:
        return side_of(self.push)

    @property
    def is_faint(self) -> bool:
        return abs(self.push) < FAINTEST_MARK


def _typed(facts: Facts, field: str) -> str:
    return getattr(facts, field) or ""


def phrases(facts: Facts, marks: tuple[Mark, ...]) -> list[Phrase]:
    """Strongest first, and each once. Short neighbours that push the same way are read as one."""
    joined: list[Mark] = []
    for mark in marks:
        last = joined[-1] if joined else None
        if (
            last
            and last.field == mark.field
            and last.push * mark.push > 0
            and mark.end - last.start <= _LONGEST_JOINED
            and _typed(facts, mark.field)[last.end : mark.start] in ("", " ")
        ):
            mark = replace(joined.pop(), end=mark.end, push=last.push + mark.push)
        joined.append(mark)
    found: dict[str, Phrase] = {}
    for mark in sorted(joined, key=lambda mark: -abs(mark.push)):
        text = _typed(facts, mark.field)[mark.start : mark.end]
        found.setdefault(text, Phrase(text, mark.push))
    return list(found.values())


def pieces(facts: Facts, marks: tuple[Mark, ...], field: str) -> list[Piece]:
    """The whole of a field's text, in order."""
    text, found, position = _typed(facts, field), [], 0
    strong = max((abs(mark.push) for mark in marks), default=0) / 2
    for mark in marks:
        if mark.field == field and mark.end > position and abs(mark.push) >= FAINTEST_MARK:
            start = max(mark.start, position)
            found += [
                Piece(text[position:start]),
                Piece(text[start : mark.end], side_of(mark.push), abs(mark.push) >= strong),
            ]
            position = mark.end
    return [piece for piece in (*found, Piece(text[position:])) if piece.text]
