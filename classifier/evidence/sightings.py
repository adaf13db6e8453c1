"""The keys by which activity is counted: a lead's phone, its other contacts, its links and its text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.activity import CONTACT, LINK, PHONE, TEXT
from classifier.evidence.arrays import LETTER
from classifier.evidence.batch import Batch
from classifier.evidence.contacts import contacts_in_phone_field
from classifier.evidence.kinds import records
from classifier.evidence.placeholders import is_placeholder
from classifier.evidence.site_values import SiteValues
from classifier.evidence.text_contacts import text_contacts
from classifier.evidence.tokens import mixed
from classifier.fields import Type

_MOST_CONTACTS = 10
_LONGEST_LONE_NUMBER = 15
_LONGEST_PLACEHOLDERS = 24
# Chinese characters, kana and hangul, each of which is a word here. Punctuation lies outside.
_FIRST_SYLLABLE, _LAST_SYLLABLE = 0x3040, 0xD7A3
# Details are long from nine words or fifteen Chinese characters, not counting those of the title.
_WORD, _SYLLABLE, _LONG = 5, 3, 45
_TITLE_SLOTS = 1024
# MinHash over pairs of words. Texts that agree in a band of two hashes share a key. A sketch keeps three
# bits of every hash, and so tells whether the texts agree in the rest as well.
_HASHES, _BITS, _BANDS, _MOST_DIFFERENT = 21, 3, 3, 6
_SEEDS = (mixed(np.arange(1, _HASHES + 1, dtype=np.uint32)) | np.uint32(1))[:, None]
_PLACES = 2 ** (_BITS * np.arange(_HASHES))
_LOWEST_BITS = int(_PLACES.sum())
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Sightings(NamedTuple):
    """Parallel arrays, with an entry for each key of each lead."""

    leads: Array
    subjects: Array
    keys: Array
    senders: Array  # the key of the lead's phone, or else of another contact, or else 0
    titles: Array  # for a long text, a key of its title; otherwise 0
    sketches: Array  # likewise

    def where(self, chosen: Array | slice) -> "Sightings":
        return Sightings(*(column[chosen] for column in self))

    @classmethod
    def joined(cls, parts: Sequence["Sightings"]) -> "Sightings":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts)))


def are_alike(sketches: Array, others: Array) -> Array:
    """Whether two texts have about two thirds of their pairs of words in common, or more."""
    apart = sketches ^ others
    return np.bitwise_count((apart | apart >> 1 | apart >> 2) & _LOWEST_BITS) <= _MOST_DIFFERENT


def _identities(batch: Batch, site: SiteValues) -> Iterator[tuple[int, str, int]]:
    """Lead, identity and subject, for all but the first number of the phone field."""
    for field in site.contacts:
        # An address is the same wherever it stands, but two fields' ids have nothing to do with each other.
        scope = "" if field.type == Type.EMAIL else f"{field.key} "
        values = site.read(batch).contacts[field.key]
        for lead, value in enumerate(values):
            # Of a placeholder such as none@qq.com only the domain is left, and that is nobody's.
            if value and not (scope + value).startswith("@"):
                yield lead, scope + value, CONTACT
    crowded = [
        (lead, contacts_in_phone_field(text, batch.region))
        for lead, (text, (_number, is_valid)) in enumerate(zip(batch.phone_fields, batch.phones))
        if len(text) > _LONGEST_LONE_NUMBER or (text and not is_valid)
    ]
    for lead, contacts in (*crowded, *batch.once(text_contacts).by_lead.items()):
        for contact in contacts[:_MOST_CONTACTS]:
            if (identity := contact.identity) and identity != batch.phones[lead][0]:
                yield lead, identity, LINK if contact.kind == "domain" else CONTACT


def _contacts(batch: Batch, site: SiteValues) -> tuple[Array, Array, Array]:
    """Leads, subjects and keys."""
    found = {(lead, identity): subject for lead, identity, subject in _identities(batch, site)}
    leads = np.array([lead for lead, _identity in found], np.int64)
    return leads, np.array(list(found.values()), np.int64), records.keys_of(name for _lead, name in found)


def _words(batch: Batch) -> tuple[Array, Array, Array]:
    """The field, hash and weight of each word. Numbers and punctuation are what a copier varies first."""
    text, units = batch.text, batch.text.units
    codes, is_word = text.codes.take(units.starts), text.classes.take(units.starts) == LETTER
    kept = (is_word | (codes >= _FIRST_SYLLABLE) & (codes <= _LAST_SYLLABLE)).nonzero()[0]
    weights = np.where(is_word.take(kept), _WORD, _SYLLABLE)
    return units.fields.take(kept).astype(np.intp), mixed(units.hashes.take(kept)), weights


def _minhash(leads: Array, hashes: Array, starts: Array) -> tuple[Array, Array]:
    """The keys, by band and text, and each text's sketch. A text's last word pairs with nothing."""
    pairs = mixed(hashes)
    pairs[:-1] += hashes[1:] * (leads[1:] == leads[:-1])
    least = np.minimum.reduceat(pairs * _SEEDS, starts, axis=1).astype(np.uint64)
    keys = (least[:_BANDS] << np.uint64(32) | least[_BANDS : 2 * _BANDS]) * _SPREAD
    bits = (least * _SPREAD >> np.uint64(64 - _BITS)).view(np.int64)
    return keys.view(np.int64), _PLACES @ bits


def _says_nothing(batch: Batch, lead: int) -> bool:
    return is_placeholder(batch.products[lead]) and is_placeholder(batch.details[lead] or "")


def _texts(batch: Batch) -> tuple[Array, Array, Array, Array]:
    """Leads, keys, titles and sketches. A short text has one key, which stands for all its words.

    Long details are read without the words of their title, so that a template looks the same whatever
    product was put into it.
    """
    fields, hashes, weights = _words(batch)
    leads, in_details = fields >> 1, (fields & 1).astype(bool)
    sums = np.bincount(fields, hashes, 2 * batch.size).astype(np.uint64)
    slots, in_title = leads * _TITLE_SLOTS + (hashes >> 22), np.zeros(batch.size * _TITLE_SLOTS, bool)
    in_title[slots[~in_details]] = True
    own = ~in_title.take(slots)
    is_long = np.bincount(leads, weights * own, batch.size) >= _LONG

    wholes = ((sums[::2] * _SPREAD + sums[1::2]) * _SPREAD).view(np.int64) * ~is_long
    for lead in (batch.text_lengths <= _LONGEST_PLACEHOLDERS).nonzero()[0].tolist():
        wholes[lead] *= not _says_nothing(batch, lead)
    short, long = wholes.nonzero()[0], is_long.nonzero()[0]
    found = [np.array([short, wholes[short], 0 * short, 0 * short])]
    if len(long):
        own &= is_long.take(leads)
        keys, sketches = _minhash(leads := leads[own], hashes[own], leads.searchsorted(long))
        found += [np.array([long, band, sums[2 * long].view(np.int64) + 1, sketches]) for band in keys]
    return tuple(np.concatenate(found, axis=1))


def sightings(batch: Batch, site: SiteValues) -> Sightings:
    """Placeholders give no key."""
    phones = batch.once(records.PHONE.keys)
    callers = phones.nonzero()[0]
    owners, subjects, contacts = _contacts(batch, site)
    writers, texts, titles, sketches = _texts(batch)
    senders = np.zeros(batch.size, np.int64)
    np.minimum.at(senders, owners, (contacts | np.iinfo(np.int64).min) * (subjects == CONTACT))
    leads, none = np.concatenate([callers, owners, writers]), np.zeros(len(callers) + len(owners), np.int64)
    return Sightings(
        leads,
        np.concatenate([np.full(len(callers), PHONE), subjects, np.full(len(writers), TEXT)]),
        np.concatenate([phones[callers], contacts, texts]),
        np.where(phones, phones, senders)[leads],
        np.concatenate([none, titles]),
        np.concatenate([none, sketches]),
    )
