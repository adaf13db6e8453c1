"""The contacts in the texts of a whole batch. The reader is shown only the places where one may stand."""

from bisect import bisect_left
from collections import defaultdict
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

from classifier.evidence.addresses import ADDRESS_SIGN, ADDRESS_SIGN_STARTS, MENTION, MENTION_STARTS
from classifier.evidence.batch import Batch
from classifier.evidence.contacts import Contact, contacts_in
from classifier.evidence.tokens import Text

_STARTS = (*MENTION_STARTS, *ADDRESS_SIGN_STARTS)
# The search runs on each character's low byte, which keeps positions; the patterns weed out its false hits.
_SEARCH = BytesAhoCorasick(
    [bytes(ord(character) & 0xFF for character in start) for start in _STARTS],
    implementation=Implementation.DFA,
)
# Enough for a word that introduces a number, or for what follows the name of an app.
_BEFORE, _AFTER = 24, 16
_IN_ADDRESSES = ascii_letters + digits + punctuation


class TextContacts(NamedTuple):
    by_lead: dict[int, list[Contact]]  # their spans mean nothing here
    naming_a_messenger: list[int]  # with or without an id


def _signs(text: Text) -> tuple[list[int], list[int]]:
    """The typed places of what may be an address, and of the names of messengers."""
    addresses, mentions = [], []
    for start, at, _ in _SEARCH.find_matches_as_indexes(text.codes.astype(np.uint8).tobytes(), True):
        if start >= len(MENTION_STARTS):
            if ADDRESS_SIGN.match(text.string, at):
                addresses.append(at)
        elif MENTION.match(text.string, at):
            mentions.append(at)
    return text.origins[addresses].tolist(), text.origins[mentions].tolist()


def text_contacts(batch: Batch) -> TextContacts:
    text = batch.text
    addresses, mentions = _signs(text)
    breaks, typed = text.raw_breaks.tolist(), text.typed
    # A disguise spreads a contact out, so such a field is read whole.
    places = [(breaks[field] + 1, breaks[field + 1]) for field in text.undone]
    places += [*text.screen.digit_runs(), *((at, at) for at in addresses + mentions)]
    windows: list[list[int]] = []
    for start, end in sorted(places):
        field = bisect_left(breaks, start) - 1
        start, end = max(start - _BEFORE, breaks[field] + 1), min(end + _AFTER, breaks[field + 1])
        if windows and windows[-1][0] == field and start <= windows[-1][2] + _BEFORE:
            windows[-1][2] = max(end, windows[-1][2])
        else:
            windows.append([field, start, end])
    by_lead = defaultdict[int, list[Contact]](list)
    for field, start, end in windows:
        start -= _rest_of_word(typed[max(start - 200, breaks[field] + 1) : start][::-1])
        end += _rest_of_word(typed[end : end + 200])
        by_lead[field // 2] += contacts_in(typed[start:end], batch.region)
    return TextContacts(by_lead, [(bisect_left(breaks, at) - 1) // 2 for at in mentions])


def _rest_of_word(text: str) -> int:
    return len(text) - len(text.lstrip(_IN_ADDRESSES))
