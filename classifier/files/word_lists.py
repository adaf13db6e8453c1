"""A lexicon file: a word list with one term to a line, or a sheet."""

from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext as _

from classifier.evidence.phrases import MAX_PHRASE_LENGTH
from classifier.files import CellError, FileError, headers, layout, limits, sheets, values

_HEADERS = {
    "term",
    "terms",
    "word",
    "words",
    "keyword",
    "keywords",
    "lexicon",
    "词条",
    "词",
    "词库",
    "关键词",
}
_HEADERS |= {name for name, field in headers.KNOWN_NAMES.items() if field == "product"} - {
    "item",
    "title",
    "subject",
}


def _header_in(sheet: sheets.Sheet) -> tuple[int, int] | None:
    """The row and column of a cell that names the column of terms."""
    try:
        rows = layout.head(sheet)[:5]
    except FileError:
        return None
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row):
            if headers.simplified(values.as_text(cell)) in _HEADERS:
                return number, place
    return None


def _cells(path: Path, name: str) -> Iterator[tuple[int, str]]:
    if not sheets.is_workbook(path) and not name.lower().endswith((".csv", ".tsv")):
        yield from enumerate((line.strip() for line in sheets.lines(path)), 1)
        return
    candidates = [sheet for sheet in sheets.open_sheets(path) if sheet.separator or layout.head(sheet)]
    if not candidates:
        return
    sheet, header = next(((s, found) for s in candidates if (found := _header_in(s))), (candidates[0], None))
    for number, row in enumerate(sheet.rows(), 1):
        texts = [values.as_text(cell) for cell in row]
        if header is None:
            if len(texts := [text for text in texts if text]) > 1:
                raise FileError(
                    _("Row %(row)s has several cells. Head the column of terms “term”.") % {"row": number}
                )
            yield number, "".join(texts)
        elif number > header[0]:
            text = "".join(texts[header[1] : header[1] + 1])
            yield number, values.unescaped(text) if sheet.separator else text


def read_terms(path: Path, name: str) -> list[str]:
    terms = []
    for number, text in _cells(path, name):
        if number > limits.MAX_ROWS:
            raise FileError(limits.too_many_rows())
        try:
            values.check_text(text, MAX_PHRASE_LENGTH)
        except CellError as error:
            raise FileError(_("Row %(row)s: %(cause)s") % {"row": number, "cause": error}) from error
        if text:
            terms.append(text)
    if not terms:
        raise FileError(_("The file holds no terms."))
    return terms
