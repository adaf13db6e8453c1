"""CSV and XLSX files in which text stays text."""

import codecs
import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _

from classifier.files import FileError, limits
from classifier.files.quantities import as_unambiguous_text
from classifier.files.values import escaped, may_need_escaping
from classifier.models.sql import chunks

Rows = Iterable[Sequence[Any]]
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _as_written(cells: Sequence[Any]) -> Sequence[Any]:
    """One column of a CSV file."""
    if set(map(type, cells)) == {str} and not may_need_escaping(cells):
        return cells
    return [
        as_unambiguous_text(cell) if type(cell) is float else escaped(cell) if isinstance(cell, str) else cell
        for cell in cells
    ]


def csv_blocks(header: Sequence[str], rows: Rows, for_excel: bool = True) -> Iterator[bytes]:
    """Excel reads a file as UTF-8 only if it starts with a byte-order mark."""
    if for_excel:
        yield codecs.BOM_UTF8
    for block in chunks(chain([header], rows), 1000):
        text = io.StringIO()
        csv.writer(text).writerows(zip(*map(_as_written, zip(*block, strict=True))))
        yield text.getvalue().encode()


def too_many_for_xlsx() -> FileError:
    return FileError(
        _("A sheet holds at most %(limit)s rows. Use CSV.") % {"limit": f"{limits.MAX_XLSX_ROWS:,}"}
    )


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    import xlsxwriter  # slow to import, and seldom needed

    options = {"constant_memory": True, "tmpdir": str(settings.FILE_UPLOAD_TEMP_DIR), "use_zip64": True}
    with xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet("leads")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 16)
        for number, row in enumerate(chain([header], rows)):
            if number > limits.MAX_XLSX_ROWS:
                raise too_many_for_xlsx()
            for place, cell in enumerate(row):
                if isinstance(cell, int | float):
                    sheet.write_number(number, place, cell)
                elif cell:
                    sheet.write_string(number, place, cell)


def write(file: IO[bytes], kind: str, header: Sequence[str], rows: Rows, for_excel: bool = True) -> None:
    if kind == "xlsx":
        _write_xlsx(file, header, rows)
    else:
        file.writelines(csv_blocks(header, rows, for_excel))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def kind_of(name: str) -> str:
    return "xlsx" if name.lower().endswith((".xlsx", ".xls")) else "csv"
