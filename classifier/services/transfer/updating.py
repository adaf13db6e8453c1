"""Writing a file's changes to stored leads, and keeping what undo needs."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation

from classifier.evidence.folding import fold
from classifier.files import lead_cells
from classifier.models import FilePart, Job, Label, LabelAction, Lead, Origin, sql
from classifier.models.derivation import GIVEN
from classifier.services.jobs import stored_files
from classifier.services.transfer.differences import Change, Difference, Fate

Values = dict[str, Any]
_SIGNATURE = ("label_action", "claimed_by", "claimed_until")


def _as_json(value: Any) -> str:
    return json.dumps(value, default=datetime.isoformat)


def write(values_by_lead: Mapping[int, Values]) -> None:
    """Leads that get the same values, as those of a list of labels do, share a statement."""
    groups = defaultdict(list)
    for lead_id, values in values_by_lead.items():
        groups[_as_json(values)].append(lead_id)
    for ids in groups.values():
        leads, values = Lead.objects.filter(pk__in=ids), values_by_lead[ids[0]]
        leads.update(**values)
        for flag, given in GIVEN.items():
            if values.get(given) is False:
                leads.derive_again(flag)


def _write_undoably(job: Job, leads: Mapping[int, Values], values_by_lead: Mapping[int, Values]) -> None:
    if not values_by_lead:
        return
    write(values_by_lead)
    replaced = [
        {
            "id": lead_id,
            "revision": revision,
            "earlier_revision": leads[lead_id]["revision"],
            "before": {
                name: leads[lead_id][name] for name in values_by_lead[lead_id] if name not in _SIGNATURE
            },
        }
        for lead_id, revision in Lead.objects.filter(pk__in=values_by_lead).values_list("id", "revision")
    ]
    stored_files.store_blocks(job, FilePart.Role.REPLACED, [_as_json(replaced).encode()])


def _held(lead_ids: Iterable[int], **conditions: Any) -> dict[int, Values]:
    leads = Lead.objects.filter(pk__in=lead_ids, **conditions).order_by("id").select_for_update()
    return {lead["id"]: lead for lead in leads.values("id", "revision", "label_origin", *lead_cells.STORED)}


def mark_complete(job: Job, lead_ids: Iterable[int]) -> None:
    """These leads' labels were picked, but have turned out to be part of a whole history."""
    for ids in sql.chunks(lead_ids):
        with transaction.atomic():
            leads = _held(ids, label_origin=Origin.PICKED)
            _write_undoably(job, leads, {lead_id: {"label_origin": Origin.COMPLETE} for lead_id in leads})


@cache
def _reasons_by_spelling() -> dict[str, str]:
    found = {fold(reason): reason for reason in LabelAction.Reason.values}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {fold(str(title)): reason for reason, title in LabelAction.Reason.choices}
    return found


@dataclass(frozen=True)
class Rule:
    """Which changes to write, and in whose name."""

    user_id: int | None
    origin: str  # for leads that get their first label
    fates: tuple[Fate, ...]
    fills_labels: bool = False  # whatever `fates` are, a lead without a label takes the file's

    def takes(self, change: Change) -> bool:
        fills = self.fills_labels and change.fate == Fate.CHANGED and change.column == "label"
        return change.fate in self.fates or (fills and not change.stored)


class _Update:
    """The changes to some leads, gathered while they are held."""

    def __init__(self, rule: Rule, lead_ids: Iterable[int]) -> None:
        self.rule, self.leads, self._fields = rule, _held(lead_ids), lead_cells.by_column()
        self.values: dict[int, Values] = defaultdict(dict)
        self._actions: dict[tuple[str, str], int] = {}

    def _action(self, label: str | None, said: str) -> int:
        """A reason that is none of ours is kept as the note."""
        reason = _reasons_by_spelling().get(fold(said), "") if label == Label.FAKE else ""
        note = "" if reason else said
        if (reason, note) not in self._actions:
            self._actions[reason, note] = LabelAction.objects.create(
                user_id=self.rule.user_id, source=LabelAction.Source.IMPORT, reason=reason, note=note
            ).pk
        return self._actions[reason, note]

    def _is_barred(self, lead: Values, change: Change) -> bool:
        """Another row has set this cell of the same lead, or another lead has this id."""
        if self.values.get(lead["id"], {}).keys() & change.values.keys() - {"fields"}:
            return True
        key = change.values.get("external_id")
        return bool(key) and Lead.objects.filter(external_id=key).exists()

    def _gather(self, lead: Values, change: Change, reason: str) -> None:
        values = self.values[lead["id"]]
        if "fields" in change.values:
            values["fields"] = values.get("fields", lead["fields"]) | change.values["fields"]
            return
        values |= change.values
        if "label" in change.values:
            label = values["label"]
            values["label_origin"] = label and (lead["label_origin"] if lead["label"] else self.rule.origin)
            values |= dict.fromkeys(_SIGNATURE) | {"label_action": self._action(label, reason)}

    def _settled(self, lead: Values | None, change: Change, reason: str) -> Change:
        if lead is None or change.column not in self._fields:
            return replace(change, fate=Fate.CONFLICT)
        field = self._fields[change.column]
        [stored] = lead_cells.stated(lead_cells.columns_of([lead], lead_cells.names_behind(field)), field)
        if stored != change.in_file:
            # Only a value that the user was shown is ever overwritten.
            if stored != change.stored or self._is_barred(lead, change):
                return replace(change, stored=stored, fate=Fate.CONFLICT)
            self._gather(lead, change, reason)
        return replace(change, fate=Fate.UPDATED)

    def add(self, row: Difference) -> Difference:
        lead = self.leads.get(row.lead_id or 0)
        changes = [self._settled(lead, c, row.reason) if self.rule.takes(c) else c for c in row.changes]
        return replace(row, lead_id=row.lead_id if lead else None, changes=tuple(changes))


def apply(job: Job, rows: list[Difference], rule: Rule) -> list[Difference]:
    """Within a transaction: write what the rule takes, and return the rows as they then stand."""
    due = {row.row: row.lead_id for row in rows if row.lead_id and any(map(rule.takes, row.changes))}
    if not due:
        return rows
    update = _Update(rule, due.values())
    rows = [update.add(row) if row.row in due else row for row in rows]
    _write_undoably(job, update.leads, update.values)
    return rows
