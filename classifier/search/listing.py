"""Searching and filtering leads."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.utils import timezone

from classifier.learning import store
from classifier.models import Lead, sql
from classifier.models.lead import LEAD_DATE
from classifier.models.site_fields import site_fields
from classifier.search import index, index_keys, searching
from classifier.search.queries import Query, every

PAGE_SIZE = 50
NONE = "none"
_FEW_MATCHES, _MANY_MATCHES = 100, 5000


@dataclass(frozen=True)
class Filters:
    q: str = ""
    verdict: str = ""
    label: str = ""
    show: str = ""
    reason: str = ""
    since: date | None = None
    until: date | None = None
    imported_by: int | None = None
    user_id: int | None = None  # whose leads "mine" means
    sees_phones: bool = False  # or else only whole contacts are found in other people's leads
    fields: tuple[tuple[str, str], ...] = ()  # a site field's key, and the value that it must have

    @property
    def use_index(self) -> bool:
        return bool(self.q or self.fields)


@dataclass(frozen=True)
class Page:
    leads: list[Lead]
    next_before: int | None
    index_is_behind: bool


# A confident verdict that a person has since judged.
JUDGED = Q(verdict__in=["real", "fake"], label__isnull=False)
OVERTURNED = JUDGED & ~Q(label=F("verdict"))
# Without those that were labelled for their answer, as a campaign's are, and only happened to be drawn.
RANDOM = Q(queue_reason="random", queue_reason__isnull=False) & ~Q(label_origin="picked")
_SHOWN = {
    "queue": Q(label=None, queue_reason__isnull=False),
    "random": RANDOM,
    "overturned_random": OVERTURNED & RANDOM,
    "overturned_other": OVERTURNED & ~RANDOM,
}


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _query(filters: Filters) -> Query | None:
    by_key = {field.key: field for field in site_fields()} if filters.fields else {}
    parts: list[Query | None] = [
        index_keys.field_key(by_key[key], value) if key in by_key else None for key, value in filters.fields
    ]
    if filters.q:
        parts.append(
            searching.query_for(filters.q, store.poll().region, filters.sees_phones, filters.user_id)
        )
    return every(*parts)


def _named(filters: Filters) -> list[int]:
    named = searching.named_by(filters.q) if filters.q else []
    if named and filters.fields:
        query = _query(replace(filters, q=""))
        return [pk for pk in named if query and index.ids(query, 1, pk + 1) == [pk]]
    return named


def _newest_matches(
    leads: QuerySet[Lead],
    query: Query | None,
    named: list[int],
    enough: int | None,
    before: int | None = None,
) -> QuerySet[Lead]:
    """Given `enough`, matches older than that many may be left out: a common word matches most leads."""
    if not query:
        return leads.filter(pk__in=named)
    if len(few := index.ids(query, _FEW_MATCHES, before)) < _FEW_MATCHES:
        return leads.filter(pk__in=few + named)

    def among(newest: int | None) -> QuerySet[Lead]:
        return leads.filter(pk__in=index.including(index.matching(query, newest, before), named))

    if enough:
        needed = enough + len(named)  # which may be of any age
        for newest in sorted({needed, max(needed, _MANY_MATCHES)}):
            if (newer := among(newest)).order_by().values("id")[needed - 1 :].exists():
                return newer
    return among(None)


def _latest_matches(leads: QuerySet[Lead], query: Query | None, enough: int) -> QuerySet[Lead]:
    """Of leads in the order of their dates, which the index does not know. The first few are tried first."""
    first = list(leads.values_list("id", flat=True)[:_MANY_MATCHES])
    if not (query and first):
        return leads.none()
    matches = index.matching(query, None, max(first) + 1, min(first))
    found = set(first).intersection(lead_id for (lead_id,) in sql.rows(matches.sql, *matches.params))
    if len(found) >= enough or len(first) < _MANY_MATCHES:
        return leads.filter(pk__in=[lead_id for lead_id in first if lead_id in found][:enough])
    return _newest_matches(leads, query, [], None)


def matching(leads: QuerySet[Lead], text: str, enough: int | None = None) -> QuerySet[Lead]:
    """For those who see everything. A lead that the text names comes first, and then the newest."""
    filters = Filters(q=text, sees_phones=True)
    found = _newest_matches(leads, _query(filters), named := _named(filters), enough)
    places = [When(pk=lead_id, then=place) for place, lead_id in enumerate(named)]
    return found.order_by(Case(*places, default=len(named)), "-id") if named else found


def _filtered(filters: Filters) -> QuerySet[Lead]:
    leads = Lead.objects.alias(date=LEAD_DATE)
    for name in ("verdict", "label"):
        if value := getattr(filters, name):
            if filters.since or filters.until:
                # As an expression, or its index would be preferred to the date's.
                leads = leads.filter(Exact(Coalesce(name, Value(NONE)), value))
            else:
                leads = leads.filter(**{name: None if value == NONE else value})
    if filters.show:
        leads = leads.filter(_SHOWN.get(filters.show, Q(submitted_by=filters.user_id)))
    if filters.reason:
        leads = leads.filter(label="fake", label_action__reason=filters.reason)
    if filters.since:
        leads = leads.filter(date__gte=start_of(filters.since))
    if filters.until:
        leads = leads.filter(date__lt=start_of(filters.until + timedelta(days=1)))
    if filters.imported_by:
        leads = leads.filter(imported_by=filters.imported_by)
    return leads


def all_matches(filters: Filters) -> QuerySet[Lead]:
    if not filters.use_index:
        return _filtered(filters)
    while index.index_some():
        pass
    return _newest_matches(_filtered(filters), _query(filters), _named(filters), None)


def _newest_first(filters: Filters, before: int | None) -> QuerySet[Lead]:
    """Within dates, by date: its index then gives the order, however many leads they span."""
    leads: Any = _filtered(filters)
    if not (filters.since or filters.until):
        return (leads.filter(pk__lt=before) if before else leads).order_by("-id")
    if before and (last := Lead.objects.filter(pk=before).values_list(LEAD_DATE, flat=True).first()):
        leads = leads.filter(Q(date__lt=last) | Q(pk__lt=before), date__lte=last)
    return leads.order_by("-date", "-id")


def page(filters: Filters, before: int | None) -> Page:
    """It is found by position, not by offset, so the last page costs what the first does."""
    leads = _newest_first(filters, before)
    is_behind = filters.use_index and not index.catch_up()
    found: list[Lead] = []
    if filters.use_index:
        query, named = _query(filters), _named(filters)
        if named and not before:
            found = sorted(leads.filter(pk__in=named), key=lambda lead: named.index(lead.pk))
        leads = leads.exclude(pk__in=named)
        if filters.since or filters.until:
            leads = _latest_matches(leads, query, PAGE_SIZE + 1)
        else:
            leads = _newest_matches(leads, query, [], PAGE_SIZE + 1 + len(named), before)
    found += leads[: PAGE_SIZE + 1]
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None, is_behind)
