"""Scoring leads, and storing a lead with its check."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from classifier.evidence.batch import Batched, Facts
from classifier.evidence.flags import DERIVED_FROM
from classifier.learning import live, store
from classifier.learning.learner import BACKLOG_BOUND
from classifier.models import Check, LabelAction, Lead
from classifier.models.lead import derive_flags
from classifier.scoring.explanation import Explanation, explain, explain_fully
from classifier.services import Refusal
from classifier.services.checking import activity, differences, holds, verdicts
from classifier.services.checking.activity import table as sightings
from classifier.services.checking.batching import Batcher
from classifier.services.feed import reasons
from classifier.services.metrics import counters
from classifier.services.rules import hits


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
    missing_labels: tuple[int, ...] = ()  # by class: the fair labels that would end "provisional"
    picked_labels: int = 0
    hold: str = ""  # why a stored lead stays in review; see `holds`
    reasons: str = ""  # codes for the buyer


class DifferentContent(Refusal):
    def __init__(self, fields: list[str]) -> None:
        super().__init__(_("A lead with this id is stored, with a different %s.") % ", ".join(fields))
        self.fields = fields


def flag_counts(now: live.Live) -> FlagCounts:
    return FlagCounts(now.model.counts.leads.tolist(), now.model.counts.flags.tolist(), now.model.alpha)


def _read(leads: Sequence[Lead]) -> tuple[Batched, activity.Arrivals | None]:
    """Leads that are not stored get the activity that they would arrive with. The rest keep theirs."""
    new = [lead for lead in leads if lead.pk is None]
    derive_flags(new)
    kinds = store.poll().kinds
    rows = Batched([lead.facts for lead in leads], kinds.region)
    if not new:
        return rows, None
    activity.catch_up()
    arrivals = activity.Arrivals.of(rows, kinds, list(map(sightings.arrival, leads)))
    rows.set_activity([was.activity if was.pk else now for was, now in zip(leads, arrivals.activity())])
    return rows, arrivals


def _scored(
    leads: Sequence[Lead], rows: Batched, fully: bool, bound: int = BACKLOG_BOUND
) -> tuple[live.Live, list[Result]]:
    facts = list(map(Facts._make, rows))
    with live.current(bound) as now:
        explanations = [explain_fully(now.model, row) for row in facts] if fully else explain(now.model, rows)
        table = flag_counts(now)
    decisions = verdicts.decide(
        now, rows, [explanation.p_fake for explanation in explanations], [lead.external_id for lead in leads]
    )
    settled = [
        holds.settled(now, lead, decision, explanation.p_fake)
        for lead, decision, explanation in zip(leads, decisions, explanations)
    ]
    return now, [
        Result(
            verdict=verdict,
            provisional=now.provisional,
            stale=now.stale,
            model_version=now.version,
            facts=row,
            derived=tuple(flag for flag in DERIVED_FROM if not lead.is_given(flag)),
            explanation=explanation,
            hits=decision.hits,
            table=table,
            thresholds=(now.settings.real_threshold, now.settings.fake_threshold),
            missing_labels=now.fairness.missing,
            picked_labels=now.picked,
            hold=hold,
            reasons=reasons.codes(verdict, hold, decision.hits, explanation.terms, row),
        )
        for lead, row, explanation, decision, (verdict, hold, _doubt) in zip(
            leads, facts, explanations, decisions, settled
        )
    ]


def score(leads: Sequence[Lead], fully: bool = False) -> list[Result]:
    """Nothing is stored. `fully` adds what only pages show."""
    return _scored(leads, _read(leads)[0], fully)[1]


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


def score_stored(lead: Lead) -> tuple[live.Live, Result]:
    now, [result] = _scored([lead], _read([lead])[0], fully=True)
    return now, result


def standing_of(lead: Lead, now: live.Live, result: Result) -> dict[str, Any]:
    """Within a transaction: the columns that follow from a check that is about to be given."""
    p_fake = result.explanation.p_fake
    [standing] = verdicts.standings(now, [lead.pk], [result.verdict], [p_fake])
    if lead.label:
        standing = standing._replace(queue_reason=None, random_share=None)
    elif lead.queue_reason in holds.LASTING_QUEUE_REASONS:
        standing = standing._replace(queue_reason=lead.queue_reason, random_share=None)
    return standing._asdict() | {
        "answered": True,
        "reasons": result.reasons,
        "doubt": holds.doubt(now, p_fake),
        # The worker may have been through the open leads since this one was scored.
        "needs_scoring": now.stale or store.poll() != now.state,
    }


def keep(lead: Lead, result: Result, user: Any = None, submission: str | None = None) -> Check:
    hits.record({lead.pk: result.hits})
    counters.count_verdict(result.verdict, stored=True)
    return Check.objects.create(lead=lead, user=user, submission=submission, result=as_json(result))


def latest(lead: Lead) -> Check:
    """An imported lead gets its first check here, and the feed follows it from then on."""
    if check := lead.checks.order_by("id").last():
        return check
    now, result = score_stored(lead)
    with transaction.atomic():
        row = Lead.objects.filter(pk=lead.pk)
        row.filter(revision=lead.revision, label=None).update(**standing_of(lead, now, result))
        row.update(answered=True)
        return keep(lead, result)


def _same_lead(lead: Lead) -> Lead | None:
    """The stored lead with this one's id, provided it says the same."""
    stored = Lead.objects.filter(external_id=lead.external_id).first() if lead.external_id else None
    if stored is not None and (different := differences.between(lead, stored)):
        raise DifferentContent(different)
    return stored


def _earlier_check(lead: Lead, submission: str | None) -> Check | None:
    if submission and (check := Check.objects.filter(submission=submission).first()):
        return check
    if stored := _same_lead(lead):
        return latest(stored)
    return None


def submit(
    lead: Lead, user: Any = None, submission: str | None = None, labelled_by: LabelAction | None = None
) -> tuple[Check, bool]:
    """Check and store a new lead; sent again, it gets that check. Also says whether it was new."""
    rows, arrival = _read([lead])
    assert arrival
    if earlier := _earlier_check(lead, submission):
        return earlier, False
    now, [result] = _scored([lead], rows, fully=True)
    try:
        with transaction.atomic():
            # Scoring takes too long to hold others up for, so it is done again only if one got in between.
            sightings.hold(arrival.sightings.keys)
            [lead.activity] = arrival.activity()
            if lead.activity != result.facts.activity:
                now, [result] = _scored([lead], Batched([lead.facts], rows.region), fully=True, bound=0)
            if labelled_by:
                labelled_by.save()
            lead.submitted_by, lead.label_action = user, labelled_by
            lead.save(force_insert=True)
            sightings.add_lead(lead, arrival.sightings)
            Lead.objects.filter(pk=lead.pk).update(**standing_of(lead, now, result))
            return keep(lead, result, user, submission), True
    except IntegrityError:  # its twin arrived at the same moment
        if earlier := _earlier_check(lead, submission):
            return earlier, False
        raise
