"""Each field's parser for one file. The field's type picks it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.evidence.masks import MASK
from classifier.fields import Field, Type
from classifier.files import (
    Cell,
    CellError,
    SpreadsheetError,
    UncalculatedFormula,
    dates,
    quantities,
    site_values,
    values,
)
from classifier.files.conventions import Convention
from classifier.files.options import Options

_PLAIN_DIGITS = re.compile(r"[\d+\- \n]*|[a-zA-Z0-9_\-\n]*", re.ASCII)


@dataclass(frozen=True)
class Parser:
    cell: Callable[[Cell], Any]
    # The quick way for a column of text in which no cell needs a closer look; None if one does.
    whole: Callable[[Sequence[str]], Sequence[Any] | None] = lambda cells: None

    def column(self, cells: Sequence[Any]) -> tuple[list[Any], dict[Cell, str]]:
        """The values, blank where a cell cannot be read, and the cause for each such cell."""
        if set(map(type, cells)) == {str} and (found := self.whole(cells)) is not None:
            return list(found), {}
        parsed, causes = {}, {}
        for cell in set(cells):
            try:
                check_has_a_value(cell)
                parsed[cell] = self.cell(cell)
            except CellError as error:
                parsed[cell], causes[cell] = self.cell(""), str(error)
        return list(map(parsed.__getitem__, cells)), causes


def check_has_a_value(cell: Cell) -> None:
    if isinstance(cell, UncalculatedFormula):
        raise CellError(_("This formula was saved without its result. Open the file in Excel and save it."))
    if isinstance(cell, SpreadsheetError):
        raise values.shown_error()


class Parsers:
    def __init__(self, options: Options, is_text_file: bool, is_export: bool) -> None:
        """In an export, NULL or a starred phone is what someone typed."""
        self._options, self._is_text_file, self._is_export = options, is_text_file, is_export
        self._nulls = frozenset() if is_export else values.NULLS
        self._conventions: list[Convention] = []

    def should_read_again(self) -> bool:
        """After a whole pass: have later cells settled how earlier ones must be read?"""
        return any([convention.settle() for convention in self._conventions])  # noqa: C419 - settle all

    def _convention(self, chosen: str) -> Convention:
        self._conventions.append(convention := Convention(chosen))
        return convention

    def _or_null(self, parse: Callable[[Cell], Any]) -> Callable[[Cell], Any]:
        return lambda cell: parse("" if cell in self._nulls else cell)

    def _text(self, field: Field, spelled: Callable[[Cell], str], cell: Cell) -> str:
        text = spelled("" if cell in self._nulls else cell)
        text = values.unescaped(text) if self._is_text_file else text
        values.check_text(text, field.limit)
        return text

    def _plain_text(self, field: Field, cells: Sequence[str]) -> list[str] | None:
        texts = list(map(str.strip, cells))
        joined = "\n" + "\n".join(texts)
        if max(map(len, texts)) > field.limit or "\0" in joined or "\n'" in joined or MASK in joined:
            return None
        if not self._nulls.isdisjoint(texts):
            return None
        if field.type in (Type.ID, Type.PHONE) and (
            not _PLAIN_DIGITS.fullmatch(joined) or "xxx" in joined.lower()
        ):
            return None
        return texts

    def _of_text(self, field: Field, spelled: Callable[[Cell], str]) -> Parser:
        return Parser(partial(self._text, field, spelled), partial(self._plain_text, field))

    def _of_site_field(self, field: Field) -> Parser:
        marks = self._convention(self._options.decimal_mark)
        spelled = site_values.parser(field.type, marks)
        if field.type == Type.NUMBER:
            return Parser(partial(self._text, field, spelled), partial(site_values.numbers, marks=marks))
        if field.type in (Type.YES_NO, Type.IP):
            return Parser(self._or_null(spelled))
        return self._of_text(field, spelled)

    def of(self, field: Field) -> Parser:
        """For one column: it remembers what that column's cells have shown of its conventions."""
        if field.key or field.type in (Type.NUMBER, Type.IP):
            return self._of_site_field(field)
        match field.type:
            case Type.YES_NO:
                return Parser(self._or_null(values.flag))
            case Type.QUANTITY:
                marks = self._convention(self._options.decimal_mark)
                return Parser(partial(quantities.read, marks=marks))
            case Type.MOMENT:
                orders, zone = self._convention(self._options.date_order), timezone.get_default_timezone()
                return Parser(self._or_null(partial(dates.moment, zone=zone, orders=orders)))
            case Type.LABEL:
                given = {
                    fold(text): None if to == "none" else to for text, to in self._options.labels.items()
                }
                nulls = dict.fromkeys(map(fold, values.NULLS))
                return Parser(partial(values.label, meanings=nulls | values.LABEL_WORDS | given))
            case Type.ID:
                return self._of_text(field, values.identifier)
            case Type.PHONE:
                return self._of_text(field, partial(values.phone, may_have_stars=self._is_export))
        return self._of_text(field, values.as_text)
