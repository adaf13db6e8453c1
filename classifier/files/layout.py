"""Finding the table in a file: its sheet or separator, its header row, and what each column holds."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from classifier.evidence.flags import FLAGS
from classifier.files import Cell, FileError, headers, limits
from classifier.files.sheets import Sheet, open_sheets
from classifier.files.values import as_text
from classifier.models.lead import PUBLIC_FIELDS

HEAD_ROWS = 60
IGNORE = "ignore"


@dataclass(frozen=True)
class Options:
    """The user's answers to what a file leaves open."""

    columns: dict[str, str] = field(default_factory=dict)  # a header or column number, to a field or IGNORE
    labels: dict[str, str] = field(default_factory=dict)  # a cell's text, to "real", "fake" or "none"
    sheet: str = ""
    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal_mark: str = ""  # "point" or "comma"


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header_row: int  # counted from 1, as a spreadsheet does
    names: list[str]

    def rows(self) -> Iterator[tuple[int, list[Cell]]]:
        return islice(enumerate(self.sheet.rows(), 1), self.header_row, None)


def head(sheet: Sheet) -> list[list[Cell]]:
    return list(islice(sheet.rows(), HEAD_ROWS))


def _likeness_to_a_header(row: list[Cell], names: Mapping[str, str]) -> tuple[int, int]:
    texts = [cell for cell in row[: limits.MAX_COLUMNS] if isinstance(cell, str) and cell.strip()]
    known = len({names.get(headers.simplified(text)) for text in texts} - {None})
    # A remark such as "Date, 2027-01-03" above the table has a known name too, but fewer cells.
    return (known, 0) if known > 1 else (known, len(texts))


def _best_header(sheet: Sheet, options: Options) -> tuple[tuple[int, int], Table]:
    names = headers.KNOWN_NAMES | {
        headers.simplified(name): to for name, to in options.columns.items() if not name.isdigit()
    }
    rows: list[list[Cell]] = []
    with suppress(FileError):  # the wrong separator; a real fault is met again when the rows are read
        rows.extend(islice(sheet.rows(), HEAD_ROWS))
    scores = [_likeness_to_a_header(row, names) for row in rows] or [(0, 0)]
    index = scores.index(max(scores))
    return scores[index], Table(sheet, index + 1, [as_text(cell) for cell in rows[index]] if rows else [])


def tables_in(sheets: list[Sheet], options: Options) -> list[Table]:
    """The tables that may hold leads: one for a text file, and one for each such sheet of a workbook."""
    if options.sheet and not (sheets := [sheet for sheet in sheets if sheet.name in (options.sheet, "")]):
        raise FileError(_("The workbook has no sheet named “%(name)s”.") % {"name": options.sheet})
    found = [_best_header(sheet, options) for sheet in sheets]
    score, best = max(found, key=lambda pair: pair[0], default=((0, 0), None))
    if best is None or score == (0, 0):
        for sheet in sheets[:1]:
            head(sheet)  # raises the cause, if there is one
        raise FileError(_("The file is empty."))
    if len(best.names) > limits.MAX_COLUMNS:
        raise FileError(
            _("The file has more columns than the limit of %(limit)s.") % {"limit": limits.MAX_COLUMNS}
        )
    others = [table for (known, _cells), table in found if table.sheet.name and known * 2 > score[0]]
    return others or [best]


def find_table(path: Path, options: Options) -> Table:
    tables = tables_in(open_sheets(path), options)
    if len(tables) > 1:
        message = _("Several sheets hold leads: %(names)s. Choose one (--sheet NAME).")
        raise FileError(message % {"names": ", ".join(table.sheet.name for table in tables)})
    return tables[0]


def suggested_fields(names: list[str], options: Options) -> list[str]:
    """Each column's field, or "". The user's choice beats a public name, which beats any other."""
    keys = [headers.simplified(name) for name in names]
    chosen: dict[int, str] = {}
    for name, target in options.columns.items():
        if target not in (*headers.PUBLIC_NAMES.values(), IGNORE):
            message = _("“%(name)s” is not a field. The fields are: %(fields)s.")
            raise FileError(message % {"name": target, "fields": ", ".join((*PUBLIC_FIELDS, IGNORE))})
        if name.isdecimal():
            places = [int(name) - 1] if 0 < int(name) <= len(names) else []
        else:
            places = [index for index, key in enumerate(keys) if key == headers.simplified(name)]
        if not places:
            raise FileError(_("The file has no column “%(name)s”.") % {"name": name})
        chosen |= dict.fromkeys(places, target)
    for known in (headers.PUBLIC_NAMES, headers.KNOWN_NAMES):
        taken = {*chosen.values(), None}
        chosen = {index: known[key] for index, key in enumerate(keys) if known.get(key) not in taken} | chosen
    return [chosen.get(index, "").replace(IGNORE, "") for index in range(len(names))]


def places_of(names: list[str], fields: list[str]) -> dict[str, int]:
    """The column of each field in use."""
    for name in filter(None, fields):
        if fields.count(name) > 1:
            rivals = ", ".join(f"“{header}”" for header, target in zip(names, fields) if target == name)
            message = _(
                "The columns %(columns)s could each be %(field)s. Choose one (--column NAME=%(field)s)."
            )
            raise FileError(message % {"columns": rivals, "field": name})
    if not {"product", "details", *FLAGS} & set(fields):
        message = _(
            "No column was recognised as the product, the details or a flag. The header reads: %(names)s."
            " Say which is which (--column NAME=product)."
        )
        raise FileError(message % {"names": ", ".join(names)[:300]})
    return {name: index for index, name in enumerate(fields) if name}
