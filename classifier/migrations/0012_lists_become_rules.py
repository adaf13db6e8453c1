"""Each list entry becomes a rule of one condition under its own number, and the starter rules are added."""

from typing import Any

from django.core.management.color import no_style
from django.db import migrations

STARTERS = [
    ("flood", "activity:phone_day", "5+"),
    ("flood", "activity:contact_day", "5+"),
    ("copied_text", "activity:copies_day", "3+"),
    *[
        (kind, f"wording:{kind}", "yes")
        for kind in ("advert", "advance_fee", "phishing", "test_post", "off_topic")
    ],
]


def only(field: str, value: str) -> list[dict[str, Any]]:
    return [{"field": field, "value": value, "negated": False}]


def make_rules(apps: Any, schema_editor: Any) -> None:
    rule, connection = apps.get_model("classifier", "Rule"), schema_editor.connection
    rule.objects.bulk_create(
        (
            rule(
                id=entry.id,
                action=entry.list,
                stored_conditions=only(entry.kind, entry.value),
                reason=entry.reason,
                expires_at=entry.expires_at,
                added_by_id=entry.added_by_id,
                added_at=entry.added_at,
            )
            for entry in apps.get_model("classifier", "ListEntry").objects.iterator()
        ),
        batch_size=2000,
    )
    for statement in connection.ops.sequence_reset_sql(no_style(), [rule]):
        schema_editor.execute(statement)
    for starter, field, value in STARTERS:
        rule.objects.create(starter=starter, action="review", stored_conditions=only(field, value))
    connection.check_constraints()  # PostgreSQL drops no table while checks of a related one are waiting


def make_entries(apps: Any, schema_editor: Any) -> None:
    """Going back keeps the rules that a list can hold."""
    rules, entry = apps.get_model("classifier", "Rule").objects, apps.get_model("classifier", "ListEntry")
    kinds = {"block": dict(entry._meta.get_field("kind").choices), "allow": ["phone"], "review": []}
    for rule in rules.filter(is_on=True).order_by("id"):
        [first, *others] = rule.stored_conditions
        if not others and not first["negated"] and first["field"] in kinds[rule.action]:
            kept = {name: getattr(rule, name) for name in ("reason", "expires_at", "added_by_id", "added_at")}
            entry.objects.create(list=rule.action, kind=first["field"], value=first["value"], **kept)
    rules.all().delete()
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("classifier", "0011_rules")]

    operations = [migrations.RunPython(make_rules, make_entries), migrations.DeleteModel("ListEntry")]
