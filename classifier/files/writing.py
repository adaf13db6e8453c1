"""CSV and XLSX files in which text stays text."""

import codecs
import csv
import io
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.utils.translation import gettext as _

from classifier import scratch
from classifier.files import FileError, TypedCell, limits
from classifier.files.quantities import as_unambiguous_text
from classifier.files.values import as_text, escaped, inert, may_need_escaping
from classifier.models.sql import chunks

Rows = Iterable[Sequence[Any]]
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def _as_written(cells: Sequence[Any], is_own: bool) -> Sequence[Any]:
    """One column of a CSV file."""
    if set(map(type, cells)) == {str} and not may_need_escaping(cells):
        return cells
    figures, escape = (as_text, inert) if is_own else (as_unambiguous_text, escaped)
    return [
        figures(cell) if type(cell) is float else escape(cell) if isinstance(cell, str) else cell
        for cell in cells
    ]


def csv_blocks(header: Sequence[str], rows: Rows, for_excel: bool = True, own: int = 0) -> Iterator[bytes]:
    """The first `own` columns are the user's own cells, which change only where they would be formulas."""
    if for_excel:  # it reads a file as UTF-8 only if it starts with a byte-order mark
        yield codecs.BOM_UTF8
    are_own = [place < own for place in range(len(header))]
    for block in chunks(chain([header], rows), 1000):
        text = io.StringIO()
        csv.writer(text).writerows(zip(*map(_as_written, zip(*block, strict=True), are_own)))
        yield text.getvalue().encode()


def too_many_for_xlsx() -> FileError:
    return FileError(
        _("A sheet holds at most %(limit)s rows. Use CSV.") % {"limit": f"{limits.MAX_XLSX_ROWS:,}"}
    )


def _too_long_for_xlsx(row: int, column: str) -> FileError:
    message = _(
        "Row %(row)s, column %(column)s: a cell of a sheet holds at most %(limit)s characters. Use CSV."
    )
    return FileError(
        message % {"row": row, "column": column[:60], "limit": f"{limits.MAX_XLSX_CHARACTERS:,}"}
    )


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    import xlsxwriter  # slow to import, and seldom needed

    options = {"constant_memory": True, "use_zip64": True}
    with scratch.folder() as folder, xlsxwriter.Workbook(file, options | {"tmpdir": folder}) as workbook:
        formats = {kind: workbook.add_format({"num_format": shape}) for kind, shape in _FORMATS.items()}
        sheet = workbook.add_worksheet("leads")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 19)
        for number, row in enumerate(chain([header], rows)):
            if number > limits.MAX_XLSX_ROWS:
                raise too_many_for_xlsx()
            for place, cell in enumerate(row):
                if type(cell) is TypedCell:
                    sheet.write(number, place, cell.value, formats.get(type(cell.value)))
                elif isinstance(cell, int | float):
                    sheet.write_number(number, place, cell)
                elif cell:
                    if len(cell) > limits.MAX_XLSX_CHARACTERS:
                        raise _too_long_for_xlsx(number + 1, header[place])
                    sheet.write_string(number, place, cell)


def write(
    file: IO[bytes], kind: str, header: Sequence[str], rows: Rows, for_excel: bool = True, own: int = 0
) -> None:
    if kind == "xlsx":
        _write_xlsx(file, header, rows)
    else:
        file.writelines(csv_blocks(header, rows, for_excel, own))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all. Its content has no name until it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file, scratch.file() as content:
            yield content
            content.seek(0)
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def kind_of(name: str) -> str:
    return "xlsx" if name.lower().endswith((".xlsx", ".xls")) else "csv"
