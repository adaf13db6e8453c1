"""A file as sheets of cells, whatever its format."""

import csv
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import chardet
import python_calamine as calamine
from django.utils.translation import gettext as _

from classifier.files import Cell, FileError, limits

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_SEPARATORS = ",;\t|"
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BLOCK = 2**20
_COLUMN_LETTERS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{2,})\d')
_ROW_NUMBERS = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d+)"')
csv.field_size_limit(_BLOCK)


class SpreadsheetError(str):
    """A cell that shows an error, such as #N/A."""


@dataclass(frozen=True)
class Sheet:
    """One of a workbook's sheets, or a text file as split by one separator."""

    name: str  # "" for a text file
    rows: Callable[[], Iterator[list[Cell]]]
    separator: str = ""


def _encoding(path: Path) -> str:
    # Every candidate reads ASCII alike, so the detector is shown the first line that is not.
    with path.open("rb") as file:
        start = next(
            (
                file.tell() - len(line)
                for line in iter(partial(file.readline, _BLOCK), b"")
                if not line.isascii()
            ),
            0,
        )
        file.seek(start)
        return chardet.detect(file.read(_BLOCK), include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    encoding = encoding or _encoding(path)
    with path.open(encoding=encoding, newline="") as file:
        try:
            yield from file
        except UnicodeError as error:
            message = _("The file is not %(encoding)s text throughout. Save it as XLSX or as “CSV UTF-8”.")
            raise FileError(message % {"encoding": encoding}) from error


def _text_rows(path: Path, encoding: str, separator: str) -> Iterator[list[Any]]:
    reader = csv.reader(lines(path, encoding), delimiter=separator, strict=True, skipinitialspace=True)
    last_good_line = 0
    try:
        for row in reader:
            yield row
            last_good_line = reader.line_num
    except csv.Error as error:
        message = _(
            "The row that starts on line %(line)s has a stray or unclosed quotation mark,"
            " or a cell over 1 MB."
        )
        raise FileError(message % {"line": last_good_line + 1}) from error


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, date | time):
        return value.isoformat().replace("T", " ")
    return str(value) if isinstance(value, timedelta) else SpreadsheetError(value.value)


def _unreadable() -> FileError:
    return FileError(_("The workbook cannot be opened: it is damaged, or protected by a password."))


def _workbook_sheet(workbook: calamine.CalamineWorkbook, name: str) -> Sheet:
    loaded: list[calamine.CalamineSheet] = []

    def rows() -> Iterator[list[Cell]]:
        try:
            loaded[:] = loaded or [workbook.get_sheet_by_name(name, load_merged_cells=False)]
        except calamine.CalamineError as error:
            raise _unreadable() from error
        if loaded[0].start is not None:
            for row in loaded[0].iter_rows(preserve_errors=True):
                yield [value if type(value) is str else _cell(value) for value in row]

    return Sheet(name, rows)


def _cells_spanned(archive: zipfile.ZipFile, member: str) -> int:
    width, height = 26, 1
    with archive.open(member) as file:
        tail = b""
        while block := file.read(_BLOCK):
            block, tail = tail + block, block[-200:]
            for letters in set(_COLUMN_LETTERS.findall(block)):
                width = max(
                    width, sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
                )
            height = max([height, *map(int, _ROW_NUMBERS.findall(block))])
    return width * height


def _check_unpacked_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            message = _("The workbook unpacks to more than the limit of %(limit)s MB. Save it as CSV.")
            raise FileError(message % {"limit": limits.MAX_UNPACKED_BYTES // 2**20})
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        if any(_cells_spanned(archive, name) > limits.MAX_SHEET_CELLS for name in sheets):
            message = _(
                "A sheet spans more than the limit of %(limit)s cells."
                " Clear far-off cells, or save it as CSV."
            )
            raise FileError(message % {"limit": f"{limits.MAX_SHEET_CELLS:,}"})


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


def open_sheets(path: Path, hidden_too: bool = False) -> list[Sheet]:
    if not is_workbook(path):
        encoding = _encoding(path)
        return [
            Sheet("", partial(_text_rows, path, encoding, separator), separator) for separator in _SEPARATORS
        ]
    try:
        if zipfile.is_zipfile(path):
            _check_unpacked_size(path)
        with path.open("rb") as file:
            workbook = calamine.CalamineWorkbook.from_filelike(file)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise _unreadable() from error
    return [
        _workbook_sheet(workbook, sheet.name)
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and (hidden_too or sheet.visible == calamine.SheetVisibleEnum.Visible)
    ]
