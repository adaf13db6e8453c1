"""Rules and their hits in words."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.display import phrases
from classifier.models import Rule, Verdict
from classifier.models.rules import Condition
from classifier.services.rules.hits import CODES, Hit, Tally
from classifier.services.rules.matching import rulebook
from classifier.services.rules.subjects import WORDING


def conditions(written: tuple[Condition, ...]) -> list[str]:
    subjects, said = rulebook().subjects, []
    for condition in written:
        subject = subjects.get(condition.field)
        words = _("%(field)s is not %(value)s") if condition.negated else _("%(field)s: %(value)s")
        value = {"yes": phrases.flag_value(True), "no": phrases.flag_value(False)}.get(
            condition.value, condition.value
        )
        said.append(words % {"field": subject.title if subject else _("A deleted field"), "value": value})
    return said


@dataclass(frozen=True)
class ShownHit:
    headline: str
    name: str
    found: str
    reason: str


def shown_hit(hit: Hit, verdict: str) -> ShownHit:
    """A rule need not have had its way: a starter rule, for one, leaves a fake verdict as it is."""
    subject, found = rulebook().subjects.get(hit.kind), hit.value
    if found and hit.kind.startswith(WORDING):
        found = f"“{found}”"
    elif found and subject:
        [found] = conditions((Condition(hit.kind, found),))
    own = f"{hit.list}_rule"
    name = hit.name or ("" if hit.code in (own, "") else str(CODES.get(hit.code, "")))
    is_overruled = hit.list == "review" and verdict != Verdict.REVIEW
    headline = _("Also matches a review rule") if is_overruled else str(CODES[own])
    return ShownHit(headline, name, found, "" if hit.reason == name else hit.reason)


def hit_count(tally: Tally) -> str:
    return f"{len(tally.lead_ids):,}" + "+" * (not tally.is_whole)


def agreement(tally: Tally) -> str:
    if not tally.judged:
        return "–"
    return _("%(agreed)s of %(judged)s labelled") % {"agreed": tally.agreed, "judged": tally.judged}


def state(rule: Rule, tally: Tally) -> str:
    if not rule.is_on:
        return _("Switched off")
    if rule.has_expired:
        return _("Expired")
    if not any(ready.criteria for ready in rulebook().ready([rule.pk])):
        return _("Can no longer match")
    return _("Proposes its retirement") if tally.should_retire else _("In force")
