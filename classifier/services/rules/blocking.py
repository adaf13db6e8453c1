"""Blocking, in one step, something that a lead shows."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from classifier.evidence.contacts import contacts_in, contacts_in_phone_field
from classifier.models import Lead, Rule, Settings
from classifier.models.rules import Condition
from classifier.services.rules import editing, trial

_MOST_OFFERED = 6


def offers(lead: Lead) -> list[Condition]:
    """Its phones and domains, those of the phone field first. Nothing that anybody might write."""
    region = Settings.load().phone_region
    found = [*contacts_in_phone_field(lead.phone, region)]
    found += [
        one for text in (lead.product, lead.details, lead.company) for one in contacts_in(text or "", region)
    ]
    offered = (
        Condition(one.kind, one.key) for one in found if one.kind in ("phone", "domain") and one.identity
    )
    return list(dict.fromkeys(offered))[:_MOST_OFFERED]


@dataclass(frozen=True)
class Blocking:
    rule: Rule  # not stored, if it has to be confirmed
    tried: trial.Trial


def block(condition: Condition, lead_id: int, user: Any, is_confirmed: bool) -> Blocking:
    """A rule that would hit a lead labelled real is stored only once that has been confirmed."""
    name = _("Blocked at the desk, from lead %(number)s") % {"number": lead_id}
    rule = Rule(name=name, added_by=user)
    rule.conditions = [condition]
    editing.check(rule)
    tried = trial.try_out(rule)
    if is_confirmed or not tried.real.hit:
        editing.save(rule)
    return Blocking(rule, tried)
