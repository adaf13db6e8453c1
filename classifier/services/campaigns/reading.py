"""Reading the leads that campaigns are looked for in. However large the site, so many and no more."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from classifier.evidence.batch import Facts, batches
from classifier.evidence.contacts import company_key
from classifier.evidence.placeholders import is_placeholder
from classifier.learning import store
from classifier.models import Check, Label, LabelAction, Lead
from classifier.models.lead import LEAD_DATE
from classifier.services.campaigns import wording
from classifier.services.campaigns.bursts import Post
from classifier.services.campaigns.matching import Traits, traits_of

WINDOW = 1500
_RECENT = timedelta(days=3)
_PAST = 1000
_AT_THE_DESK = (LabelAction.Source.REVIEW, LabelAction.Source.GROUP)
_facts_of = attrgetter(*Facts._fields)


@dataclass(frozen=True)
class Arrival:
    post: Post
    traits: Traits
    campaign_id: int | None

    @property
    def lead_id(self) -> int:
        return self.post.lead_id


def _sender(lead: Any, phone: str) -> str:
    return phone or (str(lead.id) if is_placeholder(lead.company) else company_key(lead.company))


def arrivals(leads: QuerySet[Lead]) -> list[Arrival]:
    names = ("id", "date", "membership__campaign_id", *Facts._fields)
    rows = list(leads.annotate(date=LEAD_DATE).order_by("id").values_list(*names, named=True))
    state = store.poll()
    read = [
        (traits, phone)
        for batch in batches(list(map(_facts_of, rows)), state.region)
        for traits, (phone, _is_valid) in zip(traits_of(batch, state.kinds), batch.phones)
    ]
    return [
        Arrival(
            Post(lead.id, _sender(lead, phone), lead.date, lead.product, traits.wording),
            traits,
            lead.membership__campaign_id,
        )
        for lead, (traits, phone) in zip(rows, read)
    ]


def window(last_check: int) -> list[Arrival]:
    """The leads that arrived one by one just before that check, unless their labels make them history."""
    checks = Check.objects.filter(pk__range=(last_check - WINDOW + 1, last_check))
    ids = list(checks.filter(created_at__gt=timezone.now() - _RECENT).values_list("lead_id", flat=True))
    is_in_doubt = Q(label=None) | Q(label=Label.FAKE, label_action__source__in=_AT_THE_DESK)
    return arrivals(Lead.objects.filter(is_in_doubt, pk__in=ids, imported_by=None, is_example=False))


def past(recent: Iterable[Arrival]) -> list[wording.Wording]:
    """The site's other leads: the latest, and as many again from over all of its life."""
    taken = {arrival.lead_id for arrival in recent}
    last = max(taken, default=0)
    latest = Lead.objects.filter(pk__lt=last).order_by("-id").values_list("id", flat=True)[: _PAST + WINDOW]
    ids = [lead_id for lead_id in latest if lead_id not in taken][:_PAST]
    highest = Lead.objects.aggregate(highest=Max("id", default=0))["highest"]
    ids += [lead_id for lead_id in range(1, highest + 1, highest // _PAST + 1) if lead_id not in taken]
    leads = Lead.objects.filter(Q(pk__lt=last) | Q(imported_by__isnull=False), pk__in=ids, is_example=False)
    return wording.read([details or product for product, details in leads.values_list("product", "details")])
