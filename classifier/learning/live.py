"""The model as it stands now, held once in each process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from classifier.learning import learner, store
from classifier.models import FittedWeights, Settings, sql
from classifier.scoring.counts import Counts
from classifier.scoring.model import Model
from classifier.scoring.origins import BY_HAND, Fairness, fairness, need_a_check
from classifier.scoring.weights import Weights


@dataclass(frozen=True)
class Live:
    model: Model
    settings: Settings
    state: store.State
    version: int
    stamp: int
    fairness: Fairness
    examples: int
    # False while a base rate from labels given by hand waits for the first fit to check it.
    may_reject: bool
    stale: bool = False

    @property
    def provisional(self) -> bool:
        return any(self.fairness.missing)

    @property
    def picked(self) -> int:
        return sum(self.fairness.picked)

    @property
    def own_labels(self) -> tuple[int, ...]:
        """By class, without the examples."""
        return tuple(fair + picked for fair, picked in zip(self.fairness.fair, self.fairness.picked))


# The counts change in place, so they are read and updated under one lock.
_lock = threading.RLock()
_replica = store.Replica(Counts())
_cached: Live | None = None
_asks_unlabelled = False


@lru_cache(maxsize=1)
def _settings_and_weights(stamp: int) -> tuple[Settings, Weights | None, bool]:
    """And whether there has been a fit, which may have left the flags to decide alone."""
    fitted = FittedWeights.objects.order_by("id").last()
    weights = (
        Weights.from_json(fitted.columns, fitted.weights, fitted.text) if fitted and fitted.weights else None
    )
    return Settings.objects.first() or Settings(), weights, fitted is not None


def _refreshed(state: store.State) -> Live:
    global _cached, _asks_unlabelled
    if _cached is None or _cached.state != state or _cached.stamp != state.stamp or _asks_unlabelled:
        _cached, _asks_unlabelled = None, False
        if _replica.stamp != state.stamp:
            _replica.catch_up()
        settings, weights, is_fitted = _settings_and_weights(state.settings_stamp)
        [(examples,)] = sql.rows("SELECT count(*) FROM classifier_lead WHERE is_example")
        by_origin = _replica.counts.by_origin
        labels = fairness(by_origin, _more_are_unlabelled)
        may_reject = is_fitted or not need_a_check(labels, by_origin[BY_HAND], _more_are_unlabelled)
        model = Model(_replica.counts, weights, settings.alpha, state.kinds, labels.base)
        _cached = Live(model, settings, state, _replica.version, _replica.stamp, labels, examples, may_reject)
    return _cached


def _more_are_unlabelled(count: int) -> bool:
    """No stamp covers unlabelled leads, so what depends on this is not kept."""
    global _asks_unlabelled
    _asks_unlabelled = True
    return sql.has_more_than("classifier_lead WHERE label IS NULL", count)


@contextmanager
def current(bound: int | None = learner.BACKLOG_BOUND) -> Iterator[Live]:
    """The model with every committed change learned, or marked stale if more than `bound` are waiting.

    Do not write to the database inside the block: a writer may be waiting to enter it.
    """
    state, fresh = store.poll(), True
    if state.first_waiting is not None or state.needs_recount:
        fresh = learner.drain(bound)
        state = store.poll()
    with _lock:
        live = _refreshed(state)
        yield live if fresh else replace(live, stale=True)


def status(bound: int | None = learner.BACKLOG_BOUND) -> Live:
    """For its settings and figures. To read the counts, use `current`."""
    with current(bound) as live:
        return live


def compact() -> None:
    """Write a snapshot if a new process would otherwise have much to replay."""
    if store.compaction_is_due():
        with current(None) as live:
            parts = store.encode(live.model.counts.contents())
        store.save_snapshot(live.version, live.stamp, parts)
