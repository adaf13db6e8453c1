"""The derived tables by which activity is counted, and what a write to the leads does to them.

`derived_sighting` has a row for each key of each lead, and `derived_unsighted` the leads whose rows are due.
"""

from classifier.models import sql

TABLES = ("derived_sighting", "derived_unsighted")
# The columns of a lead that its rows depend on.
SOURCES = ("id", "product", "details", "phone", "fields", "posted_at", "created_at", "activity")
COLUMNS = ("key", "at", "lead_id", "sender", "title", "sketch")


def _latest(keys: str, join: str, since: str, until: str, most: str) -> str:
    """A text for each key that has rows, which is quicker to read than the rows themselves."""
    within = f"FROM derived_sighting WHERE key = wanted.value AND at BETWEEN {since} AND {until}"
    row = " || ' ' || ".join(COLUMNS)
    return (
        f"SELECT (SELECT {join}({row}, ' ') FROM (SELECT * {within} ORDER BY at DESC LIMIT {most}) latest)"
        f" FROM {keys} WHERE (SELECT 1 {within} LIMIT 1) = 1"
    )


def _postgresql_function() -> str:
    """Left to itself, the planner expects few rows of any key, and so sorts all those of a busy one."""
    query = _latest("unnest($1) wanted (value)", "string_agg", "$2", "$3", "$4")
    settings = ("enable_sort", "enable_seqscan", "enable_bitmapscan", "jit")
    return (
        "CREATE OR REPLACE FUNCTION derived_latest_sightings(bigint[], bigint, bigint, integer)"
        f" RETURNS SETOF text LANGUAGE plpgsql STABLE {' '.join(f'SET {name} = off' for name in settings)}"
        f" AS $$ BEGIN RETURN QUERY {query}; END $$"
    )


def definitions() -> list[str]:
    postgresql = sql.on_postgresql()
    columns = ", ".join(f"{name} bigint" for name in COLUMNS)
    key, moment, layout = (
        ("bigint", "timestamptz", "") if postgresql else ("integer", "text", "WITHOUT ROWID")
    )
    return [
        f"CREATE TABLE IF NOT EXISTS derived_sighting ({columns}, PRIMARY KEY (key, at, lead_id)) {layout}",
        "CREATE INDEX IF NOT EXISTS derived_sighting_lead ON derived_sighting (lead_id)",
        f"CREATE TABLE IF NOT EXISTS derived_unsighted (lead_id {key} PRIMARY KEY, at {moment})",
        "CREATE INDEX IF NOT EXISTS derived_unsighted_at ON derived_unsighted (at)",
        *[_postgresql_function()] * postgresql,
    ]


def latest(keys: list[int], since: int, until: int, most: int) -> str:
    """Each key's latest rows within those times, as the numbers of their `COLUMNS` with spaces between."""
    listed = ",".join(map(str, keys))
    if sql.on_postgresql():
        found = sql.rows(
            "SELECT derived_latest_sightings(%s, %s, %s, %s)", f"{{{listed}}}", since, until, most
        )
    else:
        query = _latest("json_each(%s) wanted", "group_concat", "%s", "%s", "%s")
        found = sql.rows(query, since, until, most, f"[{listed}]", since, until)
    return " ".join([text for (text,) in found])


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
