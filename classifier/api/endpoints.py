from collections.abc import Sequence
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from ninja import Query

from classifier.api import leads, schemas
from classifier.api.base import answers, api, as_score, reply, require
from classifier.bayes import LABELS
from classifier.display.flag_table import flag_table
from classifier.learning import live
from classifier.models import LabelAction, Lead, Token
from classifier.models.sql import MAX_ID
from classifier.services.checking import checks
from classifier.services.feed import events
from classifier.services.metrics import counters
from classifier.services.privacy import masking


def _leads(request: HttpRequest, sent: Sequence[leads.LeadIn], is_batch: bool = False) -> list[Lead]:
    if any(lead.label for lead in sent):
        require(request, Token.Scope.LABEL, "label")
    return leads.as_leads(sent, is_batch)


def _unstored_score(request: Any, result: checks.Result, external_id: str | None) -> dict[str, Any]:
    counters.count_verdict(result.verdict, stored=False)
    sees_reasons = request.auth.may(Token.Scope.SUBMIT)
    return as_score(result if sees_reasons else masking.without_reasons(result), external_id)


@api.post("/score", response=answers({200: schemas.Score}))
def score(request: HttpRequest, lead: leads.LeadIn) -> HttpResponse:
    """Score a lead. Nothing is stored."""
    return reply(_unstored_score(request, checks.score_one(*_leads(request, [lead])), lead.external_id))


@api.post("/score/batch", response=answers({200: schemas.Scores}))
def score_batch(request: HttpRequest, batch: schemas.BatchIn) -> HttpResponse:
    """Score up to 1,000 leads, in order. Nothing is stored."""
    results = checks.score(_leads(request, batch.leads, is_batch=True))
    return reply(
        {
            "results": [
                _unstored_score(request, result, lead.external_id)
                for lead, result in zip(batch.leads, results)
            ]
        }
    )


@api.post("/leads", response=answers({200: schemas.Submitted, 201: schemas.Submitted}, 409))
def submit_lead(request: Any, lead: leads.LeadIn) -> HttpResponse:
    """Check and store a lead. A known `external_id` gets its check again, or 409 if the content differs."""
    require(request, Token.Scope.SUBMIT)
    [new] = _leads(request, [lead])
    action = LabelAction(token_id=request.auth.token_id, source=LabelAction.Source.API) if new.label else None
    check, is_new = checks.submit(new, labelled_by=action)
    return reply(
        {"id": check.lead_id} | as_score(checks.result_of(check), new.external_id), 201 if is_new else 200
    )


@api.get("/model", response=answers({200: schemas.ModelTable}))
def get_model(request: HttpRequest) -> HttpResponse:
    """The conditional-probability table of the four flags."""
    with live.current() as now:
        table = flag_table(checks.flag_counts(now))
    rows = [
        {"flag": row.flag, "value": row.value}
        | {
            label: {"count": cell.count, "known": cell.known, "probability": cell.smoothed.value}
            for label, cell in zip(LABELS, row.cells)
        }
        for row in table.rows
    ]
    return reply(
        {
            "model_version": now.version,
            "provisional": now.provisional,
            "stale": now.stale,
            "decided_by": "all_evidence" if now.model.weights else "flags",
            "alpha": now.settings.alpha,
            "real_threshold": now.settings.real_threshold,
            "fake_threshold": now.settings.fake_threshold,
            "labels": {label: prior.above for label, prior in zip(LABELS, table.priors)},
            "priors": {label: prior.value for label, prior in zip(LABELS, table.priors)},
            "table": rows,
        }
    )


@api.get("/decisions", response=answers({200: schemas.Decisions}, 410))
def list_decisions(
    request: HttpRequest,
    after: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    limit: Annotated[int, Query(ge=1, le=schemas.MAX_BATCH)] = 100,
) -> HttpResponse:
    """Changes of labels and verdicts after a cursor, in order and with none left out."""
    require(request, Token.Scope.SUBMIT)
    found = events.decisions_after(after, limit)
    decisions = list(map(events.as_decision, found))
    return reply({"decisions": decisions, "cursor": found[-1].cursor if found else after})
