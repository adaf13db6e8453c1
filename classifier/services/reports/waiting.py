"""How long leads have been waiting in the queue."""

from datetime import datetime

from django.db.models import QuerySet

from classifier.models import Lead

FIRST_READ = 1000


def arrivals(queued: QuerySet[Lead]) -> list[datetime]:
    """When the first of these leads were received. Ids follow arrival, and have an index."""
    return list(queued.order_by("id").values_list("created_at", flat=True)[:FIRST_READ])


def since(queued: QuerySet[Lead]) -> datetime | None:
    return min(arrivals(queued), default=None)
