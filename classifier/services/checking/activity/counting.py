"""Counting, for many leads at once, the sightings that came before each."""

from typing import NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.activity import COPIES, MONTH, MOST, SUBJECTS, TEXT, UNKNOWN_COUNT, WINDOWS
from classifier.evidence.sightings import Sightings, are_alike

# A key's rank and a time in seconds share one number to sort by.
_TIME_BITS = 36
_WINDOWS = np.array(list(WINDOWS.values()))
# A wording that has also come under so many other titles is the marketplace's template.
_TITLES_OF_A_TEMPLATE = 3


class Seen(NamedTuple):
    """Sightings with their time, as the table holds them."""

    key: Array
    at: Array  # in seconds
    lead_id: Array
    sender: Array
    title: Array
    sketch: Array

    @classmethod
    def of(cls, found: Sightings, ids: Array, times: Array) -> "Seen":
        """`ids` and `times` are by lead."""
        leads = found.leads
        return cls(found.keys, times[leads], ids[leads], found.senders, found.titles, found.sketches)

    def where(self, chosen: Array) -> "Seen":
        return Seen(*(column[chosen] for column in self))


def _first_of_each(groups: Array, values: Array) -> Array:
    """The places where a group has a value for the first time."""
    return np.unique(groups * np.int64(0x2545F4914F6CDD1D) + values, return_index=True)[1]


def _by_window(groups: Array, ages: Array, size: int) -> Array:
    places = groups * len(WINDOWS) + _WINDOWS.searchsorted(ages)
    return np.bincount(places, minlength=size * len(WINDOWS)).reshape(size, -1).cumsum(axis=1)


def _other_senders(asked: Sightings, met: Seen, ages: Array, size: int) -> Array:
    """By lead and window, from pairs of long texts that are alike. A lead without a contact is its own."""
    same_title = asked.titles == met.title
    others = asked.leads[~same_title]
    titles = np.bincount(others[_first_of_each(others, met.title[~same_title])], minlength=size)
    senders = np.where(met.sender, met.sender, met.lead_id)
    copies = (same_title & (senders != asked.senders)).nonzero()[0]
    copies = copies[ages[copies].argsort()]
    latest = copies[_first_of_each(asked.leads[copies], senders[copies])]
    return _by_window(asked.leads[latest], ages[latest], size) * (titles < _TITLES_OF_A_TEMPLATE)[:, None]


class Past:
    """Sightings, in an order in which each key's latest are found at once."""

    def __init__(self, seen: Seen) -> None:
        self._keys, ranks = np.unique(seen.key, return_inverse=True)
        places = ranks << _TIME_BITS | seen.at
        order = places.argsort()
        self._places, self._seen = places[order], seen.where(order)

    def _pairs(self, keys: Array, times: Array, leeway: int) -> tuple[Array, Array]:
        """Each key's place with those of its latest sightings within the month."""
        ranks = self._keys.searchsorted(keys)
        met = (self._keys.take(ranks, mode="clip") == keys).nonzero()[0]
        places = ranks[met] << _TIME_BITS | times[met]
        ends = self._places.searchsorted(places + leeway, "right")
        sizes = np.minimum(ends - self._places.searchsorted(places - MONTH), MOST)
        return met.repeat(sizes), np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)

    def before(self, found: Sightings, times: Array, leeway: int) -> Array:
        """By lead, subject and window: the leads seen up to `leeway` seconds after each of `times`."""
        size = len(times)
        here, there = self._pairs(found.keys, times[found.leads], leeway)
        alike = are_alike(found.sketches[here], self._seen.sketch[there]).nonzero()[0]
        here, there = here[alike], there[alike]
        groups = found.leads[here] * len(SUBJECTS) + found.subjects[here]
        once = _first_of_each(groups, self._seen.lead_id[there])  # two leads may share several keys
        asked, met = found.where(here[once]), self._seen.where(there[once])
        ages = times[asked.leads] - met.at
        counts = _by_window(groups[once], ages, size * len(SUBJECTS)).reshape(size, len(SUBJECTS), -1)
        if len(long := asked.titles.nonzero()[0]):
            counts[:, COPIES] = _other_senders(asked.where(long), met.where(long), ages[long], size)
        return np.minimum(counts, MOST)


def counted(found: Sightings, times: Array, past: Past | None, leeway: int) -> Array:
    """Bytes by lead, subject and window. A subject is unknown for a lead that has no key of it."""
    counts = np.full((len(times), len(SUBJECTS), len(WINDOWS)), UNKNOWN_COUNT, np.uint8)
    counts[found.leads, found.subjects] = 0
    counts[found.leads[(found.subjects == TEXT) & (found.titles != 0)], COPIES] = 0
    if past:
        counts |= past.before(found, times, leeway).astype(np.uint8)
    return counts
