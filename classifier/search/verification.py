"""Checking the search index against the leads, and mending it."""

from django.db import DatabaseError, OperationalError

from classifier.models import sql
from classifier.search import index

_PAGE = 1000


def _stored_keys(first_id: int, last_id: int) -> dict[int, set[str]]:
    terms = "array_to_string(tsvector_to_array(terms), ' ')" if sql.on_postgresql() else "terms"
    select = f"SELECT rowid, {terms} FROM derived_search WHERE rowid BETWEEN %s AND %s"
    return {lead_id: set(keys.split()) for lead_id, keys in sql.rows(select, first_id, last_id)}


def wrongly_indexed() -> list[int]:
    """The ids of leads that are missing, out of date or gone, and are not waiting to be indexed."""
    wrong: set[int] = set()
    with sql.read_snapshot():
        after = -sql.MAX_ID
        for page in sql.raw_pages("classifier_lead", ["id"], _PAGE):
            ids = [lead_id for lead_id, _ in page]
            due, stored = index.keys_by_lead(ids), _stored_keys(after + 1, ids[-1])
            after = ids[-1]
            wrong.update(key for key in due.keys() | stored.keys() if due.get(key) != stored.get(key))
        wrong.update(key for (key,) in sql.rows("SELECT rowid FROM derived_search WHERE rowid > %s", after))
        wrong -= {key for (key,) in sql.rows("SELECT lead_id FROM derived_unindexed")}
    return sorted(wrong)


def is_damaged() -> bool:
    """Whether FTS5's own tables disagree with the keys that it was given."""
    if sql.on_postgresql():
        return False
    try:
        sql.run("INSERT INTO derived_search (derived_search) VALUES ('integrity-check')")
    except OperationalError:
        raise  # busy, not damaged
    except DatabaseError:
        return True
    return False


def repair(lead_ids: list[int]) -> None:
    if is_damaged():
        sql.run("INSERT INTO derived_search (derived_search) VALUES ('rebuild')")
    sql.insert("derived_unindexed", ["lead_id"], zip(lead_ids))
    while index.index_some():
        pass
