"""The statement by which a trigger on the leads writes their events."""

from classifier.models.events import Event

WATCHED = ("label", "verdict")
_EVENTS = Event._meta.db_table


def statement(old: str | None, new: str | None, source: str) -> str:
    """`old` and `new` name the rows, None for an insert and a delete. `source` is the FROM clause, if any.

    Every change of a label is an event. A change of a verdict is one only if somebody knows of the lead,
    from an answer or from an earlier event: a refit says nothing about an old import.
    """

    def of(row: str | None, column: str) -> str:
        return f"{row}.{column}" if row else "NULL"

    def latest(column: str) -> str:
        return f"coalesce({of(new, column)}, {of(old, column)})"

    relabelled = f"coalesce({of(old, 'label')}, '') <> coalesce({of(new, 'label')}, '')"
    is_event, action = relabelled, of(new, "label_action_id")
    if old:
        is_known = f"({old}.answered OR EXISTS (SELECT 1 FROM {_EVENTS} WHERE lead_id = {old}.id))"
        moved = f"coalesce({old}.verdict, 'review') <> coalesce({new}.verdict, 'review')" if new else "TRUE"
        is_event += f" OR {old}.label IS NULL AND {moved} AND {is_known}"
    if old and new:
        action = f"CASE WHEN {relabelled} THEN nullif({action}, coalesce({old}.label_action_id, 0)) END"
    elif old:  # unless the deleter has signed the row, its action is whoever labelled it
        action = (
            f"(SELECT id FROM classifier_labelaction WHERE id = {old}.label_action_id AND source = 'delete')"
        )
    values = {
        "kind": f"CASE WHEN {relabelled} THEN '{Event.Kind.LABEL}' ELSE '{Event.Kind.VERDICT}' END",
        "lead_id": latest("id"),
        "external_id": f"{new or old}.external_id",
        "old": of(old, "label"),
        "new": of(new, "label"),
        "deleted": str(new is None),
        "action_id": action,
        "model_version": "(SELECT version + 1 FROM derived_state)",
        **{
            name: f"CASE WHEN {new}.label IS NULL THEN {new}.{name} END"
            for name in ("verdict", "reasons")
            if new
        },
    }
    columns, selected = ", ".join(values), ", ".join(values.values())
    return f"INSERT INTO {_EVENTS} ({columns}) SELECT {selected} {source} WHERE {is_event}"
