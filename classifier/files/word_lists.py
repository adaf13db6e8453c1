"""A lexicon file: a word list with one term to a line, or sheets with a column of terms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _

from classifier.evidence.phrases import MAX_PHRASE_LENGTH
from classifier.files import (
    CellError,
    FileError,
    Row,
    columns,
    decoding,
    headers,
    layout,
    sheets,
    values,
    with_option,
)
from classifier.files.body import Body
from classifier.files.header_rows import Naming
from classifier.files.layout import Table
from classifier.files.options import IGNORE, Options
from classifier.files.parsers import check_has_a_value

TERM = "term"
_OWN_NAMES = {"term", "terms", "word", "words", "keyword", "keywords", "lexicon"}
_OWN_NAMES |= {"词条", "词", "词库", "关键词"}
_PRODUCT_NAMES = {name for name, field in headers.KNOWN_NAMES.items() if field == "product"}
_NAMES = _OWN_NAMES | _PRODUCT_NAMES - {"item", "title", "subject"}
_BATCH_ROWS = 2000


@dataclass(frozen=True)
class Terms:
    terms: list[str]
    left_out: list[int]  # the numbers of title and footer rows
    unread_sheets: list[str]


def _naming(options: Options) -> Naming:
    chosen = {headers.simplified(name) for name, target in options.columns.items() if target == TERM}
    names = {name for name in chosen if not name.isdecimal()} | _NAMES
    return lambda text: TERM if headers.simplified(text) in names else None


def _lines(path: Path, encoding: str) -> Iterator[Row]:
    return ((number, [line.strip()]) for number, line in enumerate(decoding.lines(path, encoding), 1))


def _with_its_header(table: Table, naming: Naming) -> Table:
    """A lone column may have no header, and "product" further down in it is a term like any other."""
    head = [
        (number, [text for text in map(values.as_text, cells) if text]) for number, cells in table.sheet.head
    ]
    if any(len(texts) > 1 for _number, texts in head):
        return table
    first, *below = [(number, texts[0]) for number, texts in head[:3]]
    under_a_title = [
        number for number, text in below if naming(text) and (text == TERM or not text.isascii())
    ]
    number = first[0] if naming(first[1]) else 0
    if under_a_title and first[1] != TERM:
        number = under_a_title[0]
    return replace(layout.table_in(table.sheet, number, naming), other_sheets=table.other_sheets)


def open_tables(path: Path, name: str, options: Options) -> list[Table]:
    naming = _naming(options)
    if not (sheets.is_workbook(path) or name.lower().endswith((".csv", ".tsv")) or options.separator):
        encoding = sheets.text_encoding(path, options.encoding)
        word_list = sheets.Sheet("", partial(_lines, path, encoding), encoding=encoding)
        return layout.tables_in([word_list], options.header_row or 0, naming)
    tables = layout.open_tables(path, options, naming)
    return tables if options.header_row is not None else [_with_its_header(t, naming) for t in tables]


def column_of(table: Table, options: Options) -> int | None:
    """None where nothing says which column holds the terms."""
    ignored = set()
    for name, target in options.columns.items():
        if target not in (TERM, IGNORE):
            message = _("“%(name)s” is not a field. The fields are: %(fields)s.")
            raise FileError(message % {"name": target, "fields": f"{TERM}, {IGNORE}"})
        places = columns.places_named(name, table.names)
        if target == TERM:
            return places[0]
        ignored.update(places)
    naming = _naming(options)
    return next((at for at, name in enumerate(table.names) if naming(name) and at not in ignored), None)


def chosen(tables: list[Table], options: Options) -> list[Table]:
    """Every sheet that has a column headed as terms, or else the only sheet."""
    headed = [table for table in tables if table.targets(_naming(options))]
    return list(map(layout.checked, headed)) or [layout.only_one(tables)]


def _term(row: Row, place: int | None, is_csv: bool) -> str:
    number, cells = row
    filled = [cell for cell in (cells if place is None else cells[place : place + 1]) if values.as_text(cell)]
    if len(filled) > 1:
        message = _("Row %(row)s has several cells. Say which column holds the terms, or head it “term”.")
        raise FileError(with_option(message % {"row": number}, f"--column NAME={TERM}"))
    text = values.as_text(filled[0]) if filled else ""
    try:
        check_has_a_value(filled[0] if filled else "")
        values.check_text(text, MAX_PHRASE_LENGTH)
    except CellError as error:
        raise FileError(_("Row %(row)s: %(cause)s") % {"row": number, "cause": error}) from error
    return values.unescaped(text) if is_csv else text


def terms_in(tables: list[Table], options: Options) -> Terms:
    terms, left_out = [], []
    for table in tables:
        # In a lone column, "total" is a term.
        body = Body(table, keep_footer=options.keep_footer or len(table.names) == 1)
        place, is_csv = column_of(table, options), bool(table.sheet.separator)
        terms += [_term(row, place, is_csv) for batch in body.batches(_BATCH_ROWS) for row in batch]
        left_out += body.left_out
    if not any(terms):
        raise FileError(_("The file holds no terms."))
    read = {table.sheet.name for table in tables}
    unread = [name for name in tables[0].other_sheets if name not in read]
    return Terms(list(filter(None, terms)), left_out, unread)
