"""A table's rows of data, without the rows that only a human reader needs: repeated headers and footers."""

import re
from collections.abc import Iterator

from classifier.evidence.folding import fold
from classifier.files import Cell, FileError, Row, SpreadsheetError, limits
from classifier.files.layout import Table
from classifier.files.values import as_text

_SUBTOTALS = ("小计", "小計", "Subtotal", "Sub-total", "Sub Total")
# "Total" and "Sum" could be a product, so those two are totals only at the foot of the table.
_TOTALS_ANYWHERE = ("合计", "合計", "总计", "總計", "Grand Total", *_SUBTOTALS)
_FIGURE = r"[\d.,' ]+ ?[^\d\s]{0,7}"
_TOTAL = re.compile(
    rf"(?:(?:grand |sub[- ]?)?totals?|sum|[合总小共] ?计|总数|汇总)(?:[ :]*|[ :]+{_FIGURE}|(?<=计){_FIGURE})"
    r"|共 ?\d+ ?[条行个]\D{0,4}|\(?\d+ (?:rows?|records?|leads?)(?: affected| in total)?\)?"
)
_SUM = re.compile(rf"{_FIGURE}|[-—/]+")
_SIGNATURE = re.compile(
    r"(?:(?:制表|填表|审核|复核|审批|批准|经办|负责|导出|打印|统计|生成)(?:人|者|日期|时间)?"
    r"|签字|签名|数据来源|signature"
    r"|(?:prepared|approved|checked|reviewed|signed|exported|printed|generated) (?:by|on|at)) ?:"
    r"|(?:prepared|approved|exported|generated) (?:by|on|at) |(?:制表|填表|审核)人$"
    r"|page \d+ of \d+$|第 ?\d+ ?页"
)
_FOOTER_ROWS = 10


def _texts(cells: list[Cell]) -> list[str]:
    return [text for cell in cells if not isinstance(cell, SpreadsheetError) and (text := as_text(cell))]


def _is_total(cells: list[Cell]) -> bool:
    first, *rest = [fold(text[:100]) for text in _texts(cells)] or [""]
    return bool(_TOTAL.fullmatch(first)) and all(map(_SUM.fullmatch, rest))


class Body:
    def __init__(self, table: Table, keep_footer: bool) -> None:
        self.table, self._keep_footer = table, keep_footer
        self.left_out: list[int] = []  # once the rows have been read: every other row's number, titles too
        self.count = 0
        self._headers: list[list[str]] = []
        self._last_total = -1

    def _is_no_data(self, number: int, cells: list[Cell], first: str) -> bool:
        if _texts(cells) in self._headers:
            return True
        if self._keep_footer or not _is_total(cells):
            return False
        if not first.lower().startswith(tuple(word.lower() for word in _SUBTOTALS)):
            self._last_total = number
        return True

    def _footer_size(self, rows: list[Row]) -> int:
        """A total or a signature, and any lone remarks after it or after an empty row."""
        size, tail = 0, rows[-_FOOTER_ROWS:]
        for (before, _cells), (number, cells) in zip([(tail[0][0] - 1, []), *tail], tail):
            texts = [fold(text[:200]) for text in _texts(cells)] or [""]
            is_alone = len(texts) == 1 < len(self.table.names)
            is_set_apart = size or before < self._last_total < number
            is_remark = is_alone and (is_set_apart or (number > before + 1 and ":" in texts[0]))
            is_signature = _SIGNATURE.match(texts[0]) and len(self.table.names) > 1
            size = size + 1 if is_remark or is_signature or _is_total(cells) else 0
        return size

    def _counted(self, rows: list[Row]) -> list[Row]:
        self.count += len(rows)
        if self.count > limits.MAX_ROWS:
            raise FileError(limits.too_many_rows())
        return rows

    def batches(self, size: int) -> Iterator[list[Row]]:
        table = self.table
        self.left_out, self.count = list(table.rows_above()), 0
        self._headers = [
            _texts(cells)
            for number, cells in table.sheet.head
            if table.header_row <= number <= table.header_end
        ]
        # Nearly every row is cleared by its first cell.
        suspects = {header[0] for header in self._headers if header} | {
            spelling + mark
            for word in _TOTALS_ANYWHERE
            for spelling in (word, word.capitalize(), word.lower(), word.upper())
            for mark in ("", ":", "：")
        }
        rows: list[Row] = []
        for row in table.rows():
            number, cells = row
            first = str(cells[0]).strip() if cells else ""
            if not first and not (first := next(filter(None, map(as_text, cells)), "")):
                continue
            if first in suspects and self._is_no_data(number, cells, first):
                self.left_out.append(number)
                continue
            rows.append(row)
            if len(rows) == size + _FOOTER_ROWS:
                yield self._counted(rows[:size])
                rows = rows[size:]
        if rows and not self._keep_footer and (footer := self._footer_size(rows)):
            self.left_out = sorted(self.left_out + [number for number, _cells in rows[-footer:]])
            del rows[-footer:]
        for start in range(0, len(rows), size):
            yield self._counted(rows[start : start + size])
