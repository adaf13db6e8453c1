"""All that has happened to one lead, newest first."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType

from classifier.models import LabelEvent, Lead

_SHOWN = 100


@dataclass(frozen=True)
class Entry:
    kind: str
    at: datetime
    record: Any


def timeline(lead: Lead) -> list[Entry]:
    edits = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Lead), object_id=str(lead.pk), action_flag=CHANGE
    )
    records: dict[str, Any] = {
        "check": lead.checks.select_related("user"),
        "dispute": lead.disputes.select_related("user"),
        "label": LabelEvent.objects.filter(lead=lead).select_related("action__user", "action__token"),
    }
    entries = [Entry("received", lead.created_at, lead)]
    for kind, found in records.items():
        entries += [Entry(kind, record.created_at, record) for record in found.order_by("-id")[:_SHOWN]]
    entries += [Entry("edit", edit.action_time, edit) for edit in edits.select_related("user")[:_SHOWN]]
    return sorted(entries, key=lambda entry: (entry.kind != "received", entry.at), reverse=True)
