"""The figures of a period: what came in, what became of it, and who did the work."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import Count, Max, QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.utils import timezone

from classifier.bayes import metrics
from classifier.evidence.site_values import canonical
from classifier.fields import Field, Type
from classifier.models import Label, LabelAction, LabelEvent, Lead, RuleHit, Verdict, sql
from classifier.models.lead import LEAD_DATE
from classifier.models.site_fields import site_fields
from classifier.search.listing import start_of
from classifier.services.reports import sample, waiting
from classifier.services.reports.estimates import Estimate, Group

MOST_PARTS = 20
_BY_HAND = [LabelAction.Source[name] for name in ("REVIEW", "GROUP", "ADMIN", "API")]


@dataclass(frozen=True)
class Period:
    """Whole days in the site's time zone, both ends included."""

    since: date
    until: date
    without_imports: bool = False

    def _within(self, moment: str) -> dict[str, datetime]:
        end = start_of(self.until + timedelta(days=1))
        return {f"{moment}__gte": start_of(self.since), f"{moment}__lt": end}

    def dated_leads(self) -> QuerySet[Lead]:
        return Lead.objects.alias(date=LEAD_DATE).filter(**self._within("date"))

    def leads(self) -> QuerySet[Lead]:
        own = self.dated_leads().exclude(is_example=True)
        return own.filter(imported_by=None) if self.without_imports else own

    def label_events(self) -> QuerySet[LabelEvent]:
        return LabelEvent.objects.filter(**self._within("created_at"))


@dataclass(frozen=True)
class Part:
    """The leads that share a reason, a rule or a field's value."""

    name: str
    leads: int
    fake: int  # by their labels
    real: int
    rejected: int  # by a verdict alone


@dataclass(frozen=True)
class Breakdown:
    title: str
    parts: list[Part]  # the most fakes first
    left_out: int


@dataclass(frozen=True)
class Waits:
    """Of the leads that were sent to review, in seconds."""

    decided: int
    median: float | None
    nine_in_ten: float | None
    oldest_undecided: float | None


@dataclass(frozen=True)
class Work:
    name: str
    is_token: bool
    real: int
    fake: int


@dataclass(frozen=True)
class Figures:
    made_at: datetime
    passed: Group
    rejected: Group
    held: Group
    unchecked: Group  # it came with a label, or has yet to be scored
    imported: int
    waits: Waits
    reviewers: list[Work]
    reasons: dict[str, int]
    rules: Breakdown  # each part is named by its rule's id
    categories: list[Breakdown]

    @property
    def received(self) -> int:
        return self.passed.leads + self.rejected.leads + self.held.leads + self.unchecked.leads

    @property
    def reviews(self) -> int:
        """Of held leads, and of the random sample."""
        samples = (self.passed.real_in_sample, self.rejected.real_in_sample)
        return self.held.labelled + sum(sample.size for sample in samples if sample)

    @property
    def fakes_stopped(self) -> Estimate | None:
        rejected = self.rejected.fake_estimate
        return rejected.scaled(1, self.held.fake) if rejected else None


def _having(leads: QuerySet[Lead], column: str, value: str) -> QuerySet[Lead]:
    """Through an expression, or SQLite would take the column's index and read the leads of every date."""
    return leads.filter(Exact(Coalesce(column, Value("")), value))


def _group(rows: list[Any]) -> Group:
    """A lead drawn at a share of 2% speaks for fifty, and one drawn at 10% for ten."""
    labels: Counter[str | None] = Counter()
    for row in rows:
        labels[row.label] += row.count
    drawn = sample.among(rows)
    times = np.array([row.count for row in drawn], int)
    is_real = np.repeat([row.label == Label.REAL for row in drawn], times)
    weights = np.repeat([1 / (row.random_share or 1) for row in drawn], times)
    rate = metrics.rate(is_real, weights)
    return Group(labels[Label.REAL], labels[Label.FAKE], labels[None], rate, int(is_real.sum()))


def _waits(leads: QuerySet[Lead], now: datetime) -> Waits:
    held = _having(leads, "verdict", Verdict.REVIEW).filter(queue_reason__isnull=False)
    first_labels = LabelEvent.objects.filter(lead__in=held, old=None).exclude(lead__label=None)
    # The last of them, as an earlier one was taken back.
    times = first_labels.values_list("lead", "lead__created_at").annotate(Max("created_at"))
    seconds = [max((decided - arrived).total_seconds(), 0) for _, arrived, decided in times.iterator()]
    median, most = (
        np.quantile(seconds, (0.5, 0.9), method="inverted_cdf").tolist() if seconds else (None, None)
    )
    oldest = waiting.since(_having(held, "label", ""))
    return Waits(len(seconds), median, most, (now - oldest).total_seconds() if oldest else None)


def _reviewers(period: Period) -> list[Work]:
    given = period.label_events().filter(
        action__source__in=_BY_HAND, action__undone_by=None, new__isnull=False
    )
    rows = given.values_list("action__user__username", "action__token__name", "new")
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for user, token, label, count in rows.annotate(Count("lead", distinct=True)):
        counts[user or token or "", not user][label] += count
    work = [Work(name, is_token, n[Label.REAL], n[Label.FAKE]) for (name, is_token), n in counts.items()]
    return sorted(work, key=lambda one: (-one.real - one.fake, one.name))


Tallies = dict[Any, Counter[tuple[str | None, str | None]]]  # for each part, its leads by label and verdict


def _part(name: str, tally: Counter[tuple[str | None, str | None]]) -> Part:
    def labelled(wanted: str) -> int:
        return sum(count for (label, _), count in tally.items() if label == wanted)

    return Part(name, tally.total(), labelled(Label.FAKE), labelled(Label.REAL), tally[None, Verdict.FAKE])


def _breakdown(title: str, parts: Iterable[Part]) -> Breakdown:
    ranked = sorted(parts, key=lambda part: (-part.fake - part.rejected, -part.leads, part.name))
    return Breakdown(title, ranked[:MOST_PARTS], max(len(ranked) - MOST_PARTS, 0))


def _rules(leads: QuerySet[Lead]) -> Breakdown:
    tallies: Tallies = defaultdict(Counter)
    hits = RuleHit.objects.filter(lead__in=leads).values_list("rule", "lead__label", "lead__verdict")
    for rule, label, verdict, count in hits.annotate(Count("id")):
        tallies[rule][label, verdict] = count
    return _breakdown("", (_part(str(rule), tally) for rule, tally in tallies.items()))


def _category(field: Field, counts: Counter[tuple[str, str | None, str | None]]) -> Breakdown:
    """Spellings that the model counts as one value are shown under the commonest."""
    tallies: Tallies = defaultdict(Counter)
    spellings: dict[str, str] = {}
    for (value, label, verdict), count in counts.most_common():
        tallies[spellings.setdefault(canonical(field, value), value)][label, verdict] += count
    return _breakdown(field.title, (_part(name, tally) for name, tally in tallies.items()))


def _categories(leads: QuerySet[Lead]) -> list[Breakdown]:
    fields = [field for field in site_fields() if field.type == Type.CATEGORY]
    counts: dict[str, Counter[Any]] = {field.key: Counter() for field in fields}
    if fields:
        for values, label, verdict in leads.values_list("fields", "label", "verdict").iterator():
            for key, counted in counts.items():
                counted[values.get(key, ""), label, verdict] += 1
    return [_category(field, counts[field.key]) for field in fields]


def work_out(period: Period) -> Figures:
    """As of one moment, so that the figures add up."""
    with sql.read_snapshot():
        leads, now = period.leads(), timezone.now()
        columns = (*sample.COLUMNS, "random_share")
        totals = leads.values(*columns).annotate(count=Count("id"), imported=Count("imported_by"))
        rows: list[Any] = list(totals.values_list(*columns, "count", "imported", named=True))
        groups = {verdict: _group([r for r in rows if r.verdict == verdict]) for verdict in (*Verdict, None)}
        reasons: Counter[str] = Counter()
        fakes = _having(leads, "label", Label.FAKE).values_list("label_action__reason")
        for reason, count in fakes.annotate(Count("id")):
            reasons[reason or ""] += count
        return Figures(
            made_at=now,
            passed=groups[Verdict.REAL],
            rejected=groups[Verdict.FAKE],
            held=groups[Verdict.REVIEW],
            unchecked=groups[None],
            imported=sum(row.imported for row in rows),
            waits=_waits(leads, now),
            reviewers=_reviewers(period),
            reasons=dict(reasons),
            rules=_rules(leads),
            categories=_categories(leads),
        )
