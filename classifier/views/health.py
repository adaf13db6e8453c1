"""The health check."""

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from classifier.learning import learner


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        return JsonResponse({"status": "ok", "model": "stale" if learner.is_far_behind() else "current"})
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)


urlpatterns = [
    path("health", health, name="health"),
]
