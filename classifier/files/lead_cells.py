"""Leads as text, a column at a time, so that a file's rows and stored leads can be compared."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC
from decimal import Decimal
from typing import Any

from classifier.fields import FIELDS, PUBLIC_FIELDS, Field, Type
from classifier.models.derivation import GIVEN
from classifier.models.site_fields import site_fields

# A chunk's columns, or those of stored leads: both go by the names of the lead's table.
Columns = Mapping[str, Sequence[Any]]
STORED = (*PUBLIC_FIELDS, *GIVEN.values(), "quantity_text", "fields")
FLAG_WORDS = {True: "yes", False: "no", None: "unknown"}
_NUMBER = re.compile(
    r"(?P<debit>\()?(?P<before>[$¥€£]?)(?P<digits>-?\d[\d,]{0,40}(?:\.\d{1,40})?(?:[eE][+-]?\d{1,3})?)"
    r"(?P<after>%?)\)?"
)


def column_of(field: Field) -> str:
    """What a field is known by, however a site renames its own."""
    return field.key or field.name


def by_column() -> dict[str, Field]:
    return {column_of(field): field for field in (*FIELDS, *site_fields())}


def columns_of(leads: Sequence[Mapping[str, Any]], names: Iterable[str]) -> Columns:
    return {name: [lead[name] for lead in leads] for name in names}


def plain(text: str) -> str:
    """Spreadsheets rewrite line ends, and a cell is read without the space around it."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def texts(columns: Columns, field: Field) -> list[str | None]:
    """None where the lead has no value at all. A flag has its value, whether given or derived."""
    if field.key:
        return [(text := own.get(field.key)) and plain(text) for own in columns["fields"]]
    column = columns[field.name]
    match field.type:
        case Type.YES_NO:
            return [FLAG_WORDS[value] for value in column]
        case Type.MOMENT:
            return [moment and moment.astimezone(UTC).isoformat(" ") for moment in column]
        case Type.QUANTITY:  # a spreadsheet keeps 15 digits
            pairs = zip(column, columns["quantity_text"])
            return [plain(typed) if number is None else f"{number:.15g}" for number, typed in pairs]
    return [text and plain(text) for text in column]


def stated(columns: Columns, field: Field) -> list[str]:
    """What someone has said: blank for a missing value, and for a derived flag."""
    if not field.key and field.name in GIVEN:
        pairs = zip(columns[field.name], columns[GIVEN[field.name]])
        return [FLAG_WORDS[value] if given else "" for value, given in pairs]
    return [text or "" for text in texts(columns, field)]


def names_behind(field: Field) -> tuple[str, ...]:
    """The columns of the lead's table that hold a field."""
    if field.key:
        return ("fields",)
    if field.name in GIVEN:
        return field.name, GIVEN[field.name]
    return (field.name, "quantity_text") if field.type == Type.QUANTITY else (field.name,)


def values_for(columns: Columns, index: int, field: Field, text: str) -> dict[str, Any]:
    """What to write, as JSON can hold it, for a lead to say `text` as this row does."""
    if field.key:
        return {"fields": {field.key: columns["fields"][index].get(field.key, "")}}
    if field.name in GIVEN:
        return {field.name: columns[field.name][index] if text else None, GIVEN[field.name]: bool(text)}
    if field.type in (Type.MOMENT, Type.ID):
        return {field.name: text or None}
    return {name: columns[name][index] for name in names_behind(field)}


def _number(text: str) -> tuple[str, Decimal, str] | None:
    if not (match := _NUMBER.fullmatch(text)):
        return None
    size = Decimal(match["digits"].replace(",", ""))
    return match["before"], -size if match["debit"] else size, match["after"]


def is_respelt(original: str, saved: str) -> bool:
    """Whether `saved` is what a spreadsheet makes of `original`, which it takes for a number in a CSV file.

    >>> is_respelt("007", "7"), is_respelt("50%", "50.00%"), is_respelt("7", "007"), is_respelt("7", "8")
    (True, True, False, False)
    """
    number = _number(saved)
    return number is not None and number == _number(original) and not re.match(r"0\d", saved)
