"""What a table's columns hold, from a pass over all its rows: their spellings, and the type these show."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from classifier.evidence.folding import fold
from classifier.fields import Type, site_field
from classifier.files import Cell, SpreadsheetError, site_values, values
from classifier.files.body import Body
from classifier.files.options import Options
from classifier.files.parsers import Parsers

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
_WORDS_OR_A_DAY = re.compile(r" |^(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?(?!\d)|\d\d?[-/.]\d\d?[-/.]\d{4}$)")
_FEWEST_IDS = 20
_STRICT = (Type.YES_NO, Type.IP, Type.NUMBER)


@dataclass(frozen=True)
class Column:
    spellings: dict[str, int]  # how many rows have each of the first `MOST_SPELLINGS`
    type: str  # of the site field that it would make; "" if it is empty, or its text too long for one


def _count_spellings(spellings: Counter[str], cells: Sequence[Cell]) -> None:
    for cell, count in Counter(cells).items():
        if (text := values.as_text(cell)[:100]) and (len(spellings) < MOST_SPELLINGS or text in spellings):
            spellings[text] += count


class _Typing:
    """What the cells of one column have shown so far."""

    def __init__(self, options: Options, is_text_file: bool) -> None:
        parsers = Parsers(options, is_text_file, is_export=False)
        self._strict = {kind: parsers.of(site_field("?", "", kind)) for kind in _STRICT}
        self._is_empty, self._is_too_long, self._has_fractions = True, False, False
        self._filled = self._distinct = self._emails = self._no_ids = self._codes = 0

    def add(self, cells: Sequence[Cell]) -> None:
        if self._is_too_long:
            return
        cells = [cell for cell in cells if not isinstance(cell, SpreadsheetError)] or [""]
        # A type is given up at the first cell that it cannot read, and most are at the very first.
        for some in (cells[:10], cells[10:]):
            self._strict = {
                kind: parser for kind, parser in self._strict.items() if not parser.column(some)[1]
            }
        texts = Counter(map(values.as_text, cells))
        self._is_empty &= not any(texts)
        self._is_too_long = max(map(len, texts)) > _LONGEST_VALUE
        given = [text for text in texts if text.lower() not in site_values.NOT_GIVEN]
        self._filled += sum(map(texts.__getitem__, given))
        self._distinct += len(given)
        if not self._is_too_long:
            self._emails += sum("@" in text and bool(_EMAIL.fullmatch(text)) for text in given)
            self._no_ids += sum(map(bool, map(_WORDS_OR_A_DAY.search, given)))
            self._codes += sum(map(bool, map(_CODE.fullmatch, given)))
            self._has_fractions |= "." in "".join(given)

    def type(self, name: str) -> str:
        """A type that could refuse a cell is chosen only if it reads them all."""
        if self._is_empty or self._is_too_long:
            return ""
        fitting = set(self._strict) if self._filled else set()
        for kind in (Type.YES_NO, Type.IP):
            if kind in fitting:
                return kind
        if 2 * self._emails > self._distinct:
            return Type.EMAIL
        is_named_an_id = _NAMES_AN_ID.search(fold(re.sub(r"(?<=[a-z])(?=I[Dd])", " ", name)))
        if is_named_an_id and not (Type.NUMBER in fitting and self._has_fractions):
            return Type.ID
        if Type.NUMBER in fitting and not self._codes:
            return Type.NUMBER
        is_varied = self._distinct >= _FEWEST_IDS and 2 * self._distinct > self._filled
        return Type.ID if is_varied and not self._no_ids else Type.CATEGORY


def survey(
    body: Body, options: Options, to_type: Iterable[int], progress: Callable[[int], None]
) -> list[Column]:
    """Every column's spellings, and the types of the columns `to_type`."""
    table = body.table
    spellings: list[Counter[str]] = [Counter() for _name in table.names]
    typings = {place: _Typing(options, bool(table.sheet.separator)) for place in to_type}
    for batch in body.batches(_BATCH_ROWS):
        columns = zip_longest(*[cells for _number, cells in batch], fillvalue="")
        for place, (found, cells) in enumerate(zip(spellings, columns)):
            if len(found) < MOST_SPELLINGS:
                _count_spellings(found, cells)
            if place in typings:
                typings[place].add(cells)
        progress(body.count)
    return [
        Column(dict(found.most_common()), str(typings[place].type(name)) if place in typings else "")
        for place, (name, found) in enumerate(zip(table.names, spellings))
    ]
