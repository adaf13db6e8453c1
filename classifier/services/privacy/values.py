"""Which of a lead's values may hold a contact, as the field declaration says, and what they hold."""

import ipaddress
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from classifier import fields
from classifier.evidence.contacts import Contact, contacts_in, contacts_in_phone_field
from classifier.evidence.folding import fold
from classifier.fields import Field, Type

Values = Mapping[str, Any]  # some of a lead's columns, by name
Columns = Mapping[str, Sequence[Any]]  # the same for many leads
TEXTS = (*fields.names(personal=True), "quantity_text")
COLUMNS = (*TEXTS, "quantity", "fields")
_PHONES = fields.names(type=Type.PHONE)
_SMALLEST_PHONE = 10**6
_MAY_BE_AN_IP = re.compile(
    r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?<![\da-z])[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}",
    re.IGNORECASE,
)
# Letters with digits. A bare word or number could be anything.
_MAY_BE_AN_ID = re.compile(r"(?<![\w-])(?=[a-z_-]*+\d)(?=[\d_-]*+[a-z])[\w-]{6,}+", re.IGNORECASE | re.ASCII)


def is_phone(name: str) -> bool:
    return name in _PHONES


def rows_of(columns: Columns, *more: str) -> list[Values]:
    """Each lead's values in `COLUMNS`, and in any more that are named."""
    read = {name: columns[name] for name in (*COLUMNS, *more) if name in columns}
    return [dict(zip(read, row)) for row in zip(*read.values())]


def long_quantity(values: Values) -> str:
    """The quantity's digits, if they are so many that a phone may have been typed there."""
    quantity = values.get("quantity") or 0
    return f"{quantity:.0f}" if quantity >= _SMALLEST_PHONE else ""


def texts_of(values: Values) -> Iterator[tuple[str, str]]:
    """Each text in which a contact may be written, after the name of its column."""
    yield from ((name, text) for name in TEXTS if (text := values.get(name)))
    yield from (("fields", text) for text in (values.get("fields") or {}).values() if text)
    if digits := long_quantity(values):
        yield "quantity", digits


def value_key(field: Field, value: str) -> str:
    """One spelling for a value of a site field that tells who someone is."""
    if field.type == Type.IP:
        with suppress(ValueError):
            return str(ipaddress.ip_address(value))
    return f"{field.key}:{fold(value)}" if field.type == Type.ID else fold(value)


def keys_in_text(field: Field, value: str) -> set[str]:
    """What else a value of a site field is found by, where a text quotes it."""
    return {f"id:{value.lower()}"} if field.type == Type.ID and _MAY_BE_AN_ID.fullmatch(value) else set()


def identities(values: Values, site_fields: Sequence[Field]) -> dict[str, str]:
    """By the field's key, the `value_key` of each id, e-mail address and IP address."""
    own = values.get("fields") or {}
    return {
        field.key: value_key(field, own[field.key])
        for field in site_fields
        if field.links and own.get(field.key)
    }


def mentions_in(text: str, region: str, is_phone_field: bool = False) -> list[Contact]:
    """The contacts of a text, and its IP addresses and ids, which only a site field makes personal."""
    found = (contacts_in_phone_field if is_phone_field else contacts_in)(text, region)
    found += [Contact("id", f"id:{one[0].lower()}", *one.span()) for one in _MAY_BE_AN_ID.finditer(text)]
    if text.count(".") >= 3 or text.count(":") >= 2:
        for match in _MAY_BE_AN_IP.finditer(text):
            with suppress(ValueError):
                found = [*found, Contact("ip", str(ipaddress.ip_address(match[0])), *match.span())]
    return found
