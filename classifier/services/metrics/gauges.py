"""How the site stands now, read from the database, and so the same from every server."""

from collections.abc import Iterator
from datetime import UTC, datetime

from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from classifier.learning import store
from classifier.models import Lead, sql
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


class _Site:
    def collect(self) -> Iterator[Metric]:
        yield from counters.collected()
        yield from _queue()
        yield from _learner()


def exposition() -> bytes:
    """The counters and the gauges, in Prometheus's text format."""
    return generate_latest(_Site())
