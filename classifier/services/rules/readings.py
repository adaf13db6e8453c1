"""A batch of leads as rules read it. Each reading is made once, and only if some rule asks for it."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.evidence.contacts import Contact, company_keys, contacts_in, contacts_in_phone_field
from classifier.evidence.disguises import undisguised
from classifier.evidence.folding import bare, fold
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

    def spellings(self, lead: int) -> str:
        """A text that holds the key of every phrase that the lead holds."""
        texts, undone = self.prose(lead), self.batch.text.undone
        disguised = texts if 2 * lead in undone or 2 * lead + 1 in undone else [self.batch.companies[lead]]
        text = "\n".join([*texts, *(undisguised(text).text for text in disguised if text)])
        return f"{bare(text)}\n{fold(text)}"

    def site_texts(self, source: str) -> list[str]:
        key = self._site_fields[source].key
        return [str(own.get(key) or "") for own in self.batch.columns["fields"]]

    def site_numbers(self, source: str) -> Array:
        return np.array(list(map(_number, self.site_texts(source))))

    @cached_property
    def _phone_fields(self) -> list[list[Contact]]:
        region = self.batch.region
        return [contacts_in_phone_field(field, region) if field else [] for field in self.batch.phone_fields]

    def _contacts(self, lead: int) -> Iterable[str]:
        batch, own = self.batch, self.batch.columns["fields"][lead]
        texts = [batch.companies[lead], self._external_ids[lead]]
        texts += [own.get(field.key) for field in self._site_fields.values() if field.searched]
        found = [*self._phone_fields[lead], *batch.once(text_contacts).by_lead.get(lead, ())]
        found += [contact for text in texts if text for contact in contacts_in(text, batch.region)]
        return (key for contact in found for key in contact.keys)

    def _read_keys(self, source: str) -> Iterable[Iterable[str]]:
        batch = self.batch
        if source == CONTACTS:
            return map(self._contacts, range(batch.size))
        if source == COMPANY:
            return (company_keys(name) if name else () for name in batch.companies)
        if source == VERIFIED_PHONES:
            return (
                [contact.key for contact in found if is_verified and contact.kind == "phone"]
                for found, is_verified in zip(self._phone_fields, batch.columns["phone_verified"])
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
