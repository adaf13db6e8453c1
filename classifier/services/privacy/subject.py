"""The contact whom an erasure is for, and a lead's values without them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from classifier.evidence.contacts import Contact, company_key, company_keys, replaced
from classifier.evidence.phrases import Sought
from classifier.evidence.placeholders import ERASED
from classifier.fields import BY_NAME, Field
from classifier.services.privacy.digests import Digester
from classifier.services.privacy.values import (
    TEXTS,
    Values,
    identities,
    is_phone,
    mentions_in,
    texts_of,
    value_key,
)

_OF_THEIR_OWN_LEADS = {"phone": "", "company": "", "details": ERASED}


@dataclass(frozen=True)
class Subject:
    keys: frozenset[str]  # of phones, e-mail addresses and site fields' values
    names: frozenset[str]  # of companies or people
    region: str
    site_fields: tuple[Field, ...]
    digester: Digester

    @cached_property
    def _sought(self) -> Sought:
        return Sought(self.names)

    @cached_property
    def _company_keys(self) -> set[str]:
        return set(map(company_key, self.names))

    def mentions(self, text: str, is_phone_field: bool = False) -> list[Contact]:
        found = mentions_in(text, self.region, is_phone_field) if self.keys else []
        named = self._sought.spans_in(text) if self.names else ()
        return [mention for mention in found if mention.key in self.keys] + [
            Contact("name", *span) for span in named
        ]

    def is_in(self, text: str) -> bool:
        """For a text of unknown meaning, such as a cell of a file, which may be any field's whole value."""
        return bool(
            self.mentions(text)
            or (len(text) <= BY_NAME["phone"].limit and self.mentions(text, is_phone_field=True))
            or any(value_key(field, text) in self.keys for field in self.site_fields if field.links)
        )

    def scrubbed(self, text: str, is_phone_field: bool = False) -> str:
        """The text with a mark in place of each mention."""
        return replaced(text, self.mentions(text, is_phone_field), ERASED)

    def _identifying(self, values: Values) -> set[str]:
        """The keys of the site fields in which the lead names the contact as its own."""
        return {key for key, value in identities(values, self.site_fields).items() if value in self.keys}

    def owns(self, values: Values) -> bool:
        """Whether the lead is the contact's own, rather than one that mentions them."""
        phones = self.mentions(values.get("phone") or "", is_phone_field=True)
        return bool(
            any(mention.key in self.keys for mention in phones)
            or self._company_keys.intersection(company_keys(values.get("company") or ""))
            or self._identifying(values)
        )

    def id_without(self, external_id: str) -> str:
        """A stand-in that is the same each time, so that an old export's row still finds its lead."""
        return self.digester.stand_in(external_id) if self.mentions(external_id) else external_id

    def _scrubbed_value(self, name: str, text: str) -> str:
        if name == "external_id":
            return self.id_without(text)
        clean = self.scrubbed(text, is_phone(name))
        limit = BY_NAME[name].limit if name in BY_NAME else len(text)
        # The mark may be longer than what it replaces.
        return clean if len(clean) <= max(limit, len(text)) else ERASED

    def changes_to(self, values: Values, is_own: bool) -> dict[str, Any]:
        """The values that erasure changes. Of the contact's own leads, little but the product is kept."""
        clean: dict[str, Any] = {}
        for name, text in texts_of(values):
            if name in TEXTS:
                clean[name] = self._scrubbed_value(name, text)
            elif name == "quantity" and self.mentions(text):
                clean[name] = None
        if own := values.get("fields"):
            personal = {field.key for field in self.site_fields if field.personal and is_own}
            gone = personal | self._identifying(values)
            # As if never sent, since an empty cell is a value that the model learns from.
            clean["fields"] = {
                key: text for key, text in own.items() if not (text and (key in gone or self.mentions(text)))
            }
        if is_own:
            clean |= {name: blank for name, blank in _OF_THEIR_OWN_LEADS.items() if values.get(name)}
        return {name: value for name, value in clean.items() if value != values[name]}
