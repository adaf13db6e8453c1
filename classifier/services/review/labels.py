"""Giving labels, saying what the model learned from them, and taking them back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from classifier.learning import learner, live
from classifier.models import Event, FittedWeights, Label, LabelAction, LabelEvent, Lead, Origin, sql
from classifier.services import Refusal
from classifier.services.checking import rescoring
from classifier.services.checking.checks import FlagCounts, flag_counts
from classifier.services.review import queue


class Conflict(Refusal):
    """Given a `reviewer`, a colleague's hold on the lead may be the cause."""

    def __init__(self, lead_id: int, reviewer: Any = None) -> None:
        lead = Lead.objects.filter(pk=lead_id).first()
        if lead is None:
            message = _("Lead %(number)s has been deleted. Nothing was saved.")
        elif reviewer and lead.claimed_by_id not in (None, reviewer.pk):
            message = _("Conflict: lead %(number)s is now with another reviewer. Nothing was saved.")
        else:
            message = _(
                "Conflict: lead %(number)s was changed by someone else, and its label is now “%(label)s”."
                " Nothing was overwritten."
            )
        label = Label(lead.label).label if lead and lead.label else _("No label")
        super().__init__(message % {"number": lead_id, "label": label})
        self.lead_id = lead_id


@dataclass(frozen=True)
class Receipt:
    action: LabelAction
    changed: int
    before: FlagCounts
    after: FlagCounts | None  # None while the model is catching up
    left: int = 0  # leads of the step that were not the user's to change


def counts_now() -> FlagCounts | None:
    with live.current() as now:
        return None if now.stale else flag_counts(now)


def lock_unchanged(revisions: Mapping[int, int]) -> None:
    """Within a transaction: hold these leads, which must still be as their reader saw them."""
    held = Lead.objects.filter(pk__in=revisions).order_by("id").select_for_update()
    found = dict(held.values_list("id", "revision"))
    for lead_id, revision in revisions.items():
        if found.get(lead_id) != revision:
            raise Conflict(lead_id)


def _set_label(leads: Any, label: str | None, action: LabelAction, origin: Origin | None = None) -> int:
    changing = leads.exclude(label=label)
    return int(changing.label_as(label, origin, label_action=action, claimed_by=None, claimed_until=None))


def _set_labels(chosen: Mapping[int, str | None], action: LabelAction, origin: Origin | None = None) -> int:
    return sum(
        _set_label(Lead.objects.filter(pk__in=ids), label, action, origin)
        for label in set(chosen.values())
        for ids in sql.chunks(lead_id for lead_id in chosen if chosen[lead_id] == label)
    )


def _receipt(action: LabelAction, changed: int, before: FlagCounts, reopened: bool, left: int = 0) -> Receipt:
    after = counts_now()
    if reopened and after:
        rescoring.rescore(Lead.objects.filter(pk__in=action.events.values("lead_id")))
    return Receipt(action, changed, before, after, left)


def _save(action: LabelAction, label: str | None) -> None:
    if label != Label.FAKE:
        action.reason = ""
    action.save()


def counts_before() -> FlagCounts:
    with live.current() as now:
        return flag_counts(now)


def relabel(
    leads: QuerySet[Lead], label: str | None, action: LabelAction, revisions: Mapping[int, int] | None = None
) -> Receipt:
    """`action` is unsaved, and says who and why. With `revisions`, all or none of the leads change."""
    before = counts_before()
    with transaction.atomic():
        if revisions:
            lock_unchanged(revisions)
        _save(action, label)
        changed = _set_label(leads, label, action)
    return _receipt(action, changed, before, reopened=label is None)


def relabel_each(chosen: Mapping[Lead, str | None], action: LabelAction) -> Receipt:
    """Give each lead its label, or none of them if one has changed since it was read."""
    before = counts_before()
    with transaction.atomic():
        lock_unchanged({lead.pk: lead.revision for lead in chosen})
        action.save()
        changed = _set_labels({lead.pk: label for lead, label in chosen.items()}, action)
    return _receipt(action, changed, before, reopened=None in chosen.values())


def _same_step(lead_id: int, revision: int, label: str, action: LabelAction) -> LabelAction | None:
    """The step that gave this very label, if it has already arrived."""
    same = {"label_action__user": action.user, "label_action__source": action.source, "label": label}
    lead = Lead.objects.filter(pk=lead_id, revision__gt=revision, **same).first()
    return lead.label_action if lead and lead.label_action.note == action.note else None


def label_open_lead(
    lead_id: int, revision: int, label: str, action: LabelAction, group: Collection[int] = ()
) -> Receipt:
    """The desk's way: label the lead on screen and, of its `group`, all that no colleague holds.

    The group may be of any size. Changing a label that a lead already has is for admin.
    """
    before, others = counts_before(), set(group) - {lead_id}
    with transaction.atomic():
        free = queue.lock_free(action.user, {lead_id, *others})
        if lead_id not in free:
            if earlier := _same_step(lead_id, revision, label, action):
                return Receipt(earlier, 1, before, before)
            raise Conflict(lead_id, action.user)
        lock_unchanged({lead_id: revision})
        _save(action, label)
        changed = _set_labels({lead_id: label}, action, Origin.ASKED)
        changed += _set_labels(dict.fromkeys(others.intersection(free), label), action, Origin.PICKED)
    return _receipt(action, changed, before, reopened=False, left=1 + len(others) - changed)


def label_free(ids: Collection[int], label: str, action: LabelAction) -> int:
    """Within a transaction: label those of a group that have no label and are with no colleague."""
    free = queue.lock_free(action.user, ids)
    _save(action, label)
    return _set_labels(dict.fromkeys(free, label), action, Origin.PICKED)


def delete(leads: QuerySet[Lead], user_id: int | None) -> None:
    """Delete leads, so that the label history says who did."""
    with transaction.atomic():
        doomed = Lead.objects.filter(pk__in=list(leads.select_for_update().values_list("id", flat=True)))
        action = LabelAction.objects.create(user_id=user_id, source=LabelAction.Source.DELETE)
        doomed.exclude(label=None).update(label_action=action)
        doomed.only("id").delete()


def _drop_weights_fitted_since(events: list[Event]) -> None:
    """If nothing else was learned meanwhile, the earlier weights are right again."""
    if not LabelEvent.objects.filter(pk__gt=max(event.pk for event in events)).exists():
        FittedWeights.objects.filter(model_version__gte=min(event.model_version for event in events)).delete()


def undo(action: LabelAction, user: Any, to_hold: int | None = None) -> Receipt:
    """Give a step's leads their earlier labels back, but for those relabelled or deleted since.

    The lead `to_hold` goes straight back to the user, before a colleague can be dealt it.
    """
    learner.drain()
    before = counts_before()
    events = list(action.events.all())
    with transaction.atomic():
        held = Lead.objects.filter(pk__in=action.events.values("lead_id")).order_by("id").select_for_update()
        found = set(held.values_list("id", "label", "label_action"))
        if not events or LabelAction.objects.filter(undoes=action).exists():
            raise Refusal(_("There is nothing to undo."))
        earlier = {
            event.lead_id: event.old for event in events if (event.lead_id, event.new, action.pk) in found
        }
        if not earlier:
            raise Conflict(events[0].lead_id)
        _drop_weights_fitted_since(events)
        reversal = LabelAction.objects.create(user=user, source=LabelAction.Source.UNDO, undoes=action)
        changed = _set_labels(earlier, reversal)
        queue.claim(user, [to_hold] if to_hold else [])
    return _receipt(reversal, changed, before, reopened=True, left=len(events) - changed)
