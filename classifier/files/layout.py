"""Finding the table in a file: its sheet or separator, and its header."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from django.utils.translation import gettext as _

from classifier.files import FileError, Row, columns, header_rows, limits, with_option
from classifier.files.header_rows import Naming
from classifier.files.options import Options as Options
from classifier.files.sheets import Sheet, open_sheets


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header_row: int  # counted from 1, as a spreadsheet does; 0 if there is none
    header_end: int  # a header may take two rows
    names: list[str]
    other_sheets: tuple[str, ...] = ()

    def rows(self) -> Iterator[Row]:
        """Those below the header, of which some may be empty."""
        return dropwhile(lambda row: row[0] <= self.header_end, self.sheet.numbered_rows())

    def rows_above(self) -> Iterator[int]:
        """The numbers of the title rows, and of a header's second row."""
        for number, _cells in self.sheet.filled_rows():
            if number > self.header_end:
                return
            if number != self.header_row:
                yield number

    def targets(self, naming: Naming) -> set[str]:
        return set(filter(None, map(naming, self.names)))


def table_in(sheet: Sheet, header_row: int | None, naming: Naming) -> Table:
    if header_row is None:
        header = header_rows.best(sheet.head, naming)
    elif header_row == 0:
        header = header_rows.Header(0, 0, [""] * max(len(cells) for _number, cells in sheet.head))
    else:
        from_there = (row for row in sheet.filled_rows() if row[0] >= header_row)
        number, cells = next((row for row in sheet.head if row[0] >= header_row), None) or next(
            from_there, (0, [])
        )
        header = header_rows.at(header_row, cells if number == header_row else [], sheet.head, naming)
    return Table(sheet, *header)


def _fit_of_separator(table: Table, naming: Naming) -> tuple[int, int]:
    """The right separator shows known names, or at least cuts each row into as many cells as the header."""
    width = len(table.names)
    return len(table.targets(naming)), sum(len(cells) == width > 1 for _number, cells in table.sheet.head)


def tables_in(sheets: Sequence[Sheet], header_row: int | None, naming: Naming) -> list[Table]:
    """One table for a text file, and one for each sheet of a workbook that holds something."""
    tables = [table_in(sheet, header_row, naming) for sheet in sheets if sheet.head]
    if not tables:
        for sheet in sheets[:1]:
            next(sheet.filled_rows(), None)  # raises the cause, if there is one
        raise FileError(_("The file is empty."))
    if tables[0].sheet.separator:
        return [max(tables, key=lambda table: _fit_of_separator(table, naming))]
    names = [table.sheet.name for table in tables]
    return [
        replace(table, other_sheets=tuple(name for name in names if name != table.sheet.name))
        for table in tables
    ]


def open_tables(path: Path, options: Options, naming: Naming) -> list[Table]:
    sheets = open_sheets(path, sheet=options.sheet, encoding=options.encoding, separator=options.separator)
    return tables_in(sheets, options.header_row, naming)


def likeliest(tables: list[Table], naming: Naming) -> list[Table]:
    """Those whose headers show that they hold leads, or else all of them, the longest first."""
    found = [(table.targets(naming), table) for table in tables]
    usable = [(targets, table) for targets, table in found if columns.is_enough(targets)]
    if not usable:
        return sorted(tables, key=lambda table: -len(table.sheet.head))
    most = max(len(targets) for targets, _table in usable)
    return [table for targets, table in usable if 2 * len(targets) > most]


def checked(table: Table) -> Table:
    if not table.names:
        message = _("Row %(row)s is empty, so it cannot be the header.") % {"row": table.header_row}
        raise FileError(message)
    if len(table.names) > limits.MAX_COLUMNS:
        raise FileError(
            _("The file has more columns than the limit of %(limit)s.") % {"limit": limits.MAX_COLUMNS}
        )
    return table


def only_one(tables: list[Table]) -> Table:
    if len(tables) > 1:
        message = _("Several sheets could be meant: %(names)s. Choose one.")
        names = ", ".join(table.sheet.name for table in tables)
        raise FileError(with_option(message % {"names": names}, "--sheet NAME"))
    return checked(tables[0])


def find_table(path: Path, options: Options, naming: Naming | None = None) -> Table:
    naming = naming or columns.naming(options)
    return only_one(likeliest(open_tables(path, options, naming), naming))
