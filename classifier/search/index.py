"""An inverted index over the leads, for search and for related leads: FTS5 or a GIN index."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models.expressions import RawSQL

from classifier.learning import store
from classifier.models import Lead, sql
from classifier.models.site_fields import site_fields
from classifier.search import index_keys
from classifier.search.queries import Query, written

# A page indexes at most this many waiting leads itself; a longer backlog is the worker's.
_ON_DEMAND = 200
_STEP = 1000


def keys_by_lead(ids: Sequence[int]) -> dict[int, set[str]]:
    """What the index should hold for those of these leads that exist."""
    leads = list(Lead.objects.filter(pk__in=ids).order_by("id").values_list(*index_keys.COLUMNS, named=True))
    keys = index_keys.keys_of_leads(leads, store.poll().region, site_fields())
    return {lead.id: found for lead, found in zip(leads, keys)}


def index_some(limit: int = _STEP) -> bool:
    """Index the leads that have waited longest. False if there were none."""
    waiting = sql.rows(f"SELECT id, lead_id FROM derived_unindexed ORDER BY id LIMIT {limit}")
    if not waiting:
        return False
    is_bulk = sql.on_postgresql() and len(waiting) == _STEP
    ids = sorted({lead_id for _, lead_id in waiting})
    among = f"IN ({sql.marks(len(ids))})"
    keys = keys_by_lead(ids)
    with transaction.atomic():
        taken = [number for number, _ in waiting]
        removed = sql.run(f"DELETE FROM derived_unindexed WHERE id IN ({sql.marks(len(taken))})", *taken)
        if removed < len(taken):
            transaction.set_rollback(True)  # another process has done these
            return True
        if sql.on_postgresql():
            # Every search reads GIN's pending list, but a long one is merged many times faster.
            pending = "32MB" if is_bulk else "256kB"
            sql.run(f"SET LOCAL gin_pending_list_limit = '{pending}'; SET LOCAL work_mem = '128MB'")
        sql.run(f"DELETE FROM derived_search WHERE rowid {among}", *ids)
        sql.insert("derived_search", ["rowid", "terms"], [(lead, " ".join(keys[lead])) for lead in keys])
    if is_bulk and not sql.has_more_than("derived_unindexed", _STEP - 1):
        sql.rows("SELECT gin_clean_pending_list('derived_search_terms')")
    return True


def catch_up() -> bool:
    """Index what is waiting, if that is quick. False while the index is behind."""
    if sql.has_more_than("derived_unindexed", _ON_DEMAND):
        return False
    index_some(_ON_DEMAND)
    return True


def reindex_all() -> None:
    sql.run("INSERT INTO derived_unindexed (lead_id) SELECT id FROM classifier_lead ORDER BY id")


def forget_deleted_terms() -> None:
    """FTS5 only marks a deleted key until its segments are merged."""
    while index_some():
        pass
    if not sql.on_postgresql():
        sql.run("INSERT INTO derived_search (derived_search) VALUES ('optimize')")


def _on_postgresql(query: str, older: str, newest: int | None) -> RawSQL:
    """Left to itself, the planner walks the whole table in order for a key that turns out to be rare.

    So the newest rows are tried first, which a common key fills, and otherwise `+ 0` leaves it only GIN.
    """
    found = f"FROM derived_search WHERE terms @@ %s::tsquery AND {older}"
    if not newest:
        return RawSQL(f"SELECT rowid {found}", [query])
    window = f"SELECT * FROM derived_search WHERE {older} ORDER BY rowid DESC LIMIT {max(20 * newest, 1000)}"
    return RawSQL(
        f"WITH recent AS (SELECT rowid FROM ({window}) newest WHERE terms @@ %s::tsquery LIMIT {newest})"
        f" SELECT rowid FROM recent UNION"
        f" (SELECT rowid + 0 {found} AND (SELECT count(*) FROM recent) < {newest}"
        f" ORDER BY 1 DESC LIMIT {newest})",
        [query, query],
    )


def matching(
    query: Query, newest: int | None = None, before: int | None = None, first: int = -sql.MAX_ID
) -> RawSQL:
    """A subquery for the ids of the leads that match, from `first` to below `before`."""
    within = f"rowid >= {first:d}" + (f" AND rowid < {before:d}" if before else "")
    if sql.on_postgresql():
        return _on_postgresql(written(query, True), within, newest)
    limit = f" ORDER BY rowid DESC LIMIT {newest}" if newest else ""
    return RawSQL(
        f"SELECT rowid FROM derived_search WHERE derived_search MATCH %s AND {within}{limit}",
        [written(query, False)],
    )


def ids(query: Query, newest: int | None = None, before: int | None = None) -> list[int]:
    found = matching(query, newest, before)
    return sorted((lead_id for (lead_id,) in sql.rows(found.sql, *found.params)), reverse=True)


def including(matches: RawSQL, ids: Sequence[int]) -> RawSQL:
    """A union, since OR would make the database scan the leads."""
    return RawSQL(
        f"SELECT rowid FROM ({matches.sql}) found" + " UNION SELECT %s" * len(ids), [*matches.params, *ids]
    )
