"""What a campaign's waiting leads share, how many they are, and when they came."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q
from django.db.models.functions import Coalesce

from classifier.evidence.contacts import contacts_in, contacts_in_phone_field
from classifier.learning import store
from classifier.models import Campaign, Lead, Member, Signature
from classifier.models.site_fields import site_fields
from classifier.services.campaigns import membership, wording

_SENTENCE = re.compile(r"\S.*?(?:[.!?;](?=\s)|[。！？；]|$)", re.MULTILINE)
_LEADS_READ = 30
_MOST_SENTENCES = 4
_MOST_ON_THE_OVERVIEW = 20
MOST_LISTED = 200


@dataclass(frozen=True)
class Summary:
    campaign: Campaign
    size: int
    passed: int  # of these, how many were let through before it was noticed
    first: datetime
    last: datetime
    newest_member: int
    shared: list[str]
    listed: list[Member]  # the earliest, which are the likeliest to be honest


def _shared_contact(leads: list[Lead]) -> list[str]:
    region, linking = store.poll().region, [field.key for field in site_fields() if field.links]
    uses = Counter[str]()
    for lead in leads:
        found = contacts_in_phone_field(lead.phone, region)
        found += contacts_in(f"{lead.product}\n{lead.details or ''}\n{lead.company}", region)
        keys = [contact.key for contact in found if contact.kind != "domain"]
        uses.update(list(dict.fromkeys([*keys, *filter(None, map(lead.fields.get, linking))])))
    return [contact for contact, _count in uses.most_common(1)]


def _shared_sentences(leads: list[Lead], keys: frozenset[int]) -> list[str]:
    """The commonest of those that are mostly the campaign's wording, each in one of its variants."""
    uses = Counter(sentence for lead in leads for sentence in _SENTENCE.findall(lead.details or lead.product))
    sentences = [sentence for sentence, _count in uses.most_common()]
    chosen, said = [], set[int]()
    for sentence, words in zip(sentences, wording.read(sentences)):
        if 2 * words.covered(keys) > words.length > 2 * words.covered(said):
            chosen.append(sentence)
            said |= words.keys
    return (chosen or sentences)[:_MOST_SENTENCES]


def summary(campaign: Campaign, most_listed: int = MOST_LISTED) -> Summary | None:
    """None if no member waits any longer."""
    members, date = membership.waiting(campaign.pk), Coalesce("lead__posted_at", "lead__created_at")
    figures = members.aggregate(
        size=Count("id"),
        passed=Count("id", filter=Q(had_passed=True)),
        first=Min(date),
        last=Max(date),
        newest_member=Max("id"),
    )
    if not figures["size"]:
        return None
    seen = members.filter(pk__lte=figures["newest_member"])
    listed = list(seen.select_related("lead").order_by("id")[:most_listed])
    leads = [member.lead for member in listed[:_LEADS_READ]]
    if campaign.kind == Campaign.Kind.CONTACT:
        shared = _shared_contact(leads)
    else:
        keys = Signature.objects.filter(campaign=campaign).values_list("keys", flat=True).first()
        shared = _shared_sentences(leads, frozenset(keys or ()))
    return Summary(campaign, shared=shared, listed=listed, **figures)


def open_ones() -> list[Summary]:
    """The newest first."""
    campaigns = Campaign.objects.filter(is_open=True).order_by("-id")[:_MOST_ON_THE_OVERVIEW]
    return [found for campaign in campaigns if (found := summary(campaign, _LEADS_READ))]
