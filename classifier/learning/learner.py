"""Turns the change log into versions of the counts.

The work is done outside any lock, and published only if no other learner got there first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from classifier.bayes import LABELS
from classifier.evidence.tables import Change
from classifier.learning import schema, store
from classifier.learning.schema import LEARNED, LOGGED_VALUES
from classifier.models import sql
from classifier.models.lead import facts_from_sql
from classifier.scoring.counts import ORIGINS, Counts, changes_for

# A save or a score learns at most this many waiting changes; a longer backlog is the worker's.
BACKLOG_BOUND = 2000
_PAGE = 10_000
_PAGES_PER_VERSION = 20


@dataclass
class _Taken:
    """The part of the change log that has been read."""

    count: int = 0
    last_id: int = 0


def _changes(rows: Sequence[Sequence[Any]], start: int, sign: int, state: store.State) -> Iterator[Change]:
    """Each row holds the columns of LEARNED, from `start` on."""
    groups = defaultdict(list)
    for row in rows:
        if label := row[start]:
            groups[label, row[start + 1] if row[start + 1] in ORIGINS else None].append(
                row[start + 2 : start + len(LEARNED)]
            )
    for (label, origin), facts in groups.items():
        yield from changes_for(facts_from_sql(facts), LABELS.index(label), state.kinds, sign, origin)


def _read_log(taken: _Taken, state: store.State) -> Iterator[list[Change]]:
    """What the waiting changes add to the counts, a page at a time."""
    for page in sql.raw_pages("derived_change", LOGGED_VALUES, _PAGE):
        taken.count, taken.last_id = taken.count + len(page), page[-1][0]
        yield [*_changes(page, 1, -1, state), *_changes(page, 1 + len(LEARNED), 1, state)]


def _commit(state: store.State, parts: list[bytes], taken: _Taken, is_recount: bool = False) -> bool:
    with transaction.atomic():
        if not store.publish(state, parts, taken.count, is_recount):
            return False
        # On PostgreSQL a change with a lower id can commit after the log was read.
        if sql.run("DELETE FROM derived_change WHERE id <= %s", taken.last_id) != taken.count:
            transaction.set_rollback(True)
            return False
    return True


def _learn(state: store.State) -> bool:
    """Publish one version. True if it took all that was waiting."""
    taken = _Taken()
    pages = islice(_read_log(taken, state), _PAGES_PER_VERSION)
    changes = next(pages, [])
    if not taken.count:
        return True
    if taken.count < _PAGE:
        return _commit(state, store.encode(changes), taken)
    total = Counts()
    total.apply(changes)
    for changes in pages:
        total.apply(changes)
    _commit(state, store.encode(total.contents()), taken)
    return False


def _count_all_leads(state: store.State) -> Counts:
    counts = Counts()
    for page in sql.raw_pages("classifier_lead", LEARNED, _PAGE):
        counts.apply(_changes(page, 1, 1, state))
    return counts


def _recount() -> None:
    with sql.read_snapshot():
        state = store.poll()
        taken = _Taken(*sql.rows("SELECT count(*), coalesce(max(id), 0) FROM derived_change")[0])
        counts = _count_all_leads(state)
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
        state = store.poll()
        stored = store.Replica(Counts())
        try:
            stored.catch_up()
        except (ValueError, KeyError, IndexError, TypeError):
            return ["unreadable"]
        for changes in _read_log(_Taken(), state):
            stored.counts.apply(changes)
        return stored.counts.differences(_count_all_leads(state))
