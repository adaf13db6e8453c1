"""Who belongs to a campaign, and whether any of them still waits."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classifier.models import Campaign, Check, Lead, Member, Verdict
from classifier.services.checking import rescoring


def waiting(campaign_id: int) -> QuerySet[Member]:
    """The members that a decision on the campaign is about."""
    return Member.objects.filter(campaign=campaign_id, is_unticked=False, lead__label=None)


def settle(campaign_ids: Collection[int]) -> None:
    """Open those that have a member waiting, and close the others."""
    is_alarm = Exists(
        Member.objects.filter(
            campaign=OuterRef("pk"), campaign__signature__is_fine=False, is_unticked=False, lead__label=None
        )
    )
    campaigns = Campaign.objects.filter(pk__in=campaign_ids)
    campaigns.filter(is_alarm, is_open=False).update(is_open=True)
    campaigns.filter(~is_alarm, is_open=True).update(is_open=False, claimed_by=None, claimed_until=None)


def allowed(lead_ids: Collection[int]) -> set[int]:
    """Those that an allow rule let through. The site vouches for them, whoever copies their words."""
    checks = Check.objects.filter(lead__in=lead_ids, lead__verdict=Verdict.REAL)
    return {
        lead_id
        for lead_id, hits in checks.values_list("lead_id", "result__hits")
        if any(hit.get("code") == "allow_rule" for hit in hits)
    }


def add(campaign_id: int, lead_ids: Collection[int]) -> None:
    """A lead leaves any other campaign, since it can be decided only once."""
    others = Member.objects.filter(lead__in=lead_ids).exclude(campaign=campaign_id)
    left = set(others.values_list("campaign_id", flat=True))
    passed = set(others.filter(had_passed=True).values_list("lead_id", flat=True))
    others.delete()
    verdicts = Lead.objects.filter(pk__in=lead_ids).order_by("id").values_list("id", "verdict")
    members = [
        Member(campaign_id=campaign_id, lead_id=lead, had_passed=verdict == Verdict.REAL or lead in passed)
        for lead, verdict in verdicts
    ]
    Member.objects.bulk_create(members, ignore_conflicts=True)
    Campaign.objects.filter(pk=campaign_id).update(grown_at=timezone.now())
    settle({campaign_id, *left})


def rescore(campaign_id: int) -> None:
    """At once, where the worker's round of all open leads might take minutes."""
    rescoring.rescore(Lead.objects.filter(membership__campaign=campaign_id))
