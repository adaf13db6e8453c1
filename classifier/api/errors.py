"""Every failure as {"errors": [{"field": ..., "message": ...}]}."""

import logging
import traceback
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from classifier.api.parsing import MAX_VALUES, BoundedParser, TooManyValues
from classifier.api.schemas import MAX_BATCH
from classifier.services.checking.checks import DifferentContent
from classifier.services.checking.edits import NothingToCheck
from classifier.services.feed.events import LostCursor
from classifier.services.review.labels import Conflict

logger = logging.getLogger("leadcheck.api")
_LONGEST_FIELD = 300  # an unknown key is named in the reply, and may be of any length


class Forbidden(Exception):
    def __init__(self, scope: str, field: str | None = None) -> None:
        self.scope, self.field = scope, field


def _reply(status: int, *faults: tuple[str | None, str]) -> HttpResponse:
    response = JsonResponse(
        {"errors": [{"field": field, "message": text} for field, text in faults]}, status=status
    )
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _fault(error: dict[str, Any]) -> tuple[str | None, str]:
    source, *path = error["loc"]
    path = path[1:] if source == "body" else path  # past the name of the view's argument
    return ".".join(map(str, path))[:_LONGEST_FIELD] or None, error["msg"].removeprefix("Value error, ")


def _explain(request: HttpRequest, error: Any) -> HttpResponse:
    # The frames hold the error, which holds them: the parsed body would wait for the garbage collector.
    traceback.clear_frames(error.__traceback__)
    match error:
        case ValidationError():
            return _reply(422, *map(_fault, error.errors[:100]))
        case NothingToCheck():
            return _reply(422, (None, str(error)))
        case AuthenticationError():
            return _reply(401, (None, "Send a valid token as `Authorization: Bearer TOKEN`."))
        case Forbidden():
            return _reply(403, (error.field, f"This needs a token with the {error.scope} scope."))
        case Http404():
            field = "external_id" if "/by-id/" in request.path_info else "id"
            return _reply(404, (field, "There is no such lead."))
        case DifferentContent():
            return _reply(409, *[(field, str(error)) for field in ("external_id", *error.fields)])
        case Conflict():
            return _reply(409, ("revision", str(error)))
        case LostCursor():
            return _reply(410, ("after", str(error)))
        case RequestDataTooBig() | HttpError(__cause__=RequestDataTooBig()):
            return _reply(413, (None, "The body is larger than the limit of 32 MB."))
        case HttpError(__cause__=TooManyValues()):
            limits = f"{MAX_VALUES:,} values, and a batch at most {MAX_BATCH:,} leads"
            return _reply(422, (None, f"A body holds at most {limits}. Split it."))
        case HttpError():
            return _reply(error.status_code, (None, "The body is not valid JSON in UTF-8."))
    logger.error("%s failed", request.resolver_match and request.resolver_match.route, exc_info=error)
    return _reply(500, (None, "Something went wrong. The server's log says where."))


def install(api: NinjaAPI) -> None:
    api.parser = BoundedParser()
    for kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
        api.add_exception_handler(kind, _explain)


def wrong_method(allowed: str) -> HttpResponse:
    response = _reply(405, (None, f"This endpoint takes {allowed}."))
    response["Allow"] = allowed
    return response


def no_room() -> HttpResponse:
    return _reply(507, (None, "The server's disk has no room for a body of this size."))


def no_such_endpoint(request: HttpRequest) -> HttpResponse:
    return _reply(404, (None, "There is no such endpoint. They are listed at /api/v1/docs."))
