"""The feed of decisions: every event once, in order."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.db.models import F, Max
from django.utils.translation import gettext as _

from classifier.models import Event, sequences, sql
from classifier.services import Refusal
from classifier.services.feed import reasons

_NUMBERED_AT_ONCE = 5000


class LostCursor(Refusal):
    def __init__(self, last_kept: int) -> None:
        super().__init__(
            _(
                "No decision has this cursor. If the site was restored from a backup, the decisions that"
                " you read after cursor %(cursor)s no longer stand. Go on from there."
            )
            % {"cursor": last_kept}
        )


@dataclass(frozen=True)
class Decision:
    """An event as the API and webhooks give it: ids and outcomes, and nothing that the buyer wrote."""

    cursor: int
    kind: Literal["label", "verdict"]
    lead_id: int
    external_id: str | None
    outcome: Literal["real", "fake", "review"] | None
    reasons: Sequence[reasons.Reason]
    old_label: Literal["real", "fake"] | None
    label: Literal["real", "fake"] | None
    deleted: bool
    source: str
    reason: str | None
    at: datetime


def as_decision(event: Any) -> Decision:
    action, outcome = event.action, event.outcome
    unsigned = "database" if event.kind == Event.Kind.LABEL else "delete" if event.deleted else "model"
    return Decision(
        cursor=event.cursor,
        kind=event.kind,
        lead_id=event.lead_id,
        external_id=event.external_id,
        outcome=outcome,
        reasons=reasons.of_label(outcome, action)
        if event.new
        else reasons.of_verdict(outcome, event.reasons),
        old_label=event.old,
        label=event.new,
        deleted=event.deleted,
        source=action.source if action else unsigned,
        reason=(action and action.reason) or None,
        at=event.created_at,
    )


def last_cursor(up_to: int = sql.MAX_ID) -> int:
    return int(Event.objects.filter(cursor__lte=up_to).aggregate(last=Max("cursor", default=0))["last"])


def number_some() -> bool:
    """Give cursors to the oldest events that have none. True if there may be more.

    Ids will not do: on PostgreSQL a lower one can commit later, behind a reader's back. Cursors are given
    under a lock, to committed events only, and are the ids unless that has happened.
    """
    waiting = Event.objects.filter(cursor=None)
    if not waiting.exists():
        return False
    with transaction.atomic():
        sql.run("UPDATE derived_stamp SET stamp = stamp WHERE name = 'schema'")
        ids = list(waiting.order_by("cursor", "id").values_list("id", flat=True)[:_NUMBERED_AT_ONCE])
        if ids:
            shift = max(last_cursor() + 1 - ids[0], 0)
            waiting.filter(pk__range=(ids[0], ids[-1])).update(cursor=F("id") + shift)
    return len(ids) == _NUMBERED_AT_ONCE


def number_all() -> None:
    while number_some():
        pass


def decisions_after(cursor: int, limit: int) -> list[Event]:
    number_some()
    if (last_kept := last_cursor(cursor)) != cursor:
        raise LostCursor(last_kept)
    return list(Event.objects.filter(cursor__gt=cursor).select_related("action").order_by("cursor")[:limit])


def skip_lost_cursors() -> None:
    """After a restore, number new events above any cursor that a reader may hold.

    A backup cannot know how far the feed went after it was made, so the clock stands in: no site makes
    a decision every microsecond, and the number stays exact in JavaScript.
    """
    number_all()  # those that were waiting take the cursors that they took on the site that was backed up
    sequences.raise_to({Event._meta.db_table: time.time_ns() // 1000})
