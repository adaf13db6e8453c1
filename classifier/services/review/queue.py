"""The review queue: who has which lead."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.models import Dispute, Lead, QueueReason
from classifier.services import Refusal

CLAIM_LASTS = timedelta(minutes=10)
ORDERS = {"oldest": ("id",), "uncertain": ("certainty", "id")}
COUNT_SHOWN = 1000


def release(user: Any) -> None:
    Lead.objects.filter(claimed_by=user).update(claimed_by=None, claimed_until=None)


def claim(user: Any, lead_id: int) -> bool:
    """A conditional UPDATE, so that of two reviewers only one succeeds."""
    now = timezone.now()
    free = Q(claimed_until=None) | Q(claimed_until__lt=now) | Q(claimed_by=user)
    wanted = Lead.objects.in_queue().filter(free, pk=lead_id)
    return bool(wanted.update(claimed_by=user, claimed_until=now + CLAIM_LASTS))


def next_lead(user: Any, order: str, skipped: Collection[int] = ()) -> Lead | None:
    """The lead this reviewer already holds, or else the first that nobody does."""
    waiting = (
        Lead.objects.in_queue().exclude(pk__in=skipped).order_by(*ORDERS[order]).values_list("id", flat=True)
    )
    candidates = list(Lead.objects.filter(claimed_by=user).values_list("id", flat=True))
    while True:
        for lead_id in candidates:
            if claim(user, lead_id) and (lead := Lead.objects.filter(pk=lead_id).first()):
                return lead
        candidates = list(waiting.filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))[:5])
        if not candidates:
            return None


def size() -> int:
    """Counted no further than one past COUNT_SHOWN."""
    return Lead.objects.in_queue().values("id")[: COUNT_SHOWN + 1].count()


def dispute(lead: Lead, user: Any, note: str) -> None:
    with transaction.atomic():
        still_open = Lead.objects.filter(pk=lead.pk, label=None)
        if not still_open.update(queue_reason=QueueReason.DISPUTED, random_share=None):
            raise Refusal(_("This lead already has a label. Ask an admin to change it."))
        Dispute.objects.get_or_create(lead=lead, user=user, verdict=lead.verdict, note=note)
