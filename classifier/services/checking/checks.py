"""Scoring leads, and storing a lead with its check."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from classifier.evidence.batch import Facts
from classifier.evidence.flags import DERIVED_FROM
from classifier.fields import PUBLIC_FIELDS
from classifier.learning import live
from classifier.models import Check, LabelAction, Lead
from classifier.models.lead import derive_flags
from classifier.scoring.explanation import Explanation, explain, explain_fully
from classifier.services import Refusal
from classifier.services.checking import verdicts
from classifier.services.checking.batching import Batcher


@dataclass(frozen=True)
class FlagCounts:
    """All that the four-flag table is drawn from."""

    leads: list[int]  # by class
    counts: list[list[list[int]]]  # by flag, value (no, yes) and class
    alpha: float


@dataclass(frozen=True)
class Result:
    """A stored check is this as JSON, so a field added here needs a default."""

    verdict: str
    provisional: bool
    stale: bool
    model_version: int
    facts: Facts
    derived: tuple[str, ...]  # the flags that were not given
    explanation: Explanation
    hits: tuple[verdicts.Hit, ...]
    table: FlagCounts
    thresholds: tuple[float, float]


class DifferentContent(Refusal):
    def __init__(self, fields: list[str]) -> None:
        super().__init__(_("A lead with this id is stored, with a different %s.") % ", ".join(fields))
        self.fields = fields


def flag_counts(now: live.Live) -> FlagCounts:
    return FlagCounts(now.model.counts.leads.tolist(), now.model.counts.flags.tolist(), now.model.alpha)


def _scored(leads: Sequence[Lead], fully: bool) -> tuple[live.Live, list[Result]]:
    derive_flags([lead for lead in leads if lead.pk is None])
    rows = [lead.facts for lead in leads]
    with live.current() as now:
        explanations = [explain_fully(now.model, row) for row in rows] if fully else explain(now.model, rows)
        table = flag_counts(now)
    decisions = verdicts.decide(now, rows, [explanation.p_fake for explanation in explanations])
    return now, [
        Result(
            verdict=decision.verdict,
            provisional=now.provisional,
            stale=now.stale,
            model_version=now.version,
            facts=row,
            derived=tuple(flag for flag in DERIVED_FROM if not lead.is_given(flag)),
            explanation=explanation,
            hits=decision.hits,
            table=table,
            thresholds=(now.settings.real_threshold, now.settings.fake_threshold),
        )
        for lead, row, explanation, decision in zip(leads, rows, explanations, decisions)
    ]


def score(leads: Sequence[Lead], fully: bool = False) -> list[Result]:
    """Nothing is stored. `fully` adds what only pages show."""
    return _scored(leads, fully)[1]


# For callers outside a transaction, since another thread may do the work.
score_one: Batcher[Lead, Result] = Batcher(score)


@cache
def _codec() -> Any:
    from pydantic import TypeAdapter  # slow to import, and most commands never need it

    return TypeAdapter(Result)


def as_json(result: Result) -> Any:
    """The facts go by name, so that a stored check still opens when a field has been added."""
    stored = _codec().dump_python(result, mode="json")
    return stored | {"facts": dict(zip(Facts._fields, stored["facts"]))}


def result_of(check: Check) -> Result:
    result: Result = _codec().validate_python(check.result)
    return result


def _same_lead(lead: Lead) -> Lead | None:
    """The stored lead with this one's id, provided it says the same."""
    stored = Lead.objects.filter(external_id=lead.external_id).first() if lead.external_id else None
    if stored is not None:
        # A label may have been given since, and the lexicon may have grown.
        compared = [
            name
            for name in PUBLIC_FIELDS
            if (lead.label if name == "label" else lead.is_given(name) or stored.is_given(name))
        ]
        blank = {"details": ""}
        if different := [
            name
            for name in compared
            if getattr(lead, name) != getattr(stored, name)
            and {getattr(lead, name), getattr(stored, name)} != {None, blank.get(name)}
        ]:
            raise DifferentContent(different)
    return stored


def _earlier_check(lead: Lead, submission: str | None, result: Result) -> Check | None:
    if submission and (check := Check.objects.filter(submission=submission).first()):
        return check
    if stored := _same_lead(lead):
        return stored.checks.order_by("id").first() or Check.objects.create(
            lead=stored, result=as_json(result)
        )
    return None


def submit(
    lead: Lead, user: Any = None, submission: str | None = None, labelled_by: LabelAction | None = None
) -> tuple[Check, bool]:
    """Check and store a new lead; sent again, it gets its first check. Also says whether it was new."""
    now, [result] = _scored([lead], fully=True)
    if earlier := _earlier_check(lead, submission, result):
        return earlier, False
    try:
        with transaction.atomic():
            if labelled_by:
                labelled_by.save()
            lead.submitted_by, lead.label_action = user, labelled_by
            lead.save(force_insert=True)
            [standing] = verdicts.standings(now, [lead.pk], [result.verdict], [result.explanation.p_fake])
            if lead.label:
                standing = standing._replace(queue_reason=None, random_share=None)
            Lead.objects.filter(pk=lead.pk).update(**standing._asdict(), needs_scoring=False)
            return Check.objects.create(
                lead=lead, user=user, submission=submission, result=as_json(result)
            ), True
    except IntegrityError:  # its twin arrived at the same moment
        if earlier := _earlier_check(lead, submission, result):
            return earlier, False
        raise
