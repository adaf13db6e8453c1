"""A batch of leads as rules read it. Each reading is made once, and only if some rule asks for it."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch, Facts
from classifier.evidence.contacts import Contact, company_key, company_keys, contacts_in_phone_field
from classifier.evidence.disguises import undisguised
from classifier.evidence.text_contacts import text_contacts
from classifier.fields import Field, Type
from classifier.services.rules import keys

# The sources of keys. A site's field is one too, under its own name.
CONTACTS, VERIFIED_PHONES, COMPANY, PHRASES = "contacts", "verified phones", "company", "phrases"
SITE_FIELD = "field:"


def _number(text: str | None) -> float:
    try:
        return float(text or math.nan)
    except ValueError:
        return math.nan


class Readings:
    def __init__(
        self,
        batch: Batch,
        site_fields: Sequence[Field],
        chances: Sequence[float | None],
        external_ids: Sequence[str | None],
    ) -> None:
        self.batch, self.chances, self._external_ids = batch, chances, external_ids
        self._site_fields = {SITE_FIELD + field.key: field for field in site_fields}
        self._keys: dict[str, list[set[str]]] = {}
        self._columns: dict[object, Array] = {}

    def column(self, read: Callable[["Readings"], Array] | None) -> Array:
        assert read is not None
        if read not in self._columns:
            self._columns[read] = read(self)
        return self._columns[read]

    def prose(self, lead: int) -> list[str]:
        batch = self.batch
        return [text for text in (batch.products[lead], batch.details[lead], batch.companies[lead]) if text]

    @cached_property
    def _others(self) -> Batch:
        """The company as a product, and the ids as details, so that they too are screened all at once."""
        searched = [field.key for field in self._site_fields.values() if field.searched]
        rows = [
            Facts(product=company, details=" and ".join(filter(None, (own_id, *map(own.get, searched)))))
            for company, own_id, own in zip(
                self.batch.companies, self._external_ids, self.batch.columns["fields"]
            )
        ]
        return Batch(rows, self.batch.region)

    def spellings(self, lead: int) -> str:
        """The lead's prose as typed, and with any disguise undone."""
        texts, undone = self.prose(lead), self.batch.text.undone
        if 2 * lead in undone or 2 * lead + 1 in undone or 2 * lead in self._others.text.undone:
            texts += [undisguised(text).text for text in texts]
        return "\n".join(texts)

    def site_texts(self, source: str) -> list[str]:
        key = self._site_fields[source].key
        return [str(own.get(key) or "") for own in self.batch.columns["fields"]]

    def site_numbers(self, source: str) -> Array:
        return np.array(list(map(_number, self.site_texts(source))))

    def _in_phone_field(self, lead: int) -> list[Contact]:
        field = self.batch.phone_fields[lead]
        if (number := self.batch.phones[lead][0]) and number == field:
            return [Contact("phone", number, 0, len(field))]
        return contacts_in_phone_field(field, self.batch.region) if field else []

    def _contacts(self, lead: int) -> Iterable[str]:
        found = self._in_phone_field(lead)
        for texts in (self.batch, self._others):
            found += texts.once(text_contacts).by_lead.get(lead, ())
        return (key for contact in found for key in contact.keys)

    def _companies(self, lead: int) -> Iterable[str]:
        name = self.batch.companies[lead]
        return company_keys(name) if 2 * lead in self._others.text.undone else [company_key(name)]

    def _read_keys(self, source: str) -> Iterable[Iterable[str]]:
        batch = self.batch
        if source == CONTACTS:
            return map(self._contacts, range(batch.size))
        if source == COMPANY:
            return map(self._companies, range(batch.size))
        if source == VERIFIED_PHONES:
            return (
                [one.key for one in self._in_phone_field(lead) if one.kind == "phone"] if is_verified else ()
                for lead, is_verified in enumerate(batch.columns["phone_verified"])
            )
        field = self._site_fields[source]
        if field.type == Type.NUMBER:
            return ([repr(number)] for number in self.site_numbers(source).tolist())
        return (keys.in_site_value(field, text) if text else () for text in self.site_texts(source))

    def keys(self, source: str) -> list[set[str]]:
        """By lead."""
        if source not in self._keys:
            self._keys[source] = list(map(set, self._read_keys(source)))
        return self._keys[source]
