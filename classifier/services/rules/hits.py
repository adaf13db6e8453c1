"""A rule's hit as a result names it, and the record of hits that shows how often people agreed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from classifier.models import Label, Rule, RuleHit

MOST_COUNTED = 1000
# A starter rule proposes its retirement once this share of its latest labelled hits were real.
_OVERRULED_SHARE, _FEWEST_JUDGED, _LATEST_JUDGED = 0.8, 10, 50

CODES: dict[str, Any] = {
    "block_rule": _("Blocked by a rule"),
    "review_rule": _("Sent to review by a rule"),
    "allow_rule": _("Allowed by a rule"),
    "campaign": _("Part of a campaign"),
    **dict(Rule.Starter.choices),
}


@dataclass(frozen=True)
class Hit:
    """Checks store this, so a field added here needs a default."""

    list: str  # the rule's action
    kind: str  # the field of the condition that found the lead
    value: str  # what it found there; of a value with several contacts, the one that hit
    reason: str
    rule: int | None = None
    name: str = ""
    code: str = ""


def record(hits_by_lead: Mapping[int, Iterable[Hit]]) -> None:
    pairs = {(hit.rule, lead) for lead, hits in hits_by_lead.items() for hit in hits if hit.rule}
    rows = [RuleHit(rule_id=rule, lead_id=lead) for rule, lead in sorted(pairs)]
    RuleHit.objects.bulk_create(rows, ignore_conflicts=True)


@dataclass(frozen=True)
class Tally:
    """Of a rule's latest hits, up to `MOST_COUNTED`."""

    lead_ids: tuple[int, ...]  # newest first
    agreed: int
    overruled: int
    should_retire: bool

    @property
    def judged(self) -> int:
        return self.agreed + self.overruled

    @property
    def is_whole(self) -> bool:
        return len(self.lead_ids) < MOST_COUNTED


def overruling_label(action: str) -> Label:
    return Label.FAKE if action == Rule.Action.ALLOW else Label.REAL


def tally(rule: Rule) -> Tally:
    labels = dict(rule.hits.order_by("-lead_id").values_list("lead_id", "lead__label")[:MOST_COUNTED])
    overruled = [label == overruling_label(rule.action) for label in labels.values() if label]
    latest = overruled[:_LATEST_JUDGED]
    is_unwanted = len(latest) >= _FEWEST_JUDGED and sum(latest) >= _OVERRULED_SHARE * len(latest)
    should_retire = is_unwanted and bool(rule.starter) and rule.is_on and not rule.has_expired
    return Tally(tuple(labels), overruled.count(False), overruled.count(True), should_retire)


def proposed_retirements() -> list[tuple[Rule, Tally]]:
    """The starter rules that this site's reviewers keep overruling."""
    starters = Rule.objects.filter(starter__in=Rule.Starter.values).order_by("id")
    return [(rule, found) for rule in starters if (found := tally(rule)).should_retire]
