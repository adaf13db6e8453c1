"""Turns the change queue into versions of the counts, and into label events.

The work is done outside any lock, and published only if no other learner got there first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from classifier.bayes import LABELS
from classifier.evidence.tables import Change
from classifier.learning import schema, store
from classifier.learning.schema import LEARNED, QUEUED_VALUES
from classifier.models import sql
from classifier.scoring.counts import Counts, changes_for

# A save or a score learns at most this many waiting changes; a longer backlog is the worker's.
BACKLOG_BOUND = 2000
# The queue's columns that a label event is made from.
EVENT_SOURCE = ("lead_id", "external_id", "old_label", "new_label", "deleted", "action_id", "created_at")
_PAGE = 10_000
_PAGES_PER_VERSION = 20


@dataclass
class _Taken:
    """The part of the queue that has been read."""

    count: int = 0
    last_id: int = 0


def _changes(rows: Sequence[Sequence[Any]], start: int, sign: int, region: str) -> Iterator[Change]:
    """Each row holds a label at `start`, and then the facts."""
    for label, name in enumerate(LABELS):
        facts = [row[start + 1 : start + len(LEARNED)] for row in rows if row[start] == name]
        yield from changes_for(facts, label, region, sign)


def _read_queue(taken: _Taken, region: str) -> list[Change]:
    page = sql.rows(
        f"SELECT id, {QUEUED_VALUES} FROM derived_change WHERE id > %s ORDER BY id LIMIT {_PAGE}",
        taken.last_id,
    )
    if page:
        taken.count, taken.last_id = taken.count + len(page), page[-1][0]
    return [*_changes(page, 1, -1, region), *_changes(page, 1 + len(LEARNED), 1, region)]


def _commit(state: store.State, parts: list[bytes], taken: _Taken, is_recount: bool = False) -> bool:
    with transaction.atomic():
        if not store.publish(state, parts, taken.count, is_recount):
            return False
        sql.run(
            "INSERT INTO classifier_labelevent"
            " (lead_id, external_id, old, new, deleted, action_id, created_at, model_version)"
            f" SELECT {', '.join(EVENT_SOURCE)}, %s"
            " FROM derived_change WHERE id <= %s"
            " AND coalesce(old_label, '') <> coalesce(new_label, '') ORDER BY id",
            *(state.version + 1, taken.last_id),
        )
        # On PostgreSQL a change with a lower id can commit after the queue was read.
        if sql.run("DELETE FROM derived_change WHERE id <= %s", taken.last_id) != taken.count:
            transaction.set_rollback(True)
            return False
    return True


def _learn(state: store.State) -> bool:
    """Publish one version. True if it took all that was waiting."""
    taken = _Taken()
    changes = _read_queue(taken, state.region)
    if not taken.count:
        return True
    if taken.count < _PAGE:
        return _commit(state, store.encode(changes), taken)
    total = Counts()
    total.apply(changes)
    while taken.count < _PAGE * _PAGES_PER_VERSION and (changes := _read_queue(taken, state.region)):
        total.apply(changes)
    _commit(state, store.encode(total.contents()), taken)
    return False


def _count_all_leads(region: str) -> Counts:
    counts, last_id = Counts(), -(2**63)
    while page := sql.rows(
        f"SELECT id, {', '.join(LEARNED)} FROM classifier_lead WHERE id > %s ORDER BY id LIMIT {_PAGE}",
        last_id,
    ):
        counts.apply(_changes(page, 1, 1, region))
        last_id = page[-1][0]
    return counts


def _recount() -> None:
    with sql.read_snapshot():
        state = store.poll()
        taken = _Taken(*sql.rows("SELECT count(*), coalesce(max(id), 0) FROM derived_change")[0])
        counts = _count_all_leads(state.region)
    _commit(state, store.encode(counts.contents()), taken, is_recount=True)


def _has_more_than(table: str, bound: int | None) -> bool:
    return bound is not None and sql.has_more_than(table, bound)


def drain(bound: int | None = None) -> bool:
    """Learn every change committed so far. False, having done nothing, if there are more than `bound`."""
    while True:
        state = store.poll()
        if state.needs_recount:
            if _has_more_than("classifier_lead", bound):
                return False
            _recount()
        elif state.first_waiting is None:
            return True
        elif _has_more_than("derived_change", bound):
            return False
        elif _learn(state):
            return True


def is_far_behind() -> bool:
    """Whether a score would be marked stale."""
    return _has_more_than(
        "classifier_lead" if store.poll().needs_recount else "derived_change", BACKLOG_BOUND
    )


def request_recount() -> None:
    sql.run("UPDATE derived_state SET recounts_due = recounts_due + 1")


def repair() -> None:
    with transaction.atomic():
        schema.install(store.new_stamp())
    drain()


def new_version() -> None:
    """Number a change to the weights or the smoothing, so that one version always means one score."""
    while not (state := store.poll()).needs_recount:
        if _commit(state, store.encode([]), _Taken()):
            return


def differences() -> list[str]:
    """The tables in which the stored counts differ from a recount of the leads."""
    with sql.read_snapshot():
        region = store.poll().region
        stored = store.Replica(Counts())
        try:
            stored.catch_up()
        except (ValueError, KeyError, IndexError, TypeError):
            return ["unreadable"]
        taken = _Taken()
        while changes := _read_queue(taken, region):
            stored.counts.apply(changes)
        return stored.counts.differences(_count_all_leads(region))
