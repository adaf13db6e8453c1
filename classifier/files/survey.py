"""What a table's columns hold, from a pass over all its rows: their spellings, and the type these show."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from classifier.evidence.folding import fold
from classifier.fields import Type, site_field
from classifier.files import Cell, CellError, site_values, values
from classifier.files.body import Body
from classifier.files.conventions import Convention
from classifier.files.options import Options

MOST_SPELLINGS = 300
_BATCH_ROWS = 2000
_LONGEST_VALUE = site_field("", "", Type.CATEGORY).limit
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
# Digits that were never a size: with a leading zero, or too many of them.
_CODE = re.compile(r"0\d+|\d{13,}")
_NAMES_AN_ID = re.compile(
    r"(?:^|[^a-z])(?:u|uu|gu|open|user|device)?id$|^id[^a-z]"
    r"|编号|账号|帐号|单号|标识|设备号|指纹"
)
_FEWEST_IDS = 20


@dataclass(frozen=True)
class Column:
    spellings: dict[str, int]  # how many rows have each of the first `MOST_SPELLINGS`
    type: str  # of the site field that it would make; "" if it is empty, or its text too long for one


def _reads(parse: Callable[[Cell], str], cells: Iterable[Cell]) -> bool:
    try:
        for cell in cells:
            parse(cell)
    except CellError:
        return False
    return True


class _Tally:
    def __init__(self, decimal_mark: str) -> None:
        self.spellings: Counter[str] = Counter()
        marks = Convention(decimal_mark)
        self._strict = {kind: site_values.parser(kind, marks) for kind in (Type.YES_NO, Type.IP, Type.NUMBER)}
        self._filled = self._distinct = self._emails = self._spaced = self._codes = self._longest = 0
        self._is_whole = True

    def add(self, cells: Sequence[Cell]) -> None:
        counts = Counter(cells)
        texts = {cell: text for cell in counts if (text := values.as_text(cell))}
        for cell, text in texts.items():
            if len(self.spellings) < MOST_SPELLINGS or text[:100] in self.spellings:
                self.spellings[text[:100]] += counts[cell]
        self._strict = {kind: parse for kind, parse in self._strict.items() if _reads(parse, texts)}
        self._longest = max([self._longest, *map(len, texts.values())])
        if self._longest <= _LONGEST_VALUE:
            given = {text: counts[cell] for cell, text in texts.items() if not site_values.is_not_given(text)}
            self._filled += sum(given.values())
            self._distinct += len(given)
            self._emails += sum(bool(_EMAIL.fullmatch(text)) for text in given)
            self._spaced += sum(" " in text for text in given)
            self._codes += sum(bool(_CODE.fullmatch(text)) for text in given)
            self._is_whole &= not any("." in text for text in given)

    def type(self, name: str) -> str:
        """A type that could refuse a cell is chosen only if it reads them all."""
        if not self.spellings or self._longest > _LONGEST_VALUE:
            return ""
        for kind in (Type.YES_NO, Type.IP):
            if kind in self._strict and self._filled:
                return kind
        if 2 * self._emails > self._distinct:
            return Type.EMAIL
        is_number = Type.NUMBER in self._strict and self._filled > 0
        if _NAMES_AN_ID.search(fold(re.sub(r"(?<=[a-z])(?=I[Dd])", " ", name))) and (
            self._is_whole or not is_number
        ):
            return Type.ID
        if is_number and not self._codes:
            return Type.NUMBER
        is_varied = len(self.spellings) >= _FEWEST_IDS and 2 * self._distinct > self._filled
        return Type.ID if is_varied and not self._spaced else Type.CATEGORY


def survey(
    body: Body, options: Options, places: Iterable[int], progress: Callable[[int], None]
) -> dict[int, Column]:
    table = body.table
    tallies, done = {place: _Tally(options.decimal_mark) for place in places}, 0
    for batch in body.batches(_BATCH_ROWS):
        columns = zip_longest(*[cells for _number, cells in batch], fillvalue="")
        for place, cells in enumerate(islice(columns, len(table.names))):
            if place in tallies:
                tallies[place].add(cells)
        progress(done := done + len(batch))
    return {
        place: Column(dict(tally.spellings.most_common()), str(tally.type(table.names[place])))
        for place, tally in tallies.items()
    }
