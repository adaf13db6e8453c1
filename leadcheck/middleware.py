import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.utils.translation import gettext as _

from classifier.api import wrong_method
from classifier.files.limits import MAX_FILE_BYTES, too_large

Handler = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger("leadcheck.requests")
_SLOW_SECONDS = 1.0


def client_address(request: HttpRequest) -> str:
    """Only the last forwarded address was written by our own proxy."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def log_requests(get_response: Handler) -> Handler:
    """Log failed and slow requests by route: a query string may hold what someone searched for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        if response.status_code >= 400 or seconds > _SLOW_SECONDS:
            route = "/" + request.resolver_match.route if request.resolver_match else "(no route)"
            logger.info("%s %s %d %.2fs", request.method, route, response.status_code, seconds)
        return response

    return middleware


def serve_api_directly(get_response: Handler) -> Handler:
    """API calls carry a token and no cookie, so they skip the middleware that pages need."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/v1/") or request.path_info in ("/api/v1/", "/api/v1/docs"):
            return get_response(request)
        request.get_host()  # refuses a host that is not allowed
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
        if length.isdigit() and int(length) > MAX_FILE_BYTES + 2**16:
            return render(request, "400.html", {"cause": too_large()}, status=413)
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return render(request, "400.html", {"cause": _("Text cannot hold a NUL character.")}, status=400)
        return get_response(request)

    return middleware
