"""The review queue: who holds which leads."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.models import Dispute, Lead, Member, QueueReason, sql
from classifier.services import Refusal

CLAIM_LASTS = timedelta(minutes=10)
ORDERS = {"oldest": ("id",), "uncertain": ("certainty", "id")}
COUNT_SHOWN = 1000
# A doubt must not release a lead that is held because it was edited.
DOUBTED = Case(
    When(queue_reason=QueueReason.EDITED, then=F("queue_reason")), default=Value(QueueReason.DISPUTED.value)
)


def free_for(user: Any) -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()) | Q(claimed_by=user)


def _in_open_campaign() -> Exists:
    return Exists(Member.objects.filter(lead=OuterRef("pk"), campaign__is_open=True, is_unticked=False))


def lock_free(user: Any, ids: Collection[int]) -> list[int]:
    """Within a transaction: lock those of the leads that have no label and are with no colleague."""
    free = Lead.objects.filter(free_for(user), label=None).order_by("id").select_for_update()
    return [
        lead_id
        for chunk in sql.chunks(sorted(ids))
        for lead_id in free.filter(pk__in=chunk).values_list("id", flat=True)
    ]


def claim(user: Any, ids: Sequence[int]) -> list[int]:
    """Those of the leads that this reviewer now holds. Of two reviewers, only one gets each."""
    if not ids:
        return []
    with transaction.atomic():
        won = lock_free(user, ids)
        Lead.objects.filter(pk__in=won).update(claimed_by=user, claimed_until=timezone.now() + CLAIM_LASTS)
    return [lead_id for lead_id in ids if lead_id in won]


def held_by(user: Any, order: str) -> list[int]:
    """The last claimed first."""
    held = Lead.objects.filter(claimed_by=user).order_by("-claimed_until", *ORDERS[order])
    return list(held.values_list("id", flat=True))


def release(user: Any, keep: Collection[int] = ()) -> None:
    held = Lead.objects.filter(claimed_by=user).exclude(pk__in=keep)
    with transaction.atomic():
        # In the order of ids, as every writer of several leads locks them.
        ids = list(held.order_by("id").select_for_update().values_list("id", flat=True))
        Lead.objects.filter(pk__in=ids).update(claimed_by=None, claimed_until=None)


def deal(
    user: Any, order: str, most: int, kept: Sequence[int] = (), skipped: Collection[int] = ()
) -> list[int]:
    """The reviewer's hand: what is still theirs of `kept`, then the first free leads, up to `most` in all.

    Beyond its first lead, a hand grows to no more than half of what is left, so that a short queue is shared.
    An open campaign's leads are dealt with it and not alone, but the first of `kept` may be on screen.
    """
    gathered = set(Lead.objects.filter(_in_open_campaign(), pk__in=kept[1:]).values_list("id", flat=True))
    hand = claim(user, [lead_id for lead_id in kept if lead_id not in gathered])
    waiting = Lead.objects.in_queue().filter(~_in_open_campaign())
    waiting = waiting.exclude(pk__in=skipped).order_by(*ORDERS[order])
    while len(hand) < most:
        others = waiting.filter(free_for(user)).exclude(pk__in=hand)
        free = list(others.values_list("id", flat=True)[: 2 * most])
        share = min(most, 1 + (len(hand) + len(free)) // 2)
        if not (wanted := free[: max(share - len(hand), 0)]):
            break
        hand = claim(user, [*hand, *wanted])
    release(user, keep=hand)
    return hand


def size() -> int:
    """Counted no further than one past COUNT_SHOWN."""
    return Lead.objects.in_queue().values("id")[: COUNT_SHOWN + 1].count()


def dispute(lead: Lead, user: Any, note: str) -> None:
    with transaction.atomic():
        still_open = Lead.objects.filter(pk=lead.pk, label=None)
        if not still_open.update(queue_reason=DOUBTED, random_share=None):
            raise Refusal(_("This lead already has a label. Ask an admin to change it."))
        Dispute.objects.get_or_create(lead=lead, user=user, verdict=lead.verdict, note=note)
