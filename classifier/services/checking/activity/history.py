"""The activity of an import's rows, worked out from their dates before any of them is stored."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time
from functools import cache

import numpy as np
from django.utils import timezone

from classifier.bayes import Array
from classifier.evidence.activity import FIGURES, UNKNOWN_COUNT, WINDOWS, packed
from classifier.evidence.sightings import Sightings
from classifier.files.reading import Chunk
from classifier.learning import store
from classifier.models import sql
from classifier.services.checking import activity
from classifier.services.checking.activity import table
from classifier.services.checking.activity.counting import Past, Seen, counted

# Of rows with one date, none is known to have come first: it may be the day, or the moment of an export.
_STRICTLY_EARLIER = -1
_HOUR = list(WINDOWS).index("hour")
_KEYS_AT_ONCE = 100_000


class _Part:
    """The dated rows of one chunk."""

    def __init__(self, chunk: Chunk, now: datetime) -> None:
        moments = [min(moment, now) for moment in chunk.columns["posted_at"]]
        is_a_day = cache(lambda moment: timezone.localtime(moment).time() == time())
        self.numbers, self.times = np.array(chunk.numbers), table.seconds(moments)
        self.has_no_hour = np.array(list(map(is_a_day, moments)))
        self.sightings: Sightings = table.sightings_of(chunk.facts(), store.poll().kinds)

    def counts(self, past: Past | None) -> Array:
        counts = counted(self.sightings, self.times, past, _STRICTLY_EARLIER)
        counts[self.has_no_hour, :, _HOUR] = UNKNOWN_COUNT
        return counts.reshape(-1, len(FIGURES))


def _past(parts: Sequence[_Part]) -> Past | None:
    """The rows themselves, in whatever order they stand, and the stored leads that share their keys."""
    own = [Seen.of(part.sightings, -part.numbers, part.times) for part in parts]
    seen = Seen(*map(np.concatenate, zip(*own)))
    if not len(seen.key):
        return None
    activity.catch_up(wholly=True, since=datetime.fromtimestamp(int(seen.at.min()), UTC))
    shares = len(seen.key) // _KEYS_AT_ONCE + 1 if sql.has_more_than("derived_sighting", 0) else 0
    asked = (seen.key % shares == share for share in range(shares))
    stored = [table.before(seen.key[some], seen.at[some], _STRICTLY_EARLIER) for some in asked]
    return Past(Seen(*map(np.concatenate, zip(seen, *(Seen(*rows.T) for rows in stored)))))


class History:
    def __init__(self, chunks: Iterable[Chunk]) -> None:
        """`chunks` hold the rows that will become new leads, in the file's order."""
        now = timezone.now()
        dated = (c.only([i for i, moment in enumerate(c.columns["posted_at"]) if moment]) for c in chunks)
        parts = [_Part(chunk, now) for chunk in dated if chunk.numbers]
        past = _past(parts) if parts else None
        self._numbers = np.concatenate([[0], *(part.numbers for part in parts)])
        unknown = np.full((1, len(FIGURES)), UNKNOWN_COUNT, np.uint8)
        self._counts = np.concatenate([unknown, *(part.counts(past) for part in parts)])

    def activity(self, numbers: Sequence[int]) -> list[str]:
        """By row number. An undated row has none."""
        places = self._numbers.searchsorted(numbers, "right") - 1
        is_dated = (self._numbers[places] == numbers).tolist()
        return [text * dated for text, dated in zip(packed(self._counts[places]), is_dated)]
