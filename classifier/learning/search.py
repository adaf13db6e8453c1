"""An inverted index over the leads, for search and for related leads: FTS5 or a GIN index."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models.expressions import RawSQL

from classifier.evidence.batch import Facts
from classifier.evidence.terms import index_terms
from classifier.learning import store
from classifier.models import sql

# A page indexes at most this many waiting leads itself; a longer backlog is the worker's.
_ON_DEMAND = 200
_STEP = 1000


def index_some(limit: int = _STEP) -> bool:
    """Index the leads that have waited longest. False if there were none."""
    waiting = sql.rows(f"SELECT id, lead_id FROM derived_unindexed ORDER BY id LIMIT {limit}")
    if not waiting:
        return False
    ids = sorted({lead_id for _, lead_id in waiting})
    among = f"IN ({sql.marks(len(ids))})"
    leads = sql.rows(
        f"SELECT id, {', '.join(Facts._fields)} FROM classifier_lead WHERE id {among} ORDER BY id", *ids
    )
    terms = index_terms([lead[1:] for lead in leads], store.poll().region)
    with transaction.atomic():
        taken = [number for number, _ in waiting]
        if sql.run(f"DELETE FROM derived_unindexed WHERE id IN ({sql.marks(len(taken))})", *taken) < len(
            taken
        ):
            transaction.set_rollback(True)  # another process has done these
            return True
        sql.run(f"DELETE FROM derived_search WHERE rowid {among}", *ids)
        sql.insert(
            "derived_search", ["rowid", "terms"], [(lead[0], " ".join(t)) for lead, t in zip(leads, terms)]
        )
    return True


def catch_up() -> bool:
    """Index what is waiting, if that is quick. False while the index is behind."""
    if sql.rows(f"SELECT 1 FROM derived_unindexed LIMIT 1 OFFSET {_ON_DEMAND}"):
        return False
    index_some(_ON_DEMAND)
    return True


def reindex_all() -> None:
    sql.run("INSERT INTO derived_unindexed (lead_id) SELECT id FROM classifier_lead ORDER BY id")


def forget_deleted_terms() -> None:
    """FTS5 only marks a deleted term until its segments are merged."""
    while index_some():
        pass
    if not sql.on_postgresql():
        sql.run("INSERT INTO derived_search (derived_search) VALUES ('optimize')")


def matching(
    terms: Sequence[str], every: bool = True, newest: int | None = None, before: int | None = None
) -> RawSQL:
    """A subquery for the ids of leads with every one, or any, of the terms. A final * makes a prefix."""
    if sql.on_postgresql():
        quoted = [f"'{term[:-1]}':*" if term.endswith("*") else f"'{term}'" for term in terms]
        condition, query = "terms @@ %s::tsquery", (" & " if every else " | ").join(quoted)
    else:
        quoted = [f'"{term[:-1]}"*' if term.endswith("*") else f'"{term}"' for term in terms]
        condition, query = "derived_search MATCH %s", (" AND " if every else " OR ").join(quoted)
    if before:
        condition += f" AND rowid < {before:d}"
    limit = f" ORDER BY rowid DESC LIMIT {newest}" if newest else ""
    return RawSQL(f"SELECT rowid FROM derived_search WHERE {condition}{limit}", [query])


def including(matches: RawSQL, ids: Sequence[int]) -> RawSQL:
    """A union, since OR would make the database scan the leads."""
    return RawSQL(
        f"SELECT rowid FROM ({matches.sql}) found" + " UNION SELECT %s" * len(ids), [*matches.params, *ids]
    )
