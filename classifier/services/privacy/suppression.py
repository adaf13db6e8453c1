"""Keeping erased contacts out of later imports, such as that of an old export."""

import re
from collections import defaultdict
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from django.utils import timezone

from classifier.evidence.contacts import company_key, company_keys
from classifier.evidence.folding import fold
from classifier.models import ErasedContact, Settings
from classifier.models.site_fields import site_fields
from classifier.services.privacy.digests import Digester
from classifier.services.privacy.subject import Subject
from classifier.services.privacy.values import (
    Columns,
    Values,
    identities,
    is_phone,
    mentions_in,
    rows_of,
    texts_of,
)

_LETTER = "x"


def remember(subject: Subject) -> None:
    digester, now = subject.digester, timezone.now()
    for key in subject.keys:
        ErasedContact(digester.digest(key), now).save()
    for name in subject.names:
        letters = company_key(name)
        shape = "".join(_LETTER * len(company_key(character)) or character for character in fold(name))
        [(_length, [rolling_hash])] = digester.rolling_hashes(letters, [len(letters)])
        ErasedContact(digester.digest(letters), now, shape, int(rolling_hash)).save()


def _spelt(letters: str, shape: str) -> str:
    """A name with its spacing again, which decides what other spacing still reads as that name."""
    rest = iter(letters)
    return re.sub(_LETTER, lambda _place: next(rest, ""), shape)


class Erased:
    """Recognises erased contacts in new rows by their digests, and erases them there in the same way."""

    def __init__(self) -> None:
        self._records = ErasedContact.objects.in_bulk()
        self._name_hashes: defaultdict[int, list[int]] = defaultdict(list)  # by length
        for record in self._records.values():
            if record.shape:
                self._name_hashes[record.shape.count(_LETTER)].append(record.rolling_hash)
        if self._records:
            self._digester, self._region = Digester.load(), Settings.load().phone_region
            self._site_fields = site_fields()
            self._subject = lru_cache(100)(Subject)

    def _erased_among(self, keys: set[str], posted_at: datetime | None) -> dict[str, ErasedContact]:
        """Someone who posts again after their erasure has given their details anew."""
        return {
            key: record
            for key in keys
            if (record := self._records.get(self._digester.digest(key)))
            and not (posted_at and record.erased_at < posted_at <= timezone.now())
        }

    def _keys(self, row: Values) -> set[str]:
        found = (mentions_in(text, self._region, is_phone(name)) for name, text in texts_of(row))
        keys = {mention.key for mentions in found for mention in mentions}
        return keys.union(identities(row, self._site_fields).values())

    def _likely_names(self, rows: list[Values]) -> dict[int, set[str]]:
        """By row: the stretches of its letters that have the length and the hash of an erased name."""
        found: defaultdict[int, set[str]] = defaultdict(set)
        if self._name_hashes:
            texts = ("\n".join(text for _name, text in texts_of(row)) for row in rows)
            letters = ["".join(set(company_keys(text))) for text in texts]
            whole, ends = "".join(letters), np.cumsum(list(map(len, letters)))
            for length, hashes in self._digester.rolling_hashes(whole, self._name_hashes):
                for start in np.isin(hashes, self._name_hashes[length]).nonzero()[0].tolist():
                    found[int(ends.searchsorted(start, "right"))].add(whole[start : start + length])
        return found

    def cleaned(self, columns: Columns) -> tuple[dict[str, Any], set[int]]:
        """The columns as erasure would have left them, and the indexes of the rows that it changed."""
        if not self._records:
            return dict(columns), set()
        rows, clean = rows_of(columns, "posted_at"), {name: list(column) for name, column in columns.items()}
        likely_names, touched = self._likely_names(rows), set()
        for index, row in enumerate(rows):
            keys = frozenset(self._erased_among(self._keys(row), row.get("posted_at")))
            named = self._erased_among(likely_names.get(index, set()), row.get("posted_at"))
            if keys or named:
                names = frozenset(_spelt(letters, record.shape) for letters, record in named.items())
                subject = self._subject(keys, names, self._region, self._site_fields, self._digester)
                for name, value in subject.changes_to(row, subject.owns(row)).items():
                    clean[name][index] = value
                    touched.add(index)
        return clean, touched
