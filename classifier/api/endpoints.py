from collections.abc import Sequence
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Query
from ninja.security import HttpBearer
from pydantic_core import to_json

from classifier.api import errors, leads, schemas
from classifier.bayes import LABELS
from classifier.display.flag_table import flag_table
from classifier.evidence.flags import FLAGS
from classifier.learning import live
from classifier.models import LabelAction, Lead, Token
from classifier.models.sql import MAX_ID
from classifier.services.checking import checks
from classifier.services.feed import events
from classifier.services.privacy import masking
from classifier.services.review import labels
from classifier.services.site import api_tokens


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> api_tokens.Caller | None:
        return api_tokens.caller_with(token)


api = NinjaAPI(title="leadcheck", version="1", auth=Bearer(), urls_namespace="api")
errors.install(api)


def _answers(success: dict[int, Any], *failures: int) -> dict[int, Any]:
    return success | dict.fromkeys((400, 401, 403, 413, 422, *failures), schemas.Errors)


def _json(body: Any, status: int = 200) -> HttpResponse:
    # Checking our own output against its schema would cost more than the score; a test does it instead.
    return HttpResponse(to_json(body), content_type="application/json", status=status)


def _require(request: Any, scope: str, field: str | None = None) -> None:
    if not request.auth.may(scope):
        raise errors.Forbidden(scope, field)


def _leads(request: HttpRequest, sent: Sequence[leads.LeadIn], is_batch: bool = False) -> list[Lead]:
    if any(lead.label for lead in sent):
        _require(request, Token.Scope.LABEL, "label")
    return leads.as_leads(sent, is_batch)


def _score(result: checks.Result, external_id: str | None) -> dict[str, Any]:
    explanation = result.explanation
    return {
        "external_id": external_id,
        "verdict": result.verdict,
        "p_fake": explanation.p_fake,
        "p_fake_flags": explanation.p_fake_flags,
        "provisional": result.provisional,
        "stale": result.stale,
        "model_version": result.model_version,
        "list_hits": result.hits,
        "evidence": {
            "decided_by": explanation.decided_by,
            "flags": {flag: getattr(result.facts, flag) for flag in FLAGS},
            "derived_flags": result.derived,
            "base_log_odds": explanation.base_log_odds,
            "terms": explanation.terms,
            "words": explanation.words,
        },
    }


def _unstored_score(request: Any, result: checks.Result, external_id: str | None) -> dict[str, Any]:
    sees_reasons = request.auth.may(Token.Scope.SUBMIT)
    return _score(result if sees_reasons else masking.without_reasons(result), external_id)


def _stored(lead_id: int) -> HttpResponse:
    lead = get_object_or_404(Lead, pk=lead_id)
    check = lead.checks.order_by("id").first()
    body = leads.as_json(lead)
    body["check"] = check and _score(checks.result_of(check), lead.external_id)
    return _json(body | {"current": _score(checks.score([lead])[0], lead.external_id)})


@api.post("/score", response=_answers({200: schemas.Score}))
def score(request: HttpRequest, lead: leads.LeadIn) -> HttpResponse:
    """Score a lead. Nothing is stored."""
    return _json(_unstored_score(request, checks.score_one(*_leads(request, [lead])), lead.external_id))


@api.post("/score/batch", response=_answers({200: schemas.Scores}))
def score_batch(request: HttpRequest, batch: schemas.BatchIn) -> HttpResponse:
    """Score up to 1,000 leads, in order. Nothing is stored."""
    results = checks.score(_leads(request, batch.leads, is_batch=True))
    return _json(
        {
            "results": [
                _unstored_score(request, result, lead.external_id)
                for lead, result in zip(batch.leads, results)
            ]
        }
    )


@api.post("/leads", response=_answers({200: schemas.Submitted, 201: schemas.Submitted}, 409))
def submit_lead(request: Any, lead: leads.LeadIn) -> HttpResponse:
    """Check and store a lead. A known `external_id` gets its first check, or 409 if the content differs."""
    _require(request, Token.Scope.SUBMIT)
    [new] = _leads(request, [lead])
    action = LabelAction(token_id=request.auth.token_id, source=LabelAction.Source.API) if new.label else None
    check, is_new = checks.submit(new, labelled_by=action)
    return _json(
        {"id": check.lead_id} | _score(checks.result_of(check), new.external_id), 201 if is_new else 200
    )


@api.get("/leads/{int:id}", response=_answers({200: schemas.StoredLead}, 404))
def get_lead(request: HttpRequest, id: int) -> HttpResponse:
    """A stored lead with its label, its first check and its current score."""
    _require(request, Token.Scope.SUBMIT)
    return _stored(id)


@api.put("/leads/{int:id}/label", response=_answers({200: schemas.StoredLead}, 404, 409))
def label_lead(request: Any, id: int, body: schemas.LabelIn) -> HttpResponse:
    """Give a lead a person's label, which the model learns at once."""
    _require(request, Token.Scope.LABEL, "label")
    get_object_or_404(Lead.objects.only("id"), pk=id)
    action = LabelAction(
        token_id=request.auth.token_id,
        source=LabelAction.Source.API,
        reason=body.reason or "",
        note=body.note,
    )
    labels.relabel(
        Lead.objects.filter(pk=id), body.label, action, None if body.revision is None else {id: body.revision}
    )
    return _stored(id)


@api.get("/model", response=_answers({200: schemas.ModelTable}))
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
    return _json(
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


@api.get("/decisions", response=_answers({200: schemas.Decisions}, 410))
def list_decisions(
    request: HttpRequest,
    after: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    limit: Annotated[int, Query(ge=1, le=schemas.MAX_BATCH)] = 100,
) -> HttpResponse:
    """Label changes after a cursor, in order and with none left out."""
    _require(request, Token.Scope.SUBMIT)
    found = events.decisions_after(after, limit)
    decisions = [
        {
            "cursor": event.cursor,
            "kind": event.kind,
            "outcome": event.outcome,
            "lead_id": event.lead_id,
            "external_id": event.external_id,
            "old_label": event.old,
            "label": event.new,
            "deleted": event.deleted,
            "source": event.action.source if event.action else "database",
            "reason": (event.action and event.action.reason) or None,
            "at": event.created_at,
        }
        for event in found
    ]
    return _json({"decisions": decisions, "cursor": found[-1].cursor if found else after})
