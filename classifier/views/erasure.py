"""Erasing a contact."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from classifier.forms.erasure import EraseForm
from classifier.models import Job, Lead
from classifier.services.jobs import steps
from classifier.services.site.roles import Role
from classifier.services.transfer import exporting
from classifier.views.access import needs

_QUICK_ERASURE_LEADS = 2000


@needs(Role.ADMIN)
def erase(request: Any) -> HttpResponse:
    form = EraseForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "erase.html", {"form": form})
    is_quick = not exporting.has_more_than(Lead.objects.all(), _QUICK_ERASURE_LEADS)
    contact = {name: form.cleaned_data[name] for name in ("phone", "name")}
    return redirect(steps.start(Job.Kind.ERASE, request.user, is_quick, **contact))


urlpatterns = [
    path("erase/", erase, name="erase"),
]
