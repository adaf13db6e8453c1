"""What calls for an alert. Each condition reads a bounded number of rows, and gives unsaved alerts.

A condition that already has its alert holds on weaker evidence than it took to raise it. A figure that
hovers at the limit would otherwise raise one alert after another.
"""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Count
from django.utils import timezone

from classifier.bayes.metrics import wilson
from classifier.models import Alert, AlertLimits, Campaign, Check, Label, Lead, QueueReason, Verdict, Webhook
from classifier.services.reports import sample, waiting

Kind = Alert.Kind
_QUEUED_READ, _SAMPLE_AGE, _SAMPLE_SIZES, _FEWEST_WRONG = 10_000, timedelta(days=30), (30, 200), 4
_OTHERS_READ = 1000
_RECENT_SIZES, _FEWEST_RECENT, _RECENT_AGE = (50, 500), 20, timedelta(days=1)
_USUAL_SIZE, _FEWEST_USUAL = 2000, 100
# The least change in the share rejected, as a share of all leads and in standard errors.
_RAISING_CHANGE, _HOLDING_CHANGE = (0.1, 4.5), (0.05, 2)
_WEBHOOK_FAILURES = 3


def _campaigns() -> Iterator[Alert]:
    """One that opens again, as more of its leads arrive, is not new."""
    told = Alert.objects.filter(kind=Kind.CAMPAIGN, ended_at__isnull=False).values("subject")
    new = Campaign.objects.filter(is_open=True).exclude(pk__in=told).order_by("id")
    for campaign, size in new.values_list("id").annotate(Count("members")):
        yield Alert(kind=Kind.CAMPAIGN, subject=campaign, count=size)


def _around_the_sample() -> list[Any]:
    """Newest first. Both labels are read back to the same lead, or the rarer would seem commoner."""
    newest, since = Lead.objects.order_by("-id"), timezone.now() - _SAMPLE_AGE
    queued = newest.filter(queue_reason__isnull=False)
    ends = (queued.filter(label=label).values_list("id", flat=True)[_QUEUED_READ:].first() for label in Label)
    drawn = queued.filter(
        label__in=Label.values,
        id__gt=max(end or 0 for end in ends),
        queue_reason=QueueReason.RANDOM,
        created_at__gte=since,
    )
    columns = (*sample.COLUMNS, "created_at")
    rows: list[Any] = list(drawn.values_list(*columns, named=True))
    if any(row.label_origin is None for row in rows):  # the leads around them show whether they were picked
        for leads in (queued.filter(label=None), *(newest.filter(label=label) for label in Label)):
            found: list[Any] = list(leads.values_list(*columns, named=True)[:_OTHERS_READ])
            rows += [row for row in found if row.created_at >= since and not (row.label and row.queue_reason)]
    return rows


def _wrong_verdicts(allowed: float, raised: Collection[str]) -> Iterator[Alert]:
    rows = _around_the_sample()
    for verdict, kind in ((Verdict.REAL, Kind.WRONGLY_PASSED), (Verdict.FAKE, Kind.WRONGLY_REJECTED)):
        judged = sample.among([row for row in rows if row.verdict == verdict])
        mistakes = [lead.label != verdict for lead in judged]
        for latest in (mistakes[:size] for size in _SAMPLE_SIZES):
            if (wrong := sum(latest)) >= _FEWEST_WRONG:
                rate = wilson(wrong / len(latest), len(latest), len(latest))
                if (rate.value if kind in raised else rate.low) > allowed:
                    yield Alert(kind=kind, count=wrong, total=len(latest), norm=allowed)
                    break


def _share_rejected(is_raised: bool) -> Iterator[Alert]:
    """By the verdicts as they were given: a bad rule or refit rescores the earlier leads too."""
    newest = Check.objects.order_by("-id").values_list("created_at", "result__verdict", "result__provisional")
    read = newest[: max(_RECENT_SIZES) + _USUAL_SIZE]
    checks = [(made, verdict == Verdict.FAKE) for made, verdict, provisional in read if not provisional]
    rejected, since = [is_rejected for _, is_rejected in checks], timezone.now() - _RECENT_AGE
    lately = sum(made >= since for made, _ in checks)
    least_change, least_errors = _HOLDING_CHANGE if is_raised else _RAISING_CHANGE
    for size in (min(size, lately) for size in _RECENT_SIZES):
        recent, usual = rejected[:size], rejected[size : size + _USUAL_SIZE]
        if size >= _FEWEST_RECENT and len(usual) >= _FEWEST_USUAL:
            norm, pooled = sum(usual) / len(usual), (sum(recent) + sum(usual)) / (size + len(usual))
            error = (pooled * (1 - pooled) * (1 / size + 1 / len(usual))) ** 0.5
            if abs(sum(recent) / size - norm) >= max(least_change, least_errors * error):
                yield Alert(kind=Kind.SHARE_REJECTED, count=sum(recent), total=size, norm=norm)
                return


def _long_waits(limits: AlertLimits) -> Iterator[Alert]:
    """No buyer waits for the random sample."""
    arrivals = waiting.arrivals(Lead.objects.in_queue().exclude(queue_reason=QueueReason.RANDOM))
    due = timezone.now() - limits.longest_wait
    if overdue := sum(arrived < due for arrived in arrivals):
        yield Alert(kind=Kind.WAITING, count=overdue, norm=limits.wait_hours)


def _failing_webhooks() -> Iterator[Alert]:
    for webhook in Webhook.objects.filter(is_on=True, failures__gte=_WEBHOOK_FAILURES):
        yield Alert(kind=Kind.WEBHOOK, subject=webhook.pk, count=webhook.failures)


def holding(raised: Collection[str]) -> list[Alert]:
    """`raised` names the kinds that have an alert standing."""
    limits = AlertLimits.load()
    return [
        *_campaigns(),
        *_wrong_verdicts(limits.wrong_share, raised),
        *_share_rejected(Kind.SHARE_REJECTED in raised),
        *_long_waits(limits),
        *_failing_webhooks(),
    ]
