"""The derived tables by which activity is counted, and what a write to the leads does to them.

`derived_sighting` has a row for each key of each lead, and `derived_unsighted` the leads whose rows are due.
"""

from classifier.models import sql

TABLES = ("derived_sighting", "derived_unsighted")
# The columns of a lead that its rows depend on.
SOURCES = ("id", "product", "details", "phone", "fields", "posted_at", "created_at", "activity")


def definitions() -> list[str]:
    return [
        "CREATE TABLE IF NOT EXISTS derived_sighting (key bigint, at bigint, lead_id bigint, sender bigint,"
        " title bigint, sketch bigint, PRIMARY KEY (key, at, lead_id))"
        + " WITHOUT ROWID"
        * (not sql.on_postgresql()),
        "CREATE INDEX IF NOT EXISTS derived_sighting_lead ON derived_sighting (lead_id)",
        "CREATE TABLE IF NOT EXISTS derived_unsighted "
        + (
            "(lead_id bigint PRIMARY KEY, at timestamptz)"
            if sql.on_postgresql()
            else "(lead_id integer PRIMARY KEY, at text)"
        ),
        "CREATE INDEX IF NOT EXISTS derived_unsighted_at ON derived_unsighted (at)",
    ]


def _queue(row: str, source: str, condition: str) -> str:
    """A lead that has no date, and was not seen to arrive, belongs to a history: it counts for nobody."""
    return (
        f"INSERT INTO derived_unsighted SELECT {row}.id, coalesce({row}.posted_at, {row}.created_at) {source}"
        f" WHERE ({row}.posted_at IS NOT NULL OR {row}.activity <> '') AND {condition} ON CONFLICT DO NOTHING"
    )


def on_write(old: str | None, new: str | None, source: str, condition: str) -> list[str]:
    """A trigger's statements. The queue goes first, which waits for anyone who is sighting the lead."""
    gone = f"lead_id IN (SELECT {old}.id {source} WHERE {condition})"
    drops = [f"DELETE FROM {table} WHERE {gone}" for table in reversed(TABLES) if old]
    return [*drops, _queue(new, source, condition)] if new else drops


def queue_all() -> None:
    sql.run(_queue("lead", "FROM classifier_lead lead", "TRUE"))
