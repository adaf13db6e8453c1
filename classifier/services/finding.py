"""Searching and filtering leads."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.utils import timezone

from classifier.evidence import terms
from classifier.learning import search, store
from classifier.models import Lead, sql
from classifier.models.lead import LEAD_DATE

PAGE_SIZE = 50
NONE = "none"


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


@dataclass(frozen=True)
class Page:
    leads: list[Lead]
    next_before: int | None
    index_is_behind: bool


# A confident verdict that a person has since judged.
JUDGED = Q(verdict__in=["real", "fake"], label__isnull=False)
OVERTURNED = JUDGED & ~Q(label=F("verdict"))
RANDOM = Q(queue_reason="random", queue_reason__isnull=False)
_SHOWN = {
    "queue": Q(label=None, queue_reason__isnull=False),
    "random": RANDOM,
    "overturned_random": OVERTURNED & RANDOM,
    "overturned_other": OVERTURNED & ~RANDOM,
}


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _has_match(words: list[str]) -> bool:
    query = search.matching(words, newest=1)
    return bool(sql.rows(query.sql, *query.params))


def matching(
    leads: QuerySet[Lead], text: str, newest: int | None = None, before: int | None = None
) -> QuerySet[Lead]:
    """By id, by phone number, or by every word. If no lead has the whole words, by their beginnings."""
    text = text.strip()
    condition = Q(external_id=text)
    if (number := text.removeprefix("#")).isascii() and number.isdigit() and len(number) < 18:
        condition |= Q(pk=int(number))
    ids = Lead.objects.filter(condition).values_list("id", flat=True)
    if keys := terms.number_terms(text, store.poll().region):
        found = search.matching(keys, every=False, newest=newest, before=before)
    elif words := terms.query_terms(text):
        if not _has_match(words):
            words = [word + "*" if len(word) > 2 else word for word in words]
        found = search.matching(words, newest=newest, before=before)
    else:
        return leads.filter(pk__in=list(ids))
    return leads.filter(pk__in=search.including(found, list(ids)))


def _filtered(filters: Filters) -> QuerySet[Lead]:
    leads = Lead.objects.alias(date=LEAD_DATE)
    for name in ("verdict", "label"):
        if value := getattr(filters, name):
            if (
                filters.since or filters.until
            ):  # as an expression, or its index would be preferred to the date's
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
    if not filters.q:
        return _filtered(filters)
    while search.index_some():
        pass
    return matching(_filtered(filters), filters.q)


def _newest_first(filters: Filters, before: int | None) -> QuerySet[Lead]:
    """Within dates, by date: its index then gives the order, however many leads they span."""
    leads = _filtered(filters)
    if filters.q or not (filters.since or filters.until):
        return (leads.filter(pk__lt=before) if before else leads).order_by("-id")
    if last := Lead.objects.filter(pk=before).values_list(LEAD_DATE, flat=True).first():
        leads = leads.filter(Q(date__lt=last) | Q(pk__lt=before), date__lte=last)
    return leads.order_by("-date", "-id")


def page(filters: Filters, before: int | None) -> Page:
    """It is found by position, not by offset, so the last page costs what the first does."""
    leads = _newest_first(filters, before)
    is_behind = bool(filters.q) and not search.catch_up()
    if not filters.q:
        found = list(leads[: PAGE_SIZE + 1])
    else:
        # A common word matches most leads, and the newest few usually fill the page.
        for newest in (2 * PAGE_SIZE, 100 * PAGE_SIZE, None):
            if len(found := list(matching(leads, filters.q, newest, before)[: PAGE_SIZE + 1])) > PAGE_SIZE:
                break
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None, is_behind)
