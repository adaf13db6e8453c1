"""A table's rows of data, without the rows that only a human reader needs: repeated headers and footers."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.files import Cell, FileError, Row, SpreadsheetError, limits
from classifier.files.layout import Table
from classifier.files.values import as_text, is_yes_or_no

_FIGURE = r"[\d.,' ]+ ?[^\d\s]{0,7}"
_BRACKETS = re.compile(r" ?\([^()]*\)")
_GRAND_TOTAL = re.compile(r"(?:[合总] ?计|grand total)[ :]*")
# Of a part of the table, as in 一月小计, or in "East Total" from Excel's own subtotals.
_SUBTOTAL = re.compile(r"(?:.*[合总小] ?计|.+ 汇总|(?:.+ )?sub[- ]?total|(?P<or_a_product>.+ total))[ :]*")
# How the first cell of either ends, before it is folded.
_ENDINGS = ("计", "計", "汇总", "匯總", "otal", "OTAL", ":", "：", ")", "）")
# These could be products, so they are totals only at the foot of the table.
_LAST_TOTAL = re.compile(
    r"(?:(?:grand |sub[- ]?)?totals?(?: (?:leads|rows|records|items|count|qty|quantity|amount))?"
    r"|sum|count|average|[合总小共] ?计|总数量?|汇总|平均值?)"
    rf"(?:[ :]*|[ :]+{_FIGURE}|(?<=计){_FIGURE})"
    r"|[共合总]计?[ :]*\d+ ?[条行个](?:\D{0,4}|\D{0,4}[,;].*)"
    r"|\(?\d+ (?:rows?|records?|leads?)(?: affected| in total)?\)?"
)
_SUM = re.compile(rf"{_FIGURE}|[-—/]+")
_SIGNATURE = re.compile(
    r"(?:(?:制表|填表|审核|复核|审批|批准|经办|负责|导出|打印|统计|生成)(?:人|者|日期|时间)?"
    r"|签字|签名|数据来源|signature"
    r"|(?:prepared|approved|checked|reviewed|signed|exported|printed|generated) (?:by|on|at)) ?:"
    r"|(?:(?:制表|填表|审核)人|(?:prepared|approved|signed) by)$|page \d+ of \d+$|第 ?\d+ ?页"
)
# Only where it is alone in its row.
_CLOSING_REMARK = re.compile(
    r"(?:注|备注|说明|注意|notes?|remarks?|source) ?\d?:|\W*(?:以下空白|end of (?:report|list|data))\W*$"
    r"|(?:prepared|approved|exported|generated) (?:by|on|at) "
)
_FOOTER_ROWS = 10


def _texts(cells: list[Cell]) -> list[str]:
    return [text for cell in cells if not isinstance(cell, SpreadsheetError) and (text := as_text(cell))]


def _heading_of_figures(texts: list[str]) -> str:
    """A row's first text without what it has in brackets, if all its others are figures."""
    if not texts or not all(_SUM.fullmatch(fold(text[:100])) for text in texts[1:]):
        return ""
    first = fold(texts[0][:100])
    return _BRACKETS.sub("", first) or first


def _is_signature(texts: list[str]) -> bool:
    """Or a line of blanks to sign, such as "Manager:" and "Date:"."""
    return bool(_SIGNATURE.match(texts[0])) or all(text.endswith(":") for text in texts)


class Body:
    def __init__(self, table: Table, keep_footer: bool) -> None:
        self.table, self._keep_footer = table, keep_footer
        self.left_out: list[int] = []  # once the rows have been read: every other row's number, titles too
        self.count = 0
        self._headers: list[list[str]] = []
        self._last_total = -1

    def _is_header(self, number: int, cells: list[Cell]) -> bool:
        """Refuses one with its columns in another order, since the rows under it would be misread."""
        if (texts := _texts(cells)) in self._headers:
            return True
        shared = set(filter(None, self.table.names)).intersection(texts)
        moved = shared - {name for name, cell in zip(self.table.names, cells) if name == as_text(cell)}
        if 2 * len(shared) > max(len(texts), 2) and not all(map(is_yes_or_no, moved)):
            message = _("Row %(row)s starts another table, with other columns. Put it in a file of its own.")
            raise FileError(message % {"row": number})
        return False

    def _is_total(self, number: int, texts: list[str], above: list[Row]) -> bool:
        if _GRAND_TOTAL.fullmatch(heading := _heading_of_figures(texts)):
            self._last_total = number
            return True
        if (match := _SUBTOTAL.fullmatch(heading)) and match["or_a_product"]:
            return bool(above) and 1 < len(texts) < len(_texts(above[-1][1]))
        return bool(match)

    def _footer_size(self, rows: list[Row]) -> int:
        """A total or a signature, and any lone remarks after it or after an empty row."""
        size, tail, has_columns = 0, rows[-_FOOTER_ROWS:], len(self.table.names) > 1
        for (before, _cells), (number, cells) in zip([(tail[0][0] - 1, []), *tail], tail):
            texts = [fold(text[:200]) for text in _texts(cells)] or [""]
            is_set_apart = size or before < self._last_total < number
            is_remark = len(texts) == 1 and (
                is_set_apart or (number > before + 1 and ":" in texts[0]) or _CLOSING_REMARK.match(texts[0])
            )
            is_total = _LAST_TOTAL.fullmatch(_heading_of_figures(texts))
            size = size + 1 if is_total or (has_columns and (is_remark or _is_signature(texts))) else 0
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
        names = {name for header in self._headers for name in header}
        endings = () if self._keep_footer else _ENDINGS
        rows: list[Row] = []
        for row in table.rows():
            number, cells = row
            first = str(cells[0]).strip() if cells else ""
            if not first and not (first := next(filter(None, map(as_text, cells)), "")):
                continue
            if (first in names and self._is_header(number, cells)) or (
                first.endswith(endings) and self._is_total(number, _texts(cells), rows)
            ):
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
