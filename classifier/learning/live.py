"""The model as it stands now, held once in each process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from classifier.bayes import LABELS
from classifier.learning import learner, store
from classifier.models import FittedWeights, Lead, Settings, sql
from classifier.scoring.counts import Counts
from classifier.scoring.model import COLUMNS, Model, Weights

# Verdicts are provisional until the site has this many labels of its own in each class.
LABELS_TO_TRUST = 20


@dataclass(frozen=True)
class Live:
    model: Model
    settings: Settings
    state: store.State
    version: int
    stamp: int
    own_labels: tuple[int, ...]  # by class, without the examples
    examples: int
    stale: bool = False

    @property
    def provisional(self) -> bool:
        return min(self.own_labels) < LABELS_TO_TRUST


# The counts change in place, so they are read and updated under one lock.
_lock = threading.RLock()
_replica = store.Replica(Counts())
_cached: Live | None = None


@lru_cache(maxsize=1)
def _settings_and_weights(stamp: int) -> tuple[Settings, Weights | None]:
    fitted = FittedWeights.objects.order_by("id").last()
    weights = fitted.weights if fitted and tuple(fitted.columns) == COLUMNS else None
    return Settings.objects.first() or Settings(), Weights(**weights) if weights else None


def _refreshed(state: store.State) -> Live:
    global _cached
    if _cached is None or _cached.state != state or _cached.stamp != state.stamp:
        _cached = None
        if _replica.stamp != state.stamp:
            _replica.catch_up()
        settings, weights = _settings_and_weights(state.settings_stamp)
        examples = [label for (label,) in sql.rows("SELECT label FROM classifier_lead WHERE is_example")]
        own = tuple(
            count - examples.count(label) for label, count in zip(LABELS, _replica.counts.leads.tolist())
        )
        model = Model(_replica.counts, weights, settings.alpha, state.region)
        _cached = Live(model, settings, state, _replica.version, _replica.stamp, own, len(examples))
    return _cached


@contextmanager
def current(bound: int | None = learner.BACKLOG_BOUND) -> Iterator[Live]:
    """The model with every committed change learned, or marked stale if more than `bound` are waiting.

    Do not write to the database inside the block: a writer may be waiting to enter it.
    """
    while True:
        state, fresh = store.poll(), True
        if state.first_waiting is not None or state.needs_recount:
            fresh = learner.drain(bound)
            state = store.poll()
        with _lock:
            live = _refreshed(state)
            if not (live.examples and not live.provisional and fresh):
                yield live if fresh else replace(live, stale=True)
                return
        remove_examples()


def status(bound: int | None = learner.BACKLOG_BOUND) -> Live:
    """For its settings and figures. To read the counts, use `current`."""
    with current(bound) as live:
        return live


def remove_examples() -> None:
    Lead.objects.filter(is_example=True).delete()
    learner.drain(learner.BACKLOG_BOUND)


def compact() -> None:
    """Write a snapshot if a new process would otherwise have much to replay."""
    if store.compaction_is_due():
        with current(None) as live:
            parts = store.encode(live.model.counts.contents())
        store.save_snapshot(live.version, live.stamp, parts)
