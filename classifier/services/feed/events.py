"""The feed of decisions."""

import time

from django.utils.translation import gettext as _

from classifier.learning import learner
from classifier.models import LabelEvent, sequences
from classifier.services import Refusal


class LostCursor(Refusal):
    def __init__(self, last_kept: int) -> None:
        super().__init__(
            _(
                "No decision has this cursor. If the site was restored from a backup, the decisions that"
                " you read after cursor %(cursor)s no longer stand. Go on from there."
            )
            % {"cursor": last_kept}
        )


def decisions_after(cursor: int, limit: int) -> list[LabelEvent]:
    """Events are numbered under the learner's lock, so none can appear behind a cursor."""
    learner.drain(learner.BACKLOG_BOUND)
    read = LabelEvent.objects.filter(pk__lte=cursor).order_by("-id").values_list("id", flat=True)
    if (last_kept := read.first() or 0) != cursor:
        raise LostCursor(last_kept)
    return list(LabelEvent.objects.filter(pk__gt=cursor).select_related("action").order_by("id")[:limit])


def skip_lost_cursors() -> None:
    """After a restore, number new events above any cursor that a reader may hold.

    A backup cannot know how far the feed went after it was made, so the clock stands in: no site makes
    a decision every microsecond, and the number stays exact in JavaScript.
    """
    sequences.raise_to({LabelEvent._meta.db_table: time.time_ns() // 1000})
