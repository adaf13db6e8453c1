"""Knowing a campaign's leads by its signature, and what that does to their hits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from classifier.evidence.activity import CONTACT, PHONE
from classifier.evidence.batch import Batch
from classifier.evidence.kinds import Kinds
from classifier.evidence.sightings import sightings
from classifier.learning.store import State
from classifier.models import Campaign, Signature
from classifier.services.campaigns.wording import WORD, Wording, wordings_of
from classifier.services.rules.hits import Hit

# How much of a text must be a campaign's wording: both of these, or else _AMPLE.
_LEAST, _LEAST_SHARE, _AMPLE = 12 * WORD, 0.3, 20 * WORD
_COPIED_SHARE = 0.7


@dataclass(frozen=True)
class Traits:
    """What a lead is matched by."""

    wording: Wording
    contacts: frozenset[int]

    def keys_for(self, kind: str) -> frozenset[int]:
        return self.contacts if kind == Campaign.Kind.CONTACT else self.wording.keys


def traits_of(batch: Batch, kinds: Kinds) -> list[Traits]:
    seen, contacts = sightings(batch, kinds.site.values), defaultdict(set)
    for lead, subject, key in zip(seen.leads.tolist(), seen.subjects.tolist(), seen.keys.tolist()):
        if subject in (PHONE, CONTACT):
            contacts[lead].add(key)
    return [Traits(wording, frozenset(contacts[lead])) for lead, wording in enumerate(wordings_of(batch))]


@dataclass(frozen=True, eq=False)
class Pattern:
    """A signature, ready for matching."""

    campaign_id: int
    kind: str
    keys: frozenset[int]
    is_fine: bool = False
    excused: frozenset[str] = frozenset()

    def fits(self, lead: Traits) -> bool:
        if self.keys.isdisjoint(lead.keys_for(self.kind)):
            return False
        if self.kind == Campaign.Kind.CONTACT:
            return True
        covered, length = lead.wording.covered(self.keys), lead.wording.length
        if self.kind == Campaign.Kind.COPIES:
            return covered >= _COPIED_SHARE * length and 2 * len(lead.wording.runs) >= len(self.keys)
        return covered >= min(max(_LEAST, _LEAST_SHARE * length), _AMPLE)


class Patterns:
    """Found by key, so that a lead costs the same however many campaigns there are."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.all = list(patterns)
        self._by_key: dict[int, list[Pattern]] = {}
        for pattern in self.all:
            for key in pattern.keys:
                self._by_key.setdefault(key, []).append(pattern)

    def fitting(self, lead: Traits) -> list[Pattern]:
        """The widest kind first, and then the oldest."""
        keys = self._by_key.keys() & [*lead.wording.runs, *lead.contacts]
        near = {pattern for key in keys for pattern in self._by_key[key]}
        found = [pattern for pattern in near if pattern.fits(lead)]
        return sorted(found, key=lambda one: (Campaign.Kind.values.index(one.kind), one.campaign_id))


def stored_patterns() -> list[Pattern]:
    rows = Signature.objects.values_list("campaign_id", "campaign__kind", "keys", "is_fine", "excused")
    return [
        Pattern(campaign_id, kind, frozenset(keys), is_fine, frozenset(excused))
        for campaign_id, kind, keys, is_fine, excused in rows
    ]


@lru_cache(maxsize=1)
def _bearing_on_verdicts(stamp: int) -> Patterns:
    """A flood is held by the rule that found it, so it matters here only once it has been found fine."""
    return Patterns(one for one in stored_patterns() if one.is_fine or one.kind == Campaign.Kind.WORDING)


def adjusted(state: State, batch: Batch, hits: Mapping[int, Sequence[Hit]]) -> Mapping[int, Sequence[Hit]]:
    """The hits by each lead's place in the batch: with those of campaigns, and without any found fine."""
    patterns = _bearing_on_verdicts(state.campaigns_stamp)
    if not patterns.all:
        return hits
    hits = dict(hits)
    for place, lead in enumerate(traits_of(batch, state.kinds)):
        if fitting := patterns.fitting(lead):
            excused = {code for pattern in fitting for code in pattern.excused}
            holding = [str(pattern.campaign_id) for pattern in fitting if not pattern.is_fine]
            hits[place] = [hit for hit in hits.get(place, ()) if hit.code not in excused] + [
                Hit("review", "campaign", number, "", code="campaign") for number in holding[:1]
            ]
    return hits
