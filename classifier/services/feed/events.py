"""The feed of decisions."""

from classifier.learning import learner
from classifier.models import LabelEvent


def decisions_after(cursor: int, limit: int) -> list[LabelEvent]:
    """Events are numbered under the learner's lock, so none can appear behind a cursor."""
    learner.drain(learner.BACKLOG_BOUND)
    return list(LabelEvent.objects.filter(pk__gt=cursor).select_related("action").order_by("id")[:limit])
