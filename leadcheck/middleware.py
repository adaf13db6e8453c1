import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.utils import translation
from django.utils.translation import gettext as _

from classifier.api import no_room, wrong_method
from classifier.files.limits import MAX_FILE_BYTES, too_large
from classifier.services.metrics import counters

Handler = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger("leadcheck.requests")
_SLOW_SECONDS = 1.0
_API = "/api/v1/"
_MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 2**16  # with the form around the file
# Marks a request whose body the disk had no room for.
NO_ROOM = "leadcheck.no_room"


def body_limit(environ: Mapping[str, Any]) -> int:
    """The size past which this request is sure to be refused."""
    is_upload = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/form-data")
    if is_upload and not environ["PATH_INFO"].startswith(_API):
        return _MAX_UPLOAD_BYTES
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def keep_language_to_its_request(get_response: Handler) -> Handler:
    """Django leaves a page's language on its thread, where an API call would find it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            return get_response(request)
        finally:
            translation.deactivate()

    return middleware


def log_requests(get_response: Handler) -> Handler:
    """Count requests, and log the failed and slow, by route: a query string may hold a search."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        route = "/" + request.resolver_match.route if request.resolver_match else "(no route)"
        counted_as = "/admin/" if route.startswith("/admin/") else route
        counters.count_request(counted_as, request.method, response.status_code, seconds)
        if response.status_code >= 400 or seconds > _SLOW_SECONDS:
            logger.info("%s %s %d %.2fs", request.method, route, response.status_code, seconds)
        return response

    return middleware


def serve_api_directly(get_response: Handler) -> Handler:
    """API calls carry a token and no cookie, so they skip the middleware that pages need."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(_API) or request.path_info in (_API, f"{_API}docs"):
            return get_response(request)
        request.get_host()  # refuses a host that is not allowed
        if NO_ROOM in request.META:
            return no_room()
        request.resolver_match = match = resolve(request.path_info)
        response = match.func(request, *match.args, **match.kwargs)
        if response.status_code == 405:
            response = wrong_method(response["Allow"])
        response["Content-Length"] = len(response.content)
        return response

    return middleware


def refuse_unusable_requests(get_response: Handler) -> Handler:
    """Before a body is read, or a NUL reaches a query that PostgreSQL would fail on."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdigit() and int(length) > _MAX_UPLOAD_BYTES:
            return render(request, "400.html", {"cause": too_large()}, status=413)
        if NO_ROOM in request.META:
            cause = _("The server's disk is full. Nothing was stored.")
            return render(request, "400.html", {"cause": cause}, status=507)
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return render(request, "400.html", {"cause": _("Text cannot hold a NUL character.")}, status=400)
        return get_response(request)

    return middleware
