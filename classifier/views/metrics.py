"""Figures for Prometheus, which signs in with an API token of any scope."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from classifier.services.site import api_tokens


@csrf_exempt
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    from classifier.services.metrics import gauges  # slow to import, and every command loads the views

    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not api_tokens.caller_with(secret):
        cause = "Send an API token, as “Authorization: Bearer TOKEN”.\n"
        return HttpResponse(cause, "text/plain; charset=utf-8", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(gauges.exposition(), "text/plain; version=0.0.4; charset=utf-8")


urlpatterns = [
    path("metrics", metrics, name="metrics"),
]
