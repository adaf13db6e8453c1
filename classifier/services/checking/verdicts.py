"""From a probability to a verdict: the thresholds, the block and allow lists, and the review queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.utils import timezone

from classifier.evidence.batch import Facts, Rows
from classifier.evidence.contacts import company_key, phones, phones_in_text
from classifier.evidence.folding import fold
from classifier.evidence.phrases import Phrases
from classifier.learning.live import Live
from classifier.learning.sample import draws
from classifier.models import ListEntry, QueueReason
from classifier.scoring.thresholds import TOLERANCE


@dataclass(frozen=True)
class Hit:
    list: str
    kind: str
    value: str
    reason: str


class Decision(NamedTuple):
    verdict: str
    hits: tuple[Hit, ...] = ()


class _Lists:
    def __init__(self, region: str) -> None:
        self.region = region
        self.entries: dict[tuple[str, str], dict[str, list[tuple[Hit, datetime | None]]]] = defaultdict(dict)
        for entry in ListEntry.objects.order_by("id"):
            hit = Hit(entry.list, entry.kind, entry.value, entry.reason)
            for key in entry.keys(region):
                self.entries[entry.list, entry.kind].setdefault(key, []).append((hit, entry.expires_at))
        self.is_empty = not self.entries
        self.phrases = Phrases(self.entries["block", "phrase"])

    def _current(self, name: str, kind: str, keys: Sequence[str]) -> list[Hit]:
        entries = [entry for key in keys for entry in self.entries[name, kind].get(key, ())]
        return [hit for hit, expiry in entries if expiry is None or expiry > timezone.now()]

    def hits(self, lead: Facts) -> tuple[Hit, ...]:
        numbers = [phone.number for phone in phones(lead.phone, self.region)]
        text = f"{lead.product}\n{lead.details or ''}"
        found = []
        if self.entries["block", "phone"]:
            found += self._current("block", "phone", numbers + sorted(phones_in_text(text, self.region)))
        if self.entries["block", "company"]:
            found += self._current("block", "company", [company_key(lead.company)])
        if self.entries["block", "phrase"]:
            for field in (lead.product, lead.details or "", lead.company):
                found += self._current("block", "phrase", list(self.phrases.found_in(fold(field))))
        # Of two numbers, only one need have been verified, so both must be allowed.
        allowed = [self._current("allow", "phone", [number]) for number in numbers]
        if lead.phone_verified and all(allowed):
            found += [hit for hits in allowed for hit in hits]
        return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1)
def _lists(stamp: int, region: str) -> _Lists:
    return _Lists(region)


_BY_LISTS = {
    frozenset({"block"}): "fake",
    frozenset({"allow"}): "real",
    frozenset({"block", "allow"}): "review",
}
_REAL, _FAKE, _REVIEW = Decision("real"), Decision("fake"), Decision("review")


def decide(live: Live, rows: Rows, chances: Sequence[float | None]) -> list[Decision]:
    low, high = live.settings.real_threshold + TOLERANCE, live.settings.fake_threshold - TOLERANCE
    decisions = [
        _REVIEW if p is None else _REAL if p <= low else _FAKE if p >= high else _REVIEW for p in chances
    ]
    lists = _lists(live.state.lists_stamp, live.state.region)
    if not lists.is_empty:
        for index, row in enumerate(rows):
            if hits := lists.hits(Facts(*row)):
                decisions[index] = Decision(_BY_LISTS[frozenset(hit.list for hit in hits)], hits)
    return decisions


class Standing(NamedTuple):
    """The fields of an open lead that follow its current score."""

    verdict: str
    p_fake: float | None
    certainty: float
    queue_reason: str | None
    random_share: float | None


def standings(
    live: Live, ids: Sequence[int], verdicts: Sequence[str], chances: Sequence[Any]
) -> list[Standing]:
    share, provisional = live.settings.random_share, live.provisional
    found = []
    for drawn, verdict, p_fake in zip((draws(np.array(ids)) < share).tolist(), verdicts, chances):
        reason = None
        if verdict == "review":
            reason = QueueReason.DOUBTFUL.value
        elif provisional:
            reason = QueueReason.PROVISIONAL.value
        elif drawn:
            reason = QueueReason.RANDOM.value
        certainty = 0.0 if p_fake is None else abs(p_fake - 0.5)
        found.append(Standing(verdict, p_fake, certainty, reason, share if reason == "random" else None))
    return found
