"""Searching and filtering leads."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.utils import timezone

from classifier.learning import store
from classifier.models import Lead, sql
from classifier.models.lead import LEAD_DATE
from classifier.search import index, index_keys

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


class _Search:
    """By id, by phone number, or by every word. If no lead has the whole words, by their beginnings."""

    def __init__(self, text: str, before: int | None) -> None:
        condition, self._before = Q(external_id=(text := text.strip())), before
        if (number := text.removeprefix("#")).isascii() and number.isdigit() and len(number) < 18:
            condition |= Q(pk=int(number))
        self._ids = list(Lead.objects.filter(condition).values_list("id", flat=True))
        numbers = index_keys.number_terms(text, store.poll().region)
        self._terms, self._every = numbers or index_keys.query_terms(text), not numbers
        if not numbers and not self._finds(1, None):
            self._terms = [word + "*" if len(word) > 2 else word for word in self._terms]

    def _finds(self, count: int, before: int | None) -> bool:
        if not self._terms:
            return False
        query = index.matching(self._terms, self._every, count, before)
        return bool(sql.rows(f"SELECT count(*) FROM ({query.sql}) found", *query.params)[0][0] >= count)

    def is_within(self, newest: int) -> bool:
        return not self._finds(newest, self._before)

    def among(self, leads: QuerySet[Lead], newest: int | None) -> QuerySet[Lead]:
        if not self._terms:
            return leads.filter(pk__in=self._ids)
        found = index.matching(self._terms, self._every, newest, self._before)
        return leads.filter(pk__in=index.including(found, self._ids))


def matching(
    leads: QuerySet[Lead], text: str, enough: int | None = None, before: int | None = None
) -> QuerySet[Lead]:
    """Given `enough`, matches older than that many may be left out: a common word matches most leads."""
    found = _Search(text, before)
    if found.is_within(_FEW_MATCHES):
        return found.among(leads, _FEW_MATCHES)
    if enough:
        needed = enough + 2  # two may have been found by id, and be of any age
        for newest in sorted({needed, max(needed, _MANY_MATCHES)}):
            if (newer := found.among(leads, newest)).order_by().values("id")[needed - 1 :].exists():
                return newer
    return found.among(leads, None)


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
    if not filters.q:
        return _filtered(filters)
    while index.index_some():
        pass
    return matching(_filtered(filters), filters.q)


def _newest_first(filters: Filters, before: int | None) -> QuerySet[Lead]:
    """Within dates, by date: its index then gives the order, however many leads they span."""
    leads: Any = _filtered(filters)
    if filters.q or not (filters.since or filters.until):
        return (leads.filter(pk__lt=before) if before else leads).order_by("-id")
    if before and (last := Lead.objects.filter(pk=before).values_list(LEAD_DATE, flat=True).first()):
        leads = leads.filter(Q(date__lt=last) | Q(pk__lt=before), date__lte=last)
    return leads.order_by("-date", "-id")


def page(filters: Filters, before: int | None) -> Page:
    """It is found by position, not by offset, so the last page costs what the first does."""
    leads = _newest_first(filters, before)
    is_behind = bool(filters.q) and not index.catch_up()
    if filters.q:
        leads = matching(leads, filters.q, PAGE_SIZE + 1, before)
    found = list(leads[: PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None, is_behind)
