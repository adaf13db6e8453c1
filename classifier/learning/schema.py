"""The derived tables, and the triggers that feed them.

They are not Django models, so that `dumpdata` leaves them out and `loaddata` cannot count twice.
"""

import zlib

from django.db import connection

from classifier import fields
from classifier.evidence.batch import Facts
from classifier.models import Lead, event_triggers, sighting_tables, sql
from classifier.models.derivation import GIVEN

LEARNED = ("label", "label_origin", *Facts._fields)
LOGGED_VALUES = [f"{side}_{name}" for side in ("old", "new") for name in LEARNED]
TABLES = tuple(f"derived_{name}" for name in ("state", "stamp", "change", "counts", "unindexed", "search"))
TABLES += sighting_tables.TABLES
_SEARCHED = ("id", *fields.names(searched=True), "fields", "submitted_by_id")
_CONTENT = (*fields.PUBLIC_FIELDS, "fields", "quantity_text")
_LEADS = "classifier_lead"
_STAMPED = {
    "classifier_settings": "settings",
    "classifier_fittedweights": "settings",
    "classifier_sitefield": "settings",
    "classifier_rule": "rules",
    "classifier_lexiconterm": "lexicon",
    "classifier_signature": "campaigns",
}
_EVENTS = ("INSERT", "UPDATE", "DELETE")


def _tables() -> list[str]:
    postgresql = sql.on_postgresql()
    # Without AUTOINCREMENT, SQLite would give a new row the id of one that a reader has just taken.
    key = (
        "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
        if postgresql
        else "integer PRIMARY KEY AUTOINCREMENT"
    )
    now = "timestamptz DEFAULT now()" if postgresql else "text DEFAULT (strftime('%Y-%m-%d %H:%M:%f', 'now'))"
    types = [Lead._meta.get_field(name).db_type(connection) for name in LEARNED]
    values = ", ".join(f"{name} {kind}" for name, kind in zip(LOGGED_VALUES, types * 2))
    tables = [
        "derived_state (version bigint, stamp bigint, fingerprint text, recounts_due bigint, changes bigint)",
        "derived_stamp (name text PRIMARY KEY, stamp bigint)",
        f"derived_change (id {key}, created_at {now}, {values})",
        "derived_counts (version bigint, parent bigint, part integer, stamp bigint, size bigint,"
        f" data {'bytea' if postgresql else 'blob'}, PRIMARY KEY (version, parent, part))",
        f"derived_unindexed (id {key}, lead_id bigint)",
    ]
    if postgresql:
        search = [
            "CREATE TABLE IF NOT EXISTS derived_search (rowid bigint PRIMARY KEY, terms tsvector)",
            "CREATE INDEX IF NOT EXISTS derived_search_terms ON derived_search USING gin (terms)",
        ]
    else:
        search = [
            "CREATE VIRTUAL TABLE IF NOT EXISTS derived_search"
            " USING fts5(terms, tokenize=ascii, detail=none, columnsize=0)"
        ]
    return (
        [f"CREATE TABLE IF NOT EXISTS {table}" for table in tables] + search + sighting_tables.definitions()
    )


def _differs(old: str, new: str, columns: tuple[str, ...]) -> str:
    operator = "IS DISTINCT FROM" if sql.on_postgresql() else "IS NOT"
    return "(" + " OR ".join(f"{old}.{name} {operator} {new}.{name}" for name in columns) + ")"


def _next_revision() -> str:
    """A flag that is derived again is nobody's edit, and must not look like a conflict."""
    edits = [_differs("OLD", "NEW", tuple(name for name in _CONTENT if name not in GIVEN))] + [
        f"{_differs('OLD', 'NEW', (flag,))} AND (OLD.{given} IS TRUE OR NEW.{given} IS NOT FALSE)"
        for flag, given in GIVEN.items()
    ]
    return f"OLD.revision + CASE WHEN {' OR '.join(edits)} THEN 1 ELSE 0 END"


def _sides(event: str, old: str, new: str) -> tuple[str | None, str | None]:
    return None if event == "INSERT" else old, None if event == "DELETE" else new


def _on_write(event: str, old: str, new: str, source: str) -> list[str]:
    """What a write to the leads leaves to be learned and indexed. `source` is the FROM clause, if any."""
    sides = _sides(event, old, new)
    rows = [row for row in sides if row]
    values = ", ".join(f"{row}.{name}" if row else "NULL" for row in sides for name in LEARNED)
    learned = "(" + " OR ".join(f"{row}.label IS NOT NULL" for row in rows) + ")"
    lead, searched = f"{rows[-1]}.id", "TRUE"
    if event == "UPDATE":
        learned += f" AND {_differs(old, new, LEARNED)}"
        searched, lead = _differs(old, new, _SEARCHED), f"coalesce({new}.id, {old}.id)"
    moved = _differs(old, new, sighting_tables.SOURCES) if event == "UPDATE" else "TRUE"
    return [
        f"INSERT INTO derived_change ({', '.join(LOGGED_VALUES)}) SELECT {values} {source} WHERE {learned}",
        f"INSERT INTO derived_unindexed (lead_id) SELECT {lead} {source} WHERE {searched}",
        *sighting_tables.on_write(sides[0], sides[1], source, moved),
    ]


def _sqlite_triggers() -> dict[str, str]:
    triggers = {}
    for event in _EVENTS:
        body = _on_write(event, "OLD", "NEW", "")
        announce = event_triggers.statement(*_sides(event, "OLD", "NEW"), "")
        when = event
        if event != "UPDATE":
            body.append(announce)
        else:
            watched = ", ".join(event_triggers.WATCHED)
            triggers["lead_outcome"] = f"AFTER UPDATE OF {watched} ON {_LEADS} BEGIN {announce}; END"
            columns = dict.fromkeys((*_CONTENT, *LEARNED, *_SEARCHED, *sighting_tables.SOURCES))
            when = f"UPDATE OF {', '.join(columns)}"
            body.append(
                f"UPDATE {_LEADS} SET revision = {_next_revision()}, needs_scoring = TRUE"
                f" WHERE id = NEW.id AND {_differs('OLD', 'NEW', _CONTENT)}"
            )
        triggers[f"lead_{event.lower()}"] = f"AFTER {when} ON {_LEADS} BEGIN {'; '.join(body)}; END"
        for table, name in _STAMPED.items():
            restamp = f"UPDATE derived_stamp SET stamp = random() WHERE name = '{name}'"
            triggers[f"{table}_{event.lower()}"] = f"AFTER {event} ON {table} BEGIN {restamp}; END"
    return {name: f"CREATE TRIGGER derived_{name} {text}" for name, text in triggers.items()}


def _postgresql_triggers() -> dict[str, str]:
    """Statement triggers: row triggers are many times slower on bulk writes."""
    sources = {
        "INSERT": ("NEW TABLE AS added", "FROM added"),
        "UPDATE": (
            "OLD TABLE AS removed NEW TABLE AS added",
            "FROM removed FULL JOIN added ON removed.id = added.id",
        ),
        "DELETE": ("OLD TABLE AS removed", "FROM removed"),
    }
    triggers = {}
    for event, (tables, source) in sources.items():
        announce = event_triggers.statement(*_sides(event, "removed", "added"), source)
        steps = [*_on_write(event, "removed", "added", source), announce]
        triggers[f"lead_{event.lower()}"] = (
            f"AFTER {event} ON {_LEADS} REFERENCING {tables}",
            # EXECUTE plans each time: a plan kept from a one-row write would not suit a million.
            "; ".join(f"EXECUTE $q${step}$q$" for step in steps),
        )
    triggers["lead_revision"] = (
        f"BEFORE UPDATE ON {_LEADS} FOR EACH ROW WHEN {_differs('OLD', 'NEW', _CONTENT)}",
        f"NEW.revision = {_next_revision()}; NEW.needs_scoring = TRUE",
    )
    triggers["lead_truncate"] = (
        f"AFTER TRUNCATE ON {_LEADS}",
        "UPDATE derived_state SET recounts_due = recounts_due + 1; DELETE FROM derived_search;"
        f" TRUNCATE {', '.join(sighting_tables.TABLES)}",
    )
    for table, name in _STAMPED.items():
        triggers[table] = (
            f"AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON {table}",
            f"UPDATE derived_stamp SET stamp = random() * 9e15 WHERE name = '{name}'",
        )
    return {
        name: f"CREATE FUNCTION derived_{name}() RETURNS trigger LANGUAGE plpgsql AS"
        f" $$ BEGIN {body}; RETURN NEW; END $$;"
        f" CREATE TRIGGER derived_{name} {when} EXECUTE FUNCTION derived_{name}()"
        for name, (when, body) in triggers.items()
    }


def _triggers() -> dict[str, str]:
    return _postgresql_triggers() if sql.on_postgresql() else _sqlite_triggers()


def _installed_triggers() -> set[str]:
    if sql.on_postgresql():
        found = sql.rows("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
    else:
        found = sql.rows("SELECT name FROM sqlite_master WHERE type = 'trigger'")
    return {name.removeprefix("derived_") for (name,) in found if name.startswith("derived_")}


def _signature() -> int:
    return zlib.crc32(repr([_tables(), _triggers()]).encode())


def is_installed() -> bool:
    return _installed_triggers() == set(_triggers()) and sql.stamp("schema") == _signature()


def drop_triggers() -> None:
    for name in _installed_triggers() | set(_triggers()):
        if sql.on_postgresql():
            sql.run(f"DROP FUNCTION IF EXISTS derived_{name} CASCADE")
        else:
            sql.run(f"DROP TRIGGER IF EXISTS derived_{name}")


def _rebuild_tables() -> None:
    """Their columns follow the declared fields."""
    for table in ("derived_change", "derived_unindexed", "derived_search", *sighting_tables.TABLES):
        sql.run(f"DROP TABLE IF EXISTS {table}")
    for statement in _tables():
        sql.run(statement)


def install(new_stamp: int) -> None:
    """Anything may have changed while the triggers were away, so all that is derived is due again."""
    drop_triggers()
    _rebuild_tables()
    for statement in _triggers().values():
        sql.run(statement)
    sql.run(
        "INSERT INTO derived_state"
        " SELECT (SELECT coalesce(max(model_version), 0) + 1 FROM classifier_event),"
        " 0, '', 0, 0 WHERE NOT EXISTS (SELECT 1 FROM derived_state)"
    )
    sql.run("UPDATE derived_state SET recounts_due = recounts_due + 1")
    sql.run("DELETE FROM derived_stamp")
    stamps = dict.fromkeys(_STAMPED.values(), new_stamp) | {"schema": _signature()}
    sql.insert("derived_stamp", ["name", "stamp"], stamps.items())
    sql.run(f"INSERT INTO derived_unindexed (lead_id) SELECT id FROM {_LEADS} ORDER BY id")
    sighting_tables.queue_all()
