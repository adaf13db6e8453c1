"""A file as sheets of cells, whatever its format."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from classifier.files import Cell, FileError, Row, decoding, limits

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
HEAD_ROWS = 60
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r"\s*(?:<[!?]|<(?:html|head|meta|style|body|table|div|tr|h\d)\b|mime-version:)", re.I)
csv.field_size_limit(2**20)


@dataclass(frozen=True)
class Sheet:
    """One of a workbook's sheets, or a text file as split by one separator."""

    name: str  # "" for a text file
    numbered_rows: Callable[[], Iterator[Row]]  # empty ones may be missing
    separator: str = ""
    encoding: str = ""

    def rows(self) -> Iterator[list[Cell]]:
        return (cells for _number, cells in self.numbered_rows())

    def filled_rows(self) -> Iterator[Row]:
        return (row for row in self.numbered_rows() if not _is_empty(row[1]))

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that hold something, however far down."""
        rows: list[Row] = []
        with suppress(FileError):  # the wrong separator; a real fault is met again when the rows are read
            rows.extend(islice(self.filled_rows(), HEAD_ROWS))
        return rows


def _is_empty(cells: list[Cell]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether two stray quotation marks have made one row out of several, each `width` cells wide.

    Prose puts a space after its commas, and its first and last lines seldom have just enough to be rows.
    """
    is_punctuation = separator in ",;"
    between_cells = re.compile(re.escape(separator) + "(?! )" * is_punctuation)
    lines = separator.join(cells).splitlines()
    return width > 1 + is_punctuation and all(
        len(between_cells.findall(line)) == width - 1 for line in (lines[0], lines[-1])
    )


def _text_rows(path: Path, encoding: str, separator: str) -> Iterator[tuple[int, list[Any]]]:
    lines = decoding.lines(path, encoding)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    line, width = 1, 0
    try:
        for row in enumerate(reader, 1):
            if reader.line_num > line and _swallows_rows(row[1], separator, width or len(row[1])):
                raise csv.Error
            yield row
            line, width = reader.line_num + 1, max(width, len(row[1]))
    except csv.Error as error:
        message = _(
            "The row that starts on line %(line)s has a stray or unclosed quotation mark,"
            " or a cell over 1 MB."
        )
        raise FileError(message % {"line": line}) from error


def text_encoding(path: Path, chosen: str) -> str:
    """Refuses the web pages that some systems export under the ending .xls."""
    encoding = chosen or decoding.detect(path)
    with path.open(encoding=encoding, errors="replace") as file, suppress(UnicodeError):
        if _MARKUP.match(file.read(1000).removeprefix("\ufeff")):
            raise FileError(
                _("This is a web page or XML, not a sheet. Open it in Excel and save it as XLSX.")
            )
    return encoding


def is_workbook(path: Path) -> bool:
    """By its first bytes: files are often given the wrong ending."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise FileError(
            _("Cannot read %(path)s: %(cause)s") % {"path": path, "cause": error.strerror}
        ) from error
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise FileError(limits.too_large())
    return start in (_ZIP, _XLS)


def open_sheets(
    path: Path, hidden_too: bool = False, sheet: str = "", encoding: str = "", separator: str = ""
) -> list[Sheet]:
    """A workbook's sheets, or a text file under each separator, unless one is chosen."""
    if not is_workbook(path):
        encoding = text_encoding(path, encoding)
        marks = [separator] if separator else SEPARATORS.values()
        return [Sheet("", partial(_text_rows, path, encoding, mark), mark, encoding) for mark in marks]

    from classifier.files.workbooks import Workbook  # most runs read CSV, and need not load it

    workbook = Workbook(path, sheet, hidden_too)
    if sheet and sheet not in workbook.names:
        message = _("The workbook has no sheet named “%(name)s”. It has: %(names)s.")
        raise FileError(message % {"name": sheet, "names": ", ".join(workbook.names)})
    return [Sheet(name, partial(workbook.rows, name)) for name in workbook.names if sheet in ("", name)]
