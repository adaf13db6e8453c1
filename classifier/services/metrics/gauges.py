"""How the site stands now, read from the database, and so the same from every server."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from classifier.learning import store
from classifier.models import Alert, Lead, Webhook, sql
from classifier.services.alerts import watching
from classifier.services.metrics import counters
from classifier.services.reports import waiting

MOST_COUNTED = 100_000


def _age(since: datetime | None) -> float:
    return max((timezone.now() - since).total_seconds(), 0) if since else 0


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"leadcheck_{name}", meaning, value)


def _queue() -> Iterator[Metric]:
    queue = Lead.objects.in_queue()
    yield _gauge("queue_leads", "Leads in the review queue.", queue.values("id")[:MOST_COUNTED].count())
    yield _gauge("queue_oldest_seconds", "Age of the oldest of them.", _age(waiting.since(queue)))
    unscored = Lead.objects.filter(label=None, needs_scoring=True).values("id")[:MOST_COUNTED]
    yield _gauge("unscored_leads", "Open leads that wait for the worker to score them.", unscored.count())


def _oldest_change() -> datetime | None:
    for (made,) in sql.rows("SELECT created_at FROM derived_change ORDER BY id LIMIT 1"):
        return made if sql.on_postgresql() else datetime.fromisoformat(made).replace(tzinfo=UTC)
    return None


def _learner() -> Iterator[Metric]:
    [(changes,)] = sql.rows(
        f"SELECT count(*) FROM (SELECT 1 FROM derived_change LIMIT {MOST_COUNTED}) AS few"
    )
    yield _gauge("learner_backlog_changes", "Changes that the model has yet to learn.", changes)
    yield _gauge("learner_lag_seconds", "Age of the oldest of them.", _age(_oldest_change()))
    yield _gauge("model_version", "The model's version.", store.poll().version)


def _by(label: str, name: str, meaning: str, values: Mapping[Any, float]) -> Metric:
    family = GaugeMetricFamily(f"leadcheck_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family


def _webhooks() -> Iterator[Metric]:
    """By id, since an address may hold a key."""
    events, lags, failures = {}, {}, {}
    for hook in Webhook.objects.filter(is_on=True).order_by("id"):
        backlog = hook.backlog()
        events[hook.pk], lags[hook.pk], failures[hook.pk] = backlog.events, backlog.seconds, hook.failures
    yield _by("webhook", "webhook_backlog_events", "Events not yet delivered.", events)
    yield _by("webhook", "webhook_lag_seconds", "Age of the oldest of them.", lags)
    yield _by("webhook", "webhook_failures", "Failed attempts in a row.", failures)


def _alerts() -> Metric:
    kinds = list(watching.standing().values_list("kind", flat=True))
    return _by("kind", "alerts", "Alerts that stand.", {kind: kinds.count(kind) for kind in Alert.Kind})


class _Site:
    def collect(self) -> Iterator[Metric]:
        yield from counters.collected()
        yield from _queue()
        yield from _learner()
        yield from _webhooks()
        yield _alerts()


def exposition() -> bytes:
    """The counters and the gauges, in Prometheus's text format."""
    return generate_latest(_Site())
