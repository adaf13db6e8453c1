"""The health check."""

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from classifier.learning import learner
from classifier.services.site import disk


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    if not disk.can_be_written():
        return JsonResponse({"status": "disk full"}, status=503)
    try:
        return JsonResponse({"status": "ok", "model": "stale" if learner.is_far_behind() else "current"})
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)


urlpatterns = [
    path("health", health, name="health"),
]
