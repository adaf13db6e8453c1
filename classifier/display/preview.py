"""The top of an uploaded sheet, as it stands."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.files import column_letters, values
from classifier.services.transfer.previews import Glimpse

_ROWS_BELOW = 6


@dataclass(frozen=True)
class RawRow:
    number: int
    cells: list[str]
    is_header: bool
    role: str


@dataclass(frozen=True)
class RawTop:
    letters: list[str]
    rows: list[RawRow]


def raw_top(found: Glimpse) -> RawTop:
    above = [row for row in found.rows if row[0] < found.header_row]
    rows = above + [row for row in found.rows if row[0] >= found.header_row][: 1 + _ROWS_BELOW]
    width, shown = max((len(cells) for _number, cells in rows), default=0), []
    for number, cells in rows:
        is_header = found.header_row <= number <= found.header_end
        is_left_out = number < found.header_row or number in found.left_out
        role = _("header") if is_header else _("left out") if is_left_out else ""
        texts = [values.as_text(cell).replace("\0", "␀") for cell in cells]
        shown.append(RawRow(number, texts + [""] * (width - len(cells)), is_header, role))
    return RawTop(list(map(column_letters, range(width))), shown)
