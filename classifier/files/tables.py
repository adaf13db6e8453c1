"""Small titled tables, and a workbook of them. Figures stay numbers, and text stays text."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

Cell = str | int | timedelta | None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


def workbook(sheet_name: str, heading: Sequence[str], tables: Sequence[Table]) -> bytes:
    """One sheet, which prints on the width of a page."""
    import xlsxwriter  # slow to import, and seldom needed

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        title = book.add_format({"bold": True, "font_size": 13})
        header = book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        over_figures = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "align": "right"})
        note = book.add_format({"font_color": "#555F69", "text_wrap": True, "valign": "top"})
        number, span = (book.add_format({"num_format": shape}) for shape in ("#,##0", "[h]:mm:ss"))
        sheet, last = book.add_worksheet(sheet_name), max(len(table.header) for table in tables) - 1
        sheet.set_column(0, 0, 44)
        sheet.set_column(1, last, 20)
        sheet.fit_to_pages(1, 0)
        for row, line in enumerate(heading):
            sheet.write_string(row, 0, line, None if row else title)
        row = len(heading)
        for table in tables:
            sheet.write_string(row := row + 1, 0, table.title, title)
            for place, name in enumerate(table.header):
                sheet.write_string(row + 1, place, name, over_figures if place else header)
            row += 2
            for cells in table.rows:
                for place, cell in enumerate(cells):
                    if isinstance(cell, str):
                        sheet.write_string(row, place, cell)
                    elif cell is not None:
                        sheet.write(row, place, cell, span if isinstance(cell, timedelta) else number)
                row += 1
            if table.note:
                sheet.merge_range(row, 0, row, last, "", note)
                sheet.write_string(row, 0, table.note, note)
                sheet.set_row(row, 15 * (1 + len(table.note.encode()) // 125))
                row += 1
    return file.getvalue()
