"""A flood or a campaign at the desk: who holds it, deciding it in one step, and taking that back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.learning.learner import BACKLOG_BOUND
from classifier.models import Campaign, Label, LabelAction, Lead, Member, QueueReason, Rule, Signature
from classifier.services import Refusal
from classifier.services.campaigns import membership
from classifier.services.checking import rescoring
from classifier.services.review import labels, queue

FINE = "fine"
_MOST_HELD = 3
_SCORED_FOR_CODES = 1000
_OWN_ALARM = {Campaign.Kind.CONTACT: ["flood"], Campaign.Kind.COPIES: ["copied_text"]}


@dataclass(frozen=True)
class Ruling:
    """A label, or FINE, for a campaign's members up to the newest that the reviewer saw."""

    campaign_id: int
    label: str
    newest_member: int
    unticked: tuple[int, ...] = ()  # leads
    reason: str = ""
    note: str = ""


@dataclass(frozen=True)
class Ruled:
    count: int
    receipt: labels.Receipt | None  # None if no label was given
    still_held: int = 0  # of those found fine, by something else


def deal(user: Any, kept: Sequence[int], skipped: Collection[int]) -> list[int]:
    """The open campaigns that this reviewer now holds: what is still theirs of `kept`, then the oldest."""
    is_open = Campaign.objects.filter(is_open=True)
    free = is_open.filter(queue.free_for(user))
    ids = list(free.exclude(pk__in=skipped).order_by("id").values_list("id", flat=True)[:_MOST_HELD])
    wanted = list(dict.fromkeys([*kept, *ids]))[: max(_MOST_HELD, len(kept))]
    if not (wanted or skipped):
        return []
    membership.settle(wanted)
    release(user, keep=wanted)
    until = timezone.now() + queue.CLAIM_LASTS
    return [one for one in wanted if free.filter(pk=one).update(claimed_by=user, claimed_until=until)]


def release(user: Any, keep: Collection[int] = ()) -> None:
    Campaign.objects.filter(claimed_by=user).exclude(pk__in=keep).update(claimed_by=None, claimed_until=None)


def _alarms(campaign: Campaign) -> list[str]:
    """The starter rules that hold its members. A site's own rules are not a reviewer's to set aside."""
    leads = list(Lead.objects.filter(membership__in=membership.waiting(campaign.pk))[:_SCORED_FOR_CODES])
    *_scores, decisions = rescoring.score_rows([lead.facts for lead in leads], BACKLOG_BOUND)
    codes = {hit.code for decision in decisions for hit in decision.hits if hit.code in Rule.Starter.values}
    return sorted(codes.union(_OWN_ALARM.get(Campaign.Kind(campaign.kind), ())))


def _take(ruling: Ruling, user: Any) -> list[int]:
    """Within a transaction: hold the campaign, and leave out the unticked. Returns the other leads."""
    mine = Campaign.objects.filter(queue.free_for(user), pk=ruling.campaign_id, is_open=True)
    if not mine.update(claimed_by=user):
        raise Refusal(
            _("Conflict: these leads were decided or taken by another reviewer. Nothing was saved.")
        )
    members = membership.waiting(ruling.campaign_id).filter(pk__lte=ruling.newest_member)
    members.filter(lead__in=ruling.unticked).update(is_unticked=True)
    if not (ids := list(members.values_list("lead_id", flat=True))):
        raise Refusal(_("No lead is ticked. Nothing was saved."))
    return ids


def rule(ruling: Ruling, user: Any) -> Ruled:
    """Leads labelled real are fine too, so that stops the alarm as well."""
    campaign, is_fine = Campaign.objects.filter(pk=ruling.campaign_id).first(), ruling.label != Label.FAKE
    excused = _alarms(campaign) if campaign and is_fine else []
    action = LabelAction(user=user, source=LabelAction.Source.GROUP, reason=ruling.reason, note=ruling.note)
    before, changed = labels.counts_before(), 0
    with transaction.atomic():
        ids = _take(ruling, user)
        if ruling.label != FINE:
            changed = labels.label_free(ids, ruling.label, action)
        if is_fine:
            Signature.objects.filter(campaign=ruling.campaign_id).update(is_fine=True, excused=excused)
            # The alarm no longer holds them, and the reviewer had doubts.
            doubted = Lead.objects.filter(pk__in=ruling.unticked, membership__campaign=campaign, label=None)
            doubted.update(queue_reason=queue.DOUBTED, random_share=None)
        membership.settle([ruling.campaign_id])
    if is_fine:
        membership.rescore(ruling.campaign_id)
    if ruling.label == FINE:
        held = membership.waiting(ruling.campaign_id).exclude(lead__verdict=Label.REAL)
        return Ruled(len(ids), None, held.filter(pk__lte=ruling.newest_member).count())
    return Ruled(changed, labels.Receipt(action, changed, before, labels.counts_now(), len(ids) - changed))


def take_back(ruling: Ruling, user: Any) -> None:
    """All of a ruling but its labels. The campaign goes straight back to the user."""
    with transaction.atomic():
        unticked = Member.objects.filter(campaign=ruling.campaign_id, lead__in=ruling.unticked)
        if ruling.label != Label.FAKE:
            Signature.objects.filter(campaign=ruling.campaign_id).update(is_fine=False, excused=[])
            doubted = Lead.objects.filter(membership__in=unticked, label=None, disputes=None)
            doubted.filter(queue_reason=QueueReason.DISPUTED).update(queue_reason=None)
        unticked.update(is_unticked=False)
        membership.settle([ruling.campaign_id])
        deal(user, [ruling.campaign_id], ())
    membership.rescore(ruling.campaign_id)
