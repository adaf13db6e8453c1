"""From a table's rows to leads, a column of a chunk at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classifier.evidence.batch import Facts
from classifier.evidence.flags import DERIVED_FROM, FLAGS
from classifier.fields import FIELDS, Field, Type, names
from classifier.files import Cell, Row, columns, headers, references, values
from classifier.files.body import Body
from classifier.files.headers import DERIVED, REASON, REFERENCE
from classifier.files.layout import Table
from classifier.files.options import IGNORE, Options
from classifier.files.parsers import Parsers
from classifier.models.derivation import GIVEN, UNKNOWN
from classifier.models.lead import NOTHING_TO_CHECK

CHUNK_ROWS = 2000
_READ = (
    *FIELDS,
    Field(DERIVED, DERIVED, Type.TEXT, limit=200),
    Field(REFERENCE, REFERENCE, Type.TEXT, limit=2000),
    Field(REASON, REASON, Type.TEXT, limit=1000),
)
# A lead without these would be another lead, and its flags would be derived from nothing.
_ESSENTIAL = frozenset(DERIVED_FROM.values())


class Problem(NamedTuple):
    row: int
    column: str
    value: str
    cause: str


@dataclass
class Chunk:
    """Rows as parallel lists. A derivable flag is None, and not `GIVEN`, until it is derived."""

    numbers: list[int]
    columns: dict[str, list[Any]]
    problems: list[Problem]
    cells: list[list[Cell]]
    notes: list[Problem] = field(default_factory=list)  # cells left out of rows that are otherwise good

    def facts(self) -> list[tuple[Any, ...]]:
        """No file holds a lead's activity, so that is left unknown."""
        columns = self.columns | {"activity": [""] * len(self.numbers)}
        return list(zip(*[columns[name] for name in Facts._fields]))

    def only(self, indexes: Sequence[int]) -> "Chunk":
        if len(indexes) == len(self.numbers):
            return self
        kept = {name: [column[i] for i in indexes] for name, column in self.columns.items()}
        return Chunk([self.numbers[i] for i in indexes], kept, [], [])

    def good_indexes(self) -> Sequence[int]:
        bad = {problem.row for problem in self.problems}
        return (
            [i for i, number in enumerate(self.numbers) if number not in bad]
            if bad
            else range(len(self.numbers))
        )


def _shown(cell: Cell) -> str:
    return values.as_text(cell)[:80].replace("\0", "␀")


class Reader:
    def __init__(
        self,
        table: Table,
        options: Options,
        site_fields: Sequence[Field] = (),
        is_lenient: bool = False,
    ) -> None:
        """A lenient reader leaves out optional cells that are bad."""
        self.table, self.body, self._is_lenient = table, Body(table, options.keep_footer), is_lenient
        targets = columns.to_read(columns.targets_of(table.names, options, site_fields), options)
        self._places = places = columns.places_of(table.names, targets)
        self.places = {name: place for name, place in places.items() if name in columns.BUILT_IN}
        self.site_fields = tuple(own for own in site_fields if own.name in places)
        self.labels_only = columns.is_labels_alone(places)
        ours = headers.own_output(table.names)
        self.unused = [
            name
            for place, (name, target) in enumerate(zip(table.names, targets))
            if name and target in ("", IGNORE) and place not in ours
        ]
        self._parsers = Parsers(options, bool(table.sheet.separator), is_export=REFERENCE in places)
        self._parser = {read.name: self._parsers.of(read) for read in (*_READ, *self.site_fields)}

    def should_read_again(self) -> bool:
        return self._parsers.should_read_again()

    def _as_exported(self, read: Field, table: list[tuple[Cell, ...]], parsed: list[Any]) -> dict[int, Any]:
        if REFERENCE not in self._places or not (read.key or (read in FIELDS and read.limit)):
            return {}
        texts = list(map(values.as_text, table[self._places[read.name]]))
        texts = list(map(values.unescaped, texts)) if self.table.sheet.separator else texts
        return references.as_exported(read, table[self._places[REFERENCE]], texts, parsed)

    def _column(
        self, read: Field, table: list[tuple[Cell, ...]], chunk: Chunk
    ) -> tuple[list[Any], list[int]]:
        """The values, and the indexes of the cells that could not be read."""
        name, cells = read.name, table[self._places[read.name]]
        parsed, causes = self._parser[name].column(cells)
        for index, value in (exported := self._as_exported(read, table, parsed)).items():
            parsed[index] = value
        unread = [i for i, cell in enumerate(cells) if cell in causes and i not in exported] if causes else []
        header = self.table.names[self._places[name]] or name
        faults = chunk.notes if self._is_lenient and name not in _ESSENTIAL else chunk.problems
        faults += [Problem(chunk.numbers[i], header, _shown(cells[i]), causes[cells[i]]) for i in unread]
        return parsed, unread

    def _site_values(self, cells: list[tuple[Cell, ...]], chunk: Chunk) -> list[dict[str, str]]:
        if not self.site_fields:
            return [{}] * len(chunk.numbers)
        found = {own.key: self._column(own, cells, chunk) for own in self.site_fields}
        by_row = zip(*[parsed for parsed, _unread in found.values()])
        rows = list(map(dict, map(zip, repeat(tuple(found)), by_row)))
        for key, (parsed, unread) in found.items():
            if REFERENCE in self._places:
                unread = [*unread, *(index for index, value in enumerate(parsed) if value is None)]
            for index in unread:  # not sent, which is not the same as empty
                del rows[index][key]
        return rows

    def _check_has_content(self, chunk: Chunk) -> None:
        found, bad = chunk.columns, {problem.row for problem in chunk.problems}
        if all(found["product"]):
            return
        chunk.problems += [
            Problem(number, "", "", str(NOTHING_TO_CHECK))
            for number, product, details, flags, own in zip(
                chunk.numbers,
                found["product"],
                found["details"],
                zip(*[found[flag] for flag in FLAGS]),
                found["fields"],
            )
            if not (
                product or details or True in flags or False in flags or any(own.values()) or number in bad
            )
        ]

    def _even_out(self, chunk: Chunk) -> None:
        """Make each row as long as the header, but for one with more to say, which is a bad row."""
        width = len(self.table.names)
        for number, row in zip(chunk.numbers, chunk.cells):
            if len(row) != width:
                if extra := [text for text in map(values.as_text, row[width:]) if text]:
                    cause = _(
                        "The row has more cells than the header. Is a separator in its text not quoted?"
                    )
                    chunk.problems.append(Problem(number, "", _shown(extra[0]), cause))
                else:
                    row[:] = row[:width] + [""] * (width - len(row))

    def _parsed(self, rows: list[Row]) -> Chunk:
        chunk = Chunk([number for number, _cells in rows], {}, [], [cells for _number, cells in rows])
        self._even_out(chunk)
        found, cells = chunk.columns, list(zip(*chunk.cells))
        for read in _READ:
            if read.name in self.places:
                found[read.name], _unread = self._column(read, cells, chunk)
            elif read.name != REASON or self.labels_only:
                absent = None if read.type == Type.LONG_TEXT else self._parser[read.name].cell("")
                found[read.name] = [absent] * len(rows)
        found["fields"] = self._site_values(cells, chunk)
        found["quantity"], found["quantity_text"] = map(list, zip(*found["quantity"]))
        if not self.labels_only:
            self._check_has_content(chunk)
        _settle_flags(found)
        chunk.problems.sort(key=lambda problem: problem.row)
        chunk.notes.sort(key=lambda note: note.row)
        return chunk

    def chunks(self) -> Iterator[Chunk]:
        return map(self._parsed, self.body.batches(CHUNK_ROWS))


def _settle_flags(found: dict[str, list[Any]]) -> None:
    marked = found.pop(DERIVED)
    for flag, given in GIVEN.items():
        found[given] = [
            said is not None and flag not in derived for said, derived in zip(found[flag], marked)
        ]
        found[f"{flag}_filled"] = [said is not None for said in found[flag]]  # "unknown" is no blank cell
    for flag in names(type=Type.YES_NO):
        if UNKNOWN in found[flag]:
            found[flag] = [None if said == UNKNOWN else said for said in found[flag]]
