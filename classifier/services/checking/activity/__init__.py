"""Activity: counting the earlier leads that share something with one that arrives. See docs/activity.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from classifier.bayes import Array
from classifier.evidence.activity import MONTH, packed
from classifier.evidence.batch import Batched, Rows
from classifier.evidence.kinds import Kinds
from classifier.evidence.sightings import Sightings
from classifier.learning import store
from classifier.services.checking.activity import table
from classifier.services.checking.activity.counting import Past, Seen, counted

# A stored lead came first even if it is dated a little later: clocks differ, and requests overtake.
_LEEWAY = 60
# A request sights at most this many waiting leads itself; a longer backlog is the worker's.
_ON_DEMAND = 200


@dataclass(frozen=True)
class Arrivals:
    """Leads that are not stored yet."""

    sightings: Sightings
    times: Array

    @classmethod
    def of(cls, rows: Rows, kinds: Kinds, moments: Sequence[datetime] = ()) -> "Arrivals":
        """At those moments, or else now."""
        times = table.seconds(moments) if moments else table.seconds([timezone.now()]).repeat(len(rows))
        return cls(table.sightings_of(rows, kinds), times)

    def activity(self) -> list[str]:
        """Each lead's, as the table stands now. They do not count one another."""
        found = self.sightings
        rows = table.before(found.keys, self.times[found.leads], _LEEWAY)
        return packed(counted(found, self.times, Past(Seen(*rows.T)) if len(rows) else None, _LEEWAY))


def catch_up(wholly: bool = False, since: datetime | None = None) -> None:
    """Sight the leads that were edited, restored or imported, if they can count for one that comes now."""
    since = (since or timezone.now()) - timedelta(seconds=MONTH)
    if not wholly:
        table.sight_some(since, _ON_DEMAND)
    while wholly and table.sight_some(since):
        pass


def as_if_arriving(rows: Rows) -> Batched:
    """The rows with the activity that each would have if it alone arrived now. Nothing is added."""
    catch_up(wholly=True)
    kinds = store.poll().kinds
    batched = Batched(rows, kinds.region)
    batched.set_activity(Arrivals.of(batched, kinds).activity())
    return batched


def keep_up() -> bool:
    """The worker's share, with the old leads that only an import asks about. True if more is due."""
    table.follow_the_settings()
    return table.sight_some()
