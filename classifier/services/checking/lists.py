"""Matching leads against the block list and the allow list."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from django.utils import timezone

from classifier.evidence.batch import Facts
from classifier.evidence.contacts import company_keys, contacts_in, contacts_in_phone_field
from classifier.evidence.phrases import Sought
from classifier.fields import Field
from classifier.models import ListEntry

_CONTACT = "contact"  # phones, addresses, domains and messenger ids: their keys compare across kinds


@dataclass(frozen=True)
class Hit:
    list: str
    kind: str
    value: str  # of an entry with several contacts, the one that hit
    reason: str


class _Entry(NamedTuple):
    id: int
    hit: Hit
    expires_at: datetime | None


class Lists:
    def __init__(self, region: str) -> None:
        self._region = region
        self._entries: dict[tuple[str, str], dict[str, list[_Entry]]] = defaultdict(dict)
        for entry in ListEntry.objects.order_by("id"):
            sort = entry.kind if entry.kind in (ListEntry.Kind.COMPANY, ListEntry.Kind.PHRASE) else _CONTACT
            for key, value in entry.keys(region).items():
                hit = Hit(entry.list, entry.kind, value, entry.reason)
                self._entries[entry.list, sort].setdefault(key, []).append(
                    _Entry(entry.pk, hit, entry.expires_at)
                )
        self.is_empty = not self._entries
        self._phrases = Sought(self._entries["block", "phrase"])

    def _current(self, name: str, sort: str, keys: Iterable[str]) -> list[Hit]:
        """`keys` is not read if the list has no entry of that sort."""
        known = self._entries.get((name, sort))
        entries = [entry for key in keys for entry in known.get(key, ())] if known else []
        return [
            entry.hit for entry in entries if entry.expires_at is None or entry.expires_at > timezone.now()
        ]

    def entries_for(self, text: str) -> set[int]:
        """Ids of the entries, expired or not, that name this contact, company or phrase, however spelt."""
        keys = [key for found in contacts_in_phone_field(text, self._region) for key in found.keys]
        keys += [*company_keys(text), *(phrase for phrase, _start, _end in self._phrases.spans_in(text))]
        return {entry.id for known in self._entries.values() for key in keys for entry in known.get(key, ())}

    def hits(self, lead: Facts, external_id: str | None, site_fields: Iterable[Field]) -> tuple[Hit, ...]:
        prose = [text for text in (lead.product, lead.details, lead.company) if text]
        ids = [external_id, *(lead.fields.get(field.key) for field in site_fields if field.searched)]
        own = contacts_in_phone_field(lead.phone, self._region)
        elsewhere = (found for text in (*prose, *ids) if text for found in contacts_in(text, self._region))
        contacts = (key for found in chain(own, elsewhere) for key in found.keys)
        companies = company_keys(lead.company)
        phrases = (phrase for text in prose for phrase, _start, _end in self._phrases.spans_in(text))
        found = [
            *self._current("block", _CONTACT, contacts),
            *self._current("block", "company", companies),
            *self._current("block", "phrase", phrases),
        ]
        # Of two numbers, only one need have been verified, so both must be allowed.
        allowed = [self._current("allow", _CONTACT, [phone.key]) for phone in own if phone.kind == "phone"]
        if lead.phone_verified and all(allowed):
            found += [hit for hits in allowed for hit in hits]
        return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1)
def lists_at(stamp: int, region: str) -> Lists:
    return Lists(region)
