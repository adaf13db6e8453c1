"""A program that unpacks a workbook to standard output, within a budget of memory, time and text.

A few kilobytes of workbook can stand for gigabytes of cells, and the library that reads them ends its whole
process when memory runs out. So it gets a process of its own, which loads no Django.

The output is a run of pickled lists of the rows that are not empty, then a pickle of where each sheet's
lists start, and then where that starts.
"""

import html
import os
import pickle
import re
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from heapq import merge
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import python_calamine as calamine

from classifier.files import Cell, Row, SpreadsheetError, TypedCell, UncalculatedFormula, column_index

TOO_LARGE = 3  # the exit status
_BLOCK, _BATCH_ROWS, _OFFSET_BYTES = 2**20, 200, 8
_UNCALCULATED = re.compile(
    rb'<(?:\w+:)?c (?![^<>]*\bt="str")[^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*>\s*'
    rb"<(?:\w+:)?f\b[^<>]*?(?:/>|>([^<]*)</(?:\w+:)?f>)\s*"
    rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)
_LONGEST_FORMULA = 10_000
Formulas = dict[int, dict[int, Cell]]  # by row number, and then by column


def _sheet_members(path: Path) -> dict[str, str]:
    """Where in an XLSX archive each sheet is. Other formats always hold their formulas' results."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        targets = {link.get("Id"): link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
        members = {
            sheet.get("name", ""): f"xl/{targets.get(link)}"
            for sheet in sheets
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        return {name: member for name, member in members.items() if member in archive.NameToInfo}


def _uncalculated(path: Path, member: str) -> Formulas:
    """Programs write formulas without results, and the library reads those as empty cells."""
    found: Formulas = defaultdict(dict)
    with zipfile.ZipFile(path) as archive, archive.open(member) as file:
        tail = b""
        for block in iter(partial(file.read, _BLOCK), b""):
            text, tail = tail + block, block[-_LONGEST_FORMULA:]
            if b"<f" in text or b":f" in text:
                for letters, number, formula in _UNCALCULATED.findall(text):
                    cell = UncalculatedFormula("=" + html.unescape(formula.decode(errors="replace")))
                    found[int(number)][column_index(letters.decode())] = cell
    return found


def _cell(value: Any) -> Cell:
    if type(value) in (int, float):
        return float(value)
    return SpreadsheetError(value.value) if isinstance(value, calamine.CellError) else TypedCell.of(value)


def _filled_rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    # The library starts at row 1, but leaves out the empty columns on the left.
    margin: list[Cell] = [""] * sheet.start[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in islice(enumerate(rows, 1), sheet.start[0], None):
        if row.count("") < len(row):
            yield number, margin + [value if type(value) is str else _cell(value) for value in row]


def _with_formulas(rows: Iterator[Row], formulas: Formulas) -> Iterator[Row]:
    stand_ins: list[Row] = [(number, []) for number in sorted(formulas)]
    last = 0
    for number, row in merge(rows, stand_ins, key=lambda row: row[0]):
        if number != last:
            for place, cell in formulas.get(number, {}).items():
                row += [""] * (place + 1 - len(row))
                row[place] = cell
            yield (last := number), row


def _filled_down(rows: Iterator[Row], sheet: calamine.CalamineSheet) -> Iterator[Row]:
    """A cell that is merged down over several rows belongs to each of them."""
    ends: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges:
        ends[top + 1][left] = bottom + 1
    running: dict[int, tuple[int, Cell]] = {}
    for number, row in rows:
        if running or number in ends:
            running = {place: (end, cell) for place, (end, cell) in running.items() if number <= end}
            for place, (_end, cell) in running.items():
                row[place : place + 1] = [cell]
            running |= {at: (end, row[at]) for at, end in ends.get(number, {}).items() if at < len(row)}
        yield number, row


def _rows(workbook: calamine.CalamineWorkbook, name: str, formulas: Formulas) -> Iterator[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return _filled_rows(workbook.get_sheet_by_name(name, load_merged_cells=False))
    return _filled_down(_with_formulas(_filled_rows(sheet), formulas), sheet)


def _unpack(path: Path, only: str, hidden_too: bool, most_bytes: int) -> None:
    with path.open("rb") as file:  # by path, the library would go by the file's ending
        workbook = calamine.CalamineWorkbook.from_filelike(file)
    members, written, characters = _sheet_members(path), 0, 0
    starts: dict[str, list[int]] = {
        sheet.name: []
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and (hidden_too or sheet.name == only or sheet.visible == calamine.SheetVisibleEnum.Visible)
    }
    for name in [name for name in starts if only in ("", name)]:
        rows = _rows(workbook, name, _uncalculated(path, members[name]) if name in members else {})
        while batch := list(islice(rows, _BATCH_ROWS)):
            starts[name].append(written)
            written += sys.stdout.buffer.write(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL))
            # A pickle holds the text of a merged cell once, but whoever reads it meets it in every row.
            characters += sum(len(cell) for _number, row in batch for cell in row if type(cell) is str)
            if max(written, characters) > most_bytes:
                raise MemoryError
    sys.stdout.buffer.write(pickle.dumps(starts) + written.to_bytes(_OFFSET_BYTES))


def contents(output: IO[bytes]) -> dict[str, list[int]]:
    """For each sheet, where in this program's output its lists of rows start."""
    output.seek(-_OFFSET_BYTES, os.SEEK_END)
    output.seek(int.from_bytes(output.read()))
    return pickle.load(output)


def _limit_this_process(memory: int, seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        for limit, most in [(resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds)]:
            before, ceiling = resource.getrlimit(limit)
            resource.setrlimit(limit, (most if before < 0 else min(most, before), ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main(path: str, only: str, hidden_too: str, memory: str, seconds: str, output: str) -> int:
    _limit_this_process(int(memory), int(seconds))
    try:
        _unpack(Path(path), only, bool(hidden_too), int(output))
    except calamine.CalamineError as error:
        if "limit exceeded" in str(error):  # the library's own, which has no class to itself
            return TOO_LARGE
        raise
    except MemoryError:
        return TOO_LARGE
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
