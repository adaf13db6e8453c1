"""The table of sightings: a row for each key of each lead whose time of arrival is known.

Triggers drop the rows of a lead that is edited or deleted, and queue the leads whose rows are due.
"""

import zlib
from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

import numpy as np
from django.db import connection, transaction
from django.db.models import DateTimeField

from classifier.bayes import Array
from classifier.evidence.activity import MONTH, MOST
from classifier.evidence.batch import Facts, Rows, batches
from classifier.evidence.kinds import Kinds
from classifier.evidence.sets import distinct
from classifier.evidence.sightings import Sightings, sightings
from classifier.learning import store
from classifier.models import Lead, sighting_tables, sql
from classifier.services.checking.activity.counting import Seen

_STEP = 500
_LARGEST_PAGE = 50 * MOST
# Until it is saved, a lead may hold a moment as text.
_as_stored = DateTimeField().get_prep_value
_facts_of = attrgetter(*Facts._fields)


def seconds(moments: Iterable[datetime]) -> Array:
    """Anything before 1970 is taken for its start, with room for a month before it."""
    return np.maximum(np.array([moment.timestamp() for moment in moments]), MONTH).astype(np.int64)


def arrival(lead: Lead) -> datetime:
    """When it was posted, so that a backlog sent in one minute is no flood. That cannot lie ahead."""
    moments = map(_as_stored, filter(None, (lead.posted_at, lead.created_at)))
    earliest: datetime = min(moments)
    return earliest


def sightings_of(rows: Rows, kinds: Kinds) -> Sightings:
    parts, start = [], 0
    for batch in batches(rows, kinds.region):
        found = sightings(batch, kinds.site.values)
        parts.append(found._replace(leads=found.leads + start))
        start += batch.size
    return Sightings.joined(parts)


def _latest(keys: Array, since: int, until: int, most: int) -> Array:
    numbers = np.fromstring(sighting_tables.latest(keys.tolist(), since, until, most), np.int64, sep=" ")
    return numbers.reshape(-1, len(Seen._fields))


def before(keys: Array, times: Array, leeway: int) -> Array:
    """Rows of `Seen` that include, for each key at its time, the latest of the month.

    It reads back from the last time. A key that fills its page is asked for again from its next time that the
    page did not cover, so that what lies between two times is skipped however much it is.
    """
    pages, size = [], MOST
    while len(keys):
        page = _latest(distinct(keys), int(times.min()) - MONTH, int(times.max()) + leeway, size)
        pages.append(page)
        if len(page) < size or times.min() == times.max():
            break
        seen = Seen(*page.T)
        seen = seen.where(np.lexsort((seen.at, seen.key)))
        starts = seen.key.searchsorted(keys)
        is_full = seen.key.searchsorted(keys, "right") - starts == size
        is_due = is_full & (times + leeway < seen.at.take(starts + MOST - 1, mode="clip"))
        keys, times, size = keys[is_due], times[is_due], min(4 * size, _LARGEST_PAGE)
    if len(pages) == 1:
        return pages[0]
    return np.unique(np.concatenate([np.zeros((0, len(Seen._fields)), np.int64), *pages]), axis=0)


def add(seen: Seen) -> None:
    sql.insert("derived_sighting", sighting_tables.COLUMNS, np.array(seen).T.tolist())


def add_lead(lead: Lead, found: Sightings) -> None:
    """In the transaction that stores it."""
    sql.run("DELETE FROM derived_unsighted WHERE lead_id = %s", lead.pk)
    add(Seen.of(found, np.array([lead.pk]), seconds([arrival(lead)])))


def hold(keys: Array) -> None:
    """Make leads that share a key take turns until the transaction ends. SQLite's writers always do."""
    if sql.on_postgresql():
        sql.rows("SELECT pg_advisory_xact_lock(key) FROM unnest(%s::bigint[]) key", sorted(keys.tolist()))


def sight_some(since: datetime | None = None, limit: int = _STEP) -> bool:
    """Make the rows of the newest leads that are waiting for them. False if there were none."""
    recent = [connection.ops.adapt_datetimefield_value(since)] if since else []
    waiting = f"SELECT lead_id FROM derived_unsighted {'WHERE at >= %s' * len(recent)} ORDER BY at DESC"
    if not sql.rows(f"{waiting} LIMIT 1", *recent):
        return False
    kinds = store.poll().kinds
    with transaction.atomic():
        locked = f"{waiting} LIMIT {limit}" + " FOR UPDATE SKIP LOCKED" * sql.on_postgresql()
        if not (ids := [lead_id for (lead_id,) in sql.rows(locked, *recent)]):
            return False
        for table in ("derived_unsighted", "derived_sighting"):
            sql.run(f"DELETE FROM {table} WHERE lead_id IN ({sql.marks(len(ids))})", *ids)
        names = ("id", "posted_at", "created_at", *Facts._fields)
        if leads := list(Lead.objects.filter(pk__in=ids).values_list(*names, named=True)):
            found = sightings_of(list(map(_facts_of, leads)), kinds)
            add(Seen.of(found, np.array([lead.id for lead in leads]), seconds(map(arrival, leads))))
    return True


def follow_the_settings() -> None:
    """Keys depend on the phone region and on which site fields link. Rows stay until they are replaced."""
    kinds = store.poll().kinds
    linking = [(field.key, field.type.value) for field in kinds.site.values.contacts]
    basis = zlib.crc32(repr([kinds.region, linking]).encode())
    was = sql.rows("SELECT stamp FROM derived_stamp WHERE name = 'sightings'")
    if was != [(basis,)]:
        with transaction.atomic():
            replacing = "ON CONFLICT (name) DO UPDATE SET stamp = excluded.stamp"
            sql.run(f"INSERT INTO derived_stamp VALUES ('sightings', %s) {replacing}", basis)
            if was:  # otherwise the tables are new, and all the leads have just been queued
                sighting_tables.queue_all()
