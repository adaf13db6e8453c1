"""Searching the rules for a contact."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from classifier.evidence.placeholders import ERASED
from classifier.models import Rule, sql
from classifier.models.rules import MAX_TEXT_LENGTH, Condition
from classifier.services.jobs.records.erasure import Place
from classifier.services.privacy.subject import Subject
from classifier.services.privacy.traces import Trace, named, sample
from classifier.services.rules.subjects import subjects


def _without(subject: Subject, condition: Condition) -> Condition:
    """The condition's other contacts stay in force."""
    tested = subjects(subject.region, subject.site_fields).get(condition.field)
    parts = tested.read(condition.value) if tested and tested.read else {}
    kept = [part for key, part in parts.items() if key not in subject.keys and not subject.is_in(part)]
    if len(kept) == len(parts) and not subject.is_in(condition.value):
        return condition
    return replace(condition, value=",".join(kept) or ERASED)


def _rewrite(rule: Rule, conditions: list[Condition], name: str, reason: str) -> None:
    """Less one of its conditions a rule would hit more leads, so it is switched off for an admin to mend."""
    is_whole = all(condition.value != ERASED for condition in conditions)
    if not is_whole and len(conditions) == 1:
        rule.delete()
        return
    rule.conditions, rule.name, rule.reason, rule.is_on = conditions, name, reason, rule.is_on and is_whole
    rule.save()


def in_rules(subject: Subject) -> Iterator[Trace]:
    for page in sql.pages(Rule.objects.all()):
        for rule in page:
            conditions = [_without(subject, condition) for condition in rule.conditions]
            name, reason = (subject.scrubbed(text)[:MAX_TEXT_LENGTH] for text in (rule.name, rule.reason))
            if (tuple(conditions), name, reason) != (rule.conditions, rule.name, rule.reason):
                values = (condition.value for condition in rule.conditions)
                shown = sample(subject, rule.get_action_display(), *values, rule.name, rule.reason)
                erase = partial(_rewrite, rule, conditions, name, reason)
                yield Trace(Place.RULES, named(Rule, rule.pk), shown, erase)
