"""Old events keep their cursors, and sites hear of the verdicts that moved before there were events for that."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery
from django.db.models.fields.json import KT


def _write_waiting_changes(connection: Any) -> None:
    if "derived_change" not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, "derived_change")
        if "lead_id" in [column.name for column in columns]:
            cursor.execute(
                "INSERT INTO classifier_event"
                " (kind, lead_id, external_id, old, new, deleted, action_id, created_at, model_version)"
                " SELECT 'label', lead_id, external_id, old_label, new_label, deleted, action_id, created_at, 0"
                " FROM derived_change WHERE coalesce(old_label, '') <> coalesce(new_label, '') ORDER BY id"
            )
            cursor.execute("DROP TABLE derived_change")


def forwards(apps: Any, editor: Any) -> None:
    leads, checks, events = (
        apps.get_model("classifier", name).objects for name in ("Lead", "Check", "Event")
    )
    _write_waiting_changes(editor.connection)
    verdict_now = leads.filter(pk=OuterRef("lead_id")).values("verdict")
    events.filter(new=None, deleted=False).update(verdict=Subquery(verdict_now))
    events.update(cursor=F("id"))

    leads.filter(pk__in=checks.values("lead_id")).update(answered=True)
    given = checks.filter(lead=OuterRef("pk")).order_by("-id").values(given=KT("result__verdict"))[:1]
    moved = leads.filter(answered=True, label=None, verdict__isnull=False).exclude(verdict=Subquery(given))
    events.bulk_create(
        (
            events.model(
                kind="verdict",
                lead_id=key,
                external_id=external_id,
                verdict=verdict,
                deleted=False,
                model_version=0,
            )
            for key, external_id, verdict in moved.order_by("id").values_list("id", "external_id", "verdict")
        ),
        batch_size=1000,
    )


def backwards(apps: Any, editor: Any) -> None:
    apps.get_model("classifier", "Event").objects.filter(kind="verdict").delete()


class Migration(migrations.Migration):
    dependencies = [("classifier", "0013_events_and_webhooks")]

    operations = [migrations.RunPython(forwards, backwards)]
