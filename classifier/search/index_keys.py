"""The keys under which a lead is indexed: pieces of its text, its contacts, and a sketch of its text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from xxhash import xxh3_64_hexdigest

from classifier import fields
from classifier.evidence.batch import Facts, batches
from classifier.evidence.contacts import Contact, company_key, contacts_in, contacts_in_phone_field
from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import fold
from classifier.evidence.masks import masked
from classifier.evidence.placeholders import ERASED, is_placeholder
from classifier.evidence.site_values import canonical
from classifier.fields import Field, Type
from classifier.search.pieces import keys_of_text
from classifier.search.sketches import sketch_keys

# What is read of a lead. Any object with these attributes will do for one.
COLUMNS = ("id", "submitted_by_id", "fields", *fields.names(searched=True))
# Starts the key of a piece that operators do not see, so that they cannot guess a number digit by digit.
HIDDEN = "§x"
_SEARCHED = [field for field in fields.FIELDS if field.searched]


def _key(sort: str, value: str) -> str:
    return f"§{sort}{xxh3_64_hexdigest(value.encode(errors='replace'))}"


def contact_key(key: str) -> str:
    return f"§p{digits}" if (digits := key.removeprefix("+")).isdigit() else _key("m", key)


def id_key(external_id: str) -> str:
    return _key("i", fold(external_id))


def submitter_key(user_id: int) -> str:
    return f"§u{user_id}"


def field_key(field: Field, value: str) -> str:
    """For a value of a site's own field."""
    return _key("f", f"{field.key} {canonical(field, value)}")


def company_keys(name: str) -> list[str]:
    return [] if is_placeholder(name) else [_key("c", company_key(undisguised(name).text))]


@dataclass(frozen=True)
class Searched:
    """One of a lead's values that can be searched."""

    field: Field
    text: str
    contacts: list[Contact]

    @property
    def seen_by_operators(self) -> str:
        hidden = masked(self.text, self.contacts, self.field.type == Type.PHONE)
        return "" if self.field.key and self.field.personal and hidden == self.text else hidden


def searched(lead: Any, region: str, site_fields: Sequence[Field]) -> Iterator[Searched]:
    for field in (*_SEARCHED, *site_fields):
        if field.searched and (
            text := lead.fields.get(field.key) if field.key else getattr(lead, field.name)
        ):
            read = contacts_in_phone_field if field.type == Type.PHONE else contacts_in
            yield Searched(field, str(text), read(str(text), region))


def text_of(lead: Any) -> Facts:
    """What the likeness of two leads is judged by."""
    return Facts(lead.product.replace(ERASED, ""), (lead.details or "").replace(ERASED, ""))


def _keys(lead: Any, sketch: list[str], region: str, site_fields: Sequence[Field]) -> set[str]:
    values = list(searched(lead, region, site_fields))
    seen = [value.seen_by_operators for value in values]
    keys = keys_of_text(*seen)
    whole = [value.text for value, shown in zip(values, seen) if shown != value.text]
    if hidden := keys_of_text(*whole) - keys:
        keys.update(HIDDEN + key for key in hidden)
        keys.update([submitter_key(lead.submitted_by_id)] if lead.submitted_by_id else ())
    contacts = {key for value in values for found in value.contacts for key in (found.key, found.identity)}
    keys.update(map(contact_key, contacts - {""}), company_keys(lead.company))
    keys.update([id_key(lead.external_id)] if lead.external_id else ())
    keyed = [field for field in site_fields if field.type != Type.NUMBER and field.key in lead.fields]
    keys.update(sketch, (field_key(field, str(lead.fields[field.key])) for field in keyed))
    return keys


def keys_of_leads(leads: Sequence[Any], region: str, site_fields: Sequence[Field]) -> list[set[str]]:
    sketches = [keys for batch in batches(list(map(text_of, leads)), region) for keys in sketch_keys(batch)]
    return [_keys(lead, sketch, region, site_fields) for lead, sketch in zip(leads, sketches)]
