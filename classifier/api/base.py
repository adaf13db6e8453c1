"""The API itself, and what its endpoints share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.security import HttpBearer
from pydantic_core import to_json

from classifier.api import errors, schemas
from classifier.evidence.activity import figures
from classifier.evidence.flags import FLAGS
from classifier.services.checking import checks
from classifier.services.feed import reasons
from classifier.services.site import api_tokens


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> api_tokens.Caller | None:
        return api_tokens.caller_with(token)


api = NinjaAPI(title="leadcheck", version="1", auth=Bearer(), urls_namespace="api")
errors.install(api)


def answers(success: dict[int, Any], *failures: int) -> dict[int, Any]:
    return success | dict.fromkeys((400, 401, 403, 413, 422, *failures), schemas.Errors)


def reply(body: Any, status: int = 200) -> HttpResponse:
    # Checking our own output against its schema would cost more than the score; a test does it instead.
    return HttpResponse(to_json(body), content_type="application/json", status=status)


def require(request: Any, scope: str, field: str | None = None) -> None:
    if not request.auth.may(scope):
        raise errors.Forbidden(scope, field)


def as_score(result: checks.Result, external_id: str | None) -> dict[str, Any]:
    explanation = result.explanation
    return {
        "external_id": external_id,
        "verdict": result.verdict,
        "reasons": reasons.of_verdict(result.verdict, result.reasons),
        "p_fake": explanation.p_fake,
        "p_fake_flags": explanation.p_fake_flags,
        "provisional": result.provisional,
        "stale": result.stale,
        "model_version": result.model_version,
        "list_hits": result.hits,
        "activity": figures(result.facts.activity),
        "evidence": {
            "decided_by": explanation.decided_by,
            "flags": {flag: getattr(result.facts, flag) for flag in FLAGS},
            "derived_flags": result.derived,
            "base_log_odds": explanation.base_log_odds,
            "terms": explanation.terms,
            "words": explanation.words,
        },
    }
