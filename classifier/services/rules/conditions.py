"""A rule's conditions, made ready to be held against leads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from classifier.evidence.folding import fold
from classifier.evidence.phrases import Sought
from classifier.evidence.wording import wordings_in
from classifier.files import CellError, values
from classifier.models import Rule
from classifier.models.rules import Condition
from classifier.services import Refusal
from classifier.services.rules.keys import Parts
from classifier.services.rules.ranges import read_range
from classifier.services.rules.readings import PHRASES, SITE_FIELD, VERIFIED_PHONES, Readings
from classifier.services.rules.subjects import WORDING, Subject


@dataclass(frozen=True)
class Criterion:
    """With `parts`, the leads that may meet it can be looked up by key in its `source`."""

    subject: Subject
    negated: bool
    source: str = ""
    parts: Parts = field(default_factory=dict)

    def found(self, leads: Readings, lead: int) -> list[str]:
        """What a hit names, of a lead that has the value."""
        return [self.parts[key] for key in sorted(self.parts.keys() & leads.keys(self.source)[lead])]

    def among(self, leads: Readings, chosen: Sequence[int]) -> list[int]:
        """Those that meet it. A site's field that a lead lacks neither is nor is not the value."""
        if self.negated and self.source.startswith(SITE_FIELD):
            chosen = [lead for lead in chosen if leads.keys(self.source)[lead]]
        return [lead for lead in chosen if bool(self.found(leads, lead)) != self.negated]

    @property
    def meaning(self) -> set[object]:
        """Alike for two spellings of one condition, and a superset for a list of contacts."""
        return {(self.source, self.negated, key) for key in self.parts}

    @property
    def vouches(self) -> bool:
        return self.subject.vouches and not self.negated


class Phrase(Criterion):
    @cached_property
    def _sought(self) -> Sought:
        return Sought(self.parts.values())

    def found(self, leads: Readings, lead: int) -> list[str]:
        return [phrase for text in leads.prose(lead) for phrase, _start, _end in self._sought.spans_in(text)]

    @property
    def meaning(self) -> set[object]:
        return {(self.source, self.negated, fold(phrase)) for phrase in self.parts.values()}


@dataclass(frozen=True)
class Range(Criterion):
    """Yes is 1, and no is 0. A number that is not known is neither in a range nor outside it."""

    low: float = 1
    high: float = 1

    def found(self, leads: Readings, lead: int) -> list[str]:
        if (name := self.subject.field).startswith(WORDING):
            return [leads.batch.once(wordings_in)[name.removeprefix(WORDING)].get(lead, "")]
        number = leads.column(self.subject.column)[lead]
        return [("yes" if number else "no") if self.subject.is_yes_or_no else f"{round(number, 4):.12g}"]

    def among(self, leads: Readings, chosen: Sequence[int]) -> list[int]:
        numbers = leads.column(self.subject.column)
        if self.negated:
            meets = (numbers < self.low) | (numbers > self.high)
        else:
            meets = (numbers >= self.low) & (numbers <= self.high)
        if len(chosen) < len(meets):
            return [lead for lead in chosen if meets[lead]]
        return list(np.flatnonzero(meets).tolist())

    @property
    def meaning(self) -> set[object]:
        return {(self.subject.field, self.negated, self.low, self.high)}

    @property
    def vouches(self) -> bool:
        return self.subject.vouches and self.low == 1


def _never(subject: Subject) -> Refusal:
    return Refusal(f"{_('Nothing could ever match this value.')} {subject.title}: {subject.hint}")


def _answer(subject: Subject, condition: Condition) -> Range:
    try:
        answer = values.flag(condition.value)
    except CellError:
        answer = None
    if not isinstance(answer, bool):
        raise _never(subject)
    wanted = float(answer != condition.negated)
    return Range(subject, False, low=wanted, high=wanted)


def _range(subject: Subject, condition: Condition) -> Range:
    least, most = subject.bounds
    if not (ends := read_range(condition.value, percent=100 if most == 1 else 1)):
        raise _never(subject)
    low, high = max(ends[0], least), min(ends[1], most)
    if subject.is_count and low <= high:
        low, high = math.ceil(low), math.floor(high)
    if low > high or (condition.negated and (low, high) == subject.bounds):
        raise _never(subject)
    parts = {repr(low): condition.value} if subject.source and low == high else {}
    return Range(subject, condition.negated, subject.source, parts, low, high)


def criterion(condition: Condition, action: str, subjects: Mapping[str, Subject]) -> Criterion:
    """Refuses a condition that no lead could meet."""
    if (subject := subjects.get(condition.field)) is None:
        raise Refusal(_("The field that this condition tests no longer exists."))
    if subject.read is None:
        return (_answer if subject.is_yes_or_no else _range)(subject, condition)
    if not (parts := subject.read(condition.value)):
        raise _never(subject)
    # A phone that is only typed, or only mentioned, says nothing of who posted.
    is_trusted = action == Rule.Action.ALLOW and condition.field == "phone" and not condition.negated
    source = VERIFIED_PHONES if is_trusted else subject.source
    return (Phrase if source == PHRASES else Criterion)(subject, condition.negated, source, parts)


def criteria(rule: Rule, subjects: Mapping[str, Subject]) -> list[Criterion]:
    """The one that the rule is best looked up by comes first. Refuses a rule that may not be applied."""
    found = [criterion(condition, rule.action, subjects) for condition in rule.conditions]
    if not found:
        raise Refusal(_("A rule needs at least one condition."))
    if rule.action == Rule.Action.ALLOW and not any(one.vouches for one in found):
        raise Refusal(
            _(
                "An allow rule needs a condition that a poster cannot simply type: a verified phone,"
                " membership, or a site field that is an id or an IP address."
            )
        )
    return sorted(found, key=_cost)


def _cost(one: Criterion) -> tuple[object, ...]:
    """Many leads share a site field's value, and few a contact. An allowed phone must be named in its hit."""
    is_keyed = bool(one.parts) and not one.negated
    if not is_keyed:
        return True, not isinstance(one, Range), one.negated
    return (
        False,
        one.source != VERIFIED_PHONES,
        one.source.startswith(SITE_FIELD),
        one.source,
        sorted(one.parts),
    )
