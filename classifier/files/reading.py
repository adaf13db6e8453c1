"""From a table's rows to leads, a column of a chunk at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.evidence.batch import Facts
from classifier.evidence.contacts import MASK
from classifier.evidence.flags import FLAGS
from classifier.evidence.folding import fold
from classifier.fields import FIELDS, PUBLIC_FIELDS
from classifier.files import Cell, CellError, FileError, dates, layout, limits, quantities, values
from classifier.files.conventions import Convention
from classifier.files.headers import DERIVED, REFERENCE
from classifier.files.sheets import SpreadsheetError
from classifier.models.derivation import GIVEN
from classifier.models.lead import NOTHING_TO_CHECK

CHUNK_ROWS = 2000
MAX_LENGTHS = {field.name: field.limit for field in FIELDS if field.limit}
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|合计|总计|小计)[ :]*")
_PLAIN = re.compile(r"[\d+\- \n]*|[a-zA-Z0-9_\-\n]*", re.ASCII)


class Problem(NamedTuple):
    row: int
    column: str
    value: str
    cause: str


@dataclass
class Chunk:
    """Rows as parallel lists. A derivable flag is None with `<flag>_given` False until it is derived."""

    numbers: list[int]
    columns: dict[str, list[Any]]
    problems: list[Problem]
    cells: list[list[Cell]]

    def facts(self) -> list[tuple[Any, ...]]:
        return list(zip(*[self.columns[name] for name in Facts._fields]))

    def only(self, indexes: Sequence[int]) -> "Chunk":
        if len(indexes) == len(self.numbers):
            return self
        columns = {name: [column[i] for i in indexes] for name, column in self.columns.items()}
        return Chunk([self.numbers[i] for i in indexes], columns, [], [])

    def good_indexes(self) -> Sequence[int]:
        bad = {problem.row for problem in self.problems}
        return (
            [i for i, number in enumerate(self.numbers) if number not in bad]
            if bad
            else range(len(self.numbers))
        )


class Reader:
    def __init__(self, table: layout.Table, options: layout.Options, skip: Iterable[str] = ()) -> None:
        """`skip` names fields to leave unread."""
        self.table = table
        fields = [name if name not in skip else "" for name in layout.suggested_fields(table.names, options)]
        self.places = layout.places_of(table.names, fields)
        self.unused = [name for name, field in zip(table.names, fields) if name and not field]
        self._conventions = marks, orders = Convention(options.decimal_mark), Convention(options.date_order)
        meanings = {fold(text): None if label == "none" else label for text, label in options.labels.items()}
        self._parsers: dict[str, Callable[[Cell], Any]] = {
            **dict.fromkeys(FLAGS, values.flag),
            **{name: partial(self._text, name) for name in (*MAX_LENGTHS, DERIVED, REFERENCE)},
            "quantity": partial(quantities.quantity, marks=marks),
            "posted_at": partial(dates.moment, zone=timezone.get_default_timezone(), orders=orders),
            "label": partial(values.label, meanings=values.LABEL_WORDS | meanings),
        }

    def should_read_again(self) -> bool:
        """After a whole pass: have later cells settled how earlier ones must be read?"""
        return any([convention.settle() for convention in self._conventions])  # noqa: C419 - settle both

    def _text(self, name: str, cell: Cell) -> str:
        text = {"external_id": values.identifier, "phone": values.phone}.get(name, values.as_text)(cell)
        text = values.unescaped(text) if self.table.sheet.separator else text
        values.check_text(text, MAX_LENGTHS.get(name, 200))
        return text

    def _plain_text(self, name: str, cells: Sequence[Any]) -> list[str] | None:
        """The whole column at once, unless some cell needs a closer look."""
        if name not in MAX_LENGTHS or set(map(type, cells)) != {str}:
            return None
        texts = list(map(str.strip, cells))
        joined = "\n" + "\n".join(texts)
        if max(map(len, texts)) > MAX_LENGTHS[name] or "\0" in joined or "\n'" in joined or MASK in joined:
            return None
        if name in ("external_id", "phone") and (not _PLAIN.fullmatch(joined) or "xxx" in joined.lower()):
            return None
        return texts

    def _column(self, name: str, cells: Sequence[Cell], chunk: Chunk) -> list[Any]:
        if (texts := self._plain_text(name, cells)) is not None:
            return texts
        parse, parsed, causes = self._parsers[name], {}, {}
        for cell in set(cells):
            try:
                if type(cell) is SpreadsheetError:
                    raise CellError(_("The spreadsheet shows an error in this cell."))
                parsed[cell] = parse(cell)
            except CellError as error:
                parsed[cell], causes[cell] = parse(""), str(error)
        if causes:
            header = self.table.names[self.places[name]] or name
            chunk.problems += [
                Problem(number, header, values.as_text(cell)[:80].replace("\0", "␀"), causes[cell])
                for number, cell in zip(chunk.numbers, cells)
                if cell in causes
            ]
        return list(map(parsed.__getitem__, cells))

    def _settle_flags(self, chunk: Chunk) -> None:
        columns, marked = chunk.columns, chunk.columns.pop(DERIVED)
        said = list(zip(*[columns[flag] for flag in FLAGS]))
        for flag, given in GIVEN.items():
            columns[given] = [v is not None and flag not in m for v, m in zip(columns[flag], marked)]
        for flag in FLAGS:
            if values.UNKNOWN in columns[flag]:
                columns[flag] = [None if value == values.UNKNOWN else value for value in columns[flag]]
        bad = {problem.row for problem in chunk.problems}
        chunk.problems += [
            Problem(number, "", "", str(NOTHING_TO_CHECK))
            for number, product, details, flags in zip(
                chunk.numbers, columns["product"], columns["details"], said
            )
            if not (product or details or True in flags or False in flags or number in bad)
        ]

    def _parsed(self, numbers: list[int], rows: list[list[Cell]]) -> Chunk:
        chunk, width = Chunk(numbers, {}, [], rows), len(self.table.names)
        for number, row in zip(numbers, rows):
            if len(row) != width:
                if extra := [text for text in map(values.as_text, row[width:]) if text]:
                    cause = _(
                        "The row has more cells than the header. Is a separator in its text not quoted?"
                    )
                    chunk.problems.append(Problem(number, "", extra[0][:80].replace("\0", "␀"), cause))
                row[:] = row[:width] + [""] * (width - len(row))
        cells = list(zip(*rows))
        for name in (*PUBLIC_FIELDS, DERIVED, REFERENCE):
            if name in self.places:
                chunk.columns[name] = self._column(name, cells[self.places[name]], chunk)
            else:
                chunk.columns[name] = [None if name == "details" else self._parsers[name]("")] * len(rows)
        chunk.columns["fields"] = [{}] * len(rows)
        self._settle_flags(chunk)
        chunk.problems.sort(key=lambda problem: problem.row)
        return chunk

    def _is_total(self, row: list[Cell]) -> bool:
        first, *rest = [text for text in map(values.as_text, row) if text]
        return bool(_TOTAL.fullmatch(fold(first))) and all(re.fullmatch(r"[\d.,' ]+", text) for text in rest)

    def chunks(self) -> Iterator[Chunk]:
        """Empty rows, repeats of the header and a last row of totals are left out."""
        names = self.table.names
        numbers: list[int] = []
        rows: list[list[Cell]] = []
        for number, row in self.table.rows():
            if number > limits.MAX_ROWS + self.table.header_row:
                raise FileError(limits.too_many_rows())
            first = str(row[0]).strip() if row else ""
            if (not first or first == names[0]) and (texts := list(map(values.as_text, row))) in (
                names,
                [""] * len(texts),
            ):
                continue
            if len(rows) == CHUNK_ROWS:
                yield self._parsed(numbers, rows)
                numbers, rows = [], []
            numbers.append(number)
            rows.append(row)
        if rows and self._is_total(rows[-1]):
            del numbers[-1], rows[-1]
        if rows:
            yield self._parsed(numbers, rows)
