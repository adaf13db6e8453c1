from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from classifier.services.alerts import watching
from classifier.services.site.roles import Role
from classifier.views.access import needs


@needs(Role.REVIEWER)
@require_POST
def dismiss_alert(request: HttpRequest, alert_id: int) -> HttpResponse:
    watching.dismiss(alert_id)
    return redirect("overview")


urlpatterns = [
    path("alerts/<int:alert_id>/dismiss/", dismiss_alert, name="dismiss_alert"),
]
