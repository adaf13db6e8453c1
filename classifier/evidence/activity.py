"""A lead's activity: how many earlier leads shared something with it, as counted when it arrived.

It is stored as two hexadecimal digits for each figure, so that a batch is read in one step. "" is unknown.
"""

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.fields import gettext_noop

SUBJECTS = {
    "phone": gettext_noop("Earlier leads with this phone"),
    "contact": gettext_noop("Earlier leads with another of its contacts"),
    "link": gettext_noop("Earlier leads linking to the same domain"),
    "text": gettext_noop("Earlier leads with nearly this text"),
    "copies": gettext_noop("Other senders of this long text"),
}
PHONE, CONTACT, LINK, TEXT, COPIES = range(len(SUBJECTS))
WINDOWS = {"hour": 3600, "day": 24 * 3600, "month": 30 * 24 * 3600}  # in seconds
MONTH = WINDOWS["month"]
# By subject and then by window, which is also the order in which they are stored.
FIGURES = {
    "phone_hour": gettext_noop("Leads with this phone in the hour before"),
    "phone_day": gettext_noop("Leads with this phone in the day before"),
    "phone_month": gettext_noop("Leads with this phone in the month before"),
    "contact_hour": gettext_noop("Leads with another of its contacts in the hour before"),
    "contact_day": gettext_noop("Leads with another of its contacts in the day before"),
    "contact_month": gettext_noop("Leads with another of its contacts in the month before"),
    "link_hour": gettext_noop("Leads linking to the same domain in the hour before"),
    "link_day": gettext_noop("Leads linking to the same domain in the day before"),
    "link_month": gettext_noop("Leads linking to the same domain in the month before"),
    "text_hour": gettext_noop("Leads with nearly this text in the hour before"),
    "text_day": gettext_noop("Leads with nearly this text in the day before"),
    "text_month": gettext_noop("Leads with nearly this text in the month before"),
    "copies_hour": gettext_noop("Other senders of this long text in the hour before"),
    "copies_day": gettext_noop("Other senders of this long text in the day before"),
    "copies_month": gettext_noop("Other senders of this long text in the month before"),
}
# Counting stops here, so that the busiest phone costs no more than one with this many leads.
MOST = 100
UNKNOWN_COUNT = 255
WIDTH = 2 * len(FIGURES)
_ALL_UNKNOWN = bytes([UNKNOWN_COUNT] * len(FIGURES)).hex()
_PLACES = {name: place for place, name in enumerate(FIGURES)}


def packed(counts: Array) -> list[str]:
    """From a row of bytes for each lead, as they are stored."""
    return counts.tobytes().hex(" ", len(FIGURES)).split()


def figures(activity: str) -> dict[str, int | None]:
    """One lead's figures by name. None where it had nothing to share, or nothing is known of its arrival.

    >>> [activity] = packed(np.array([[2, 5, 100] + [UNKNOWN_COUNT] * 12], np.uint8))
    >>> figures(activity)["phone_day"], figures(activity)["text_day"], figures("")["phone_day"]
    (5, None, None)
    """
    counts = bytes.fromhex(activity or _ALL_UNKNOWN)
    return {name: None if count == UNKNOWN_COUNT else count for name, count in zip(FIGURES, counts)}


def counts_of(batch: Batch) -> Array:
    """Bytes, by lead and figure."""
    whole = "".join([activity or _ALL_UNKNOWN for activity in batch.columns["activity"]])
    return np.frombuffer(bytes.fromhex(whole), np.uint8).reshape(batch.size, len(FIGURES))


def figure(batch: Batch, name: str) -> Array:
    """For each lead, and NaN where it is unknown."""
    counts = batch.once(counts_of)[:, _PLACES[name]]
    return np.where(counts == UNKNOWN_COUNT, np.nan, counts)
