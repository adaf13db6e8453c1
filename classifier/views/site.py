"""The first admin, the examples, erasure and the health check."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.forms.site import EraseForm, FirstAdminForm
from classifier.learning import learner, live
from classifier.models import Job, Lead
from classifier.services import exporting, job_steps, setup
from classifier.services.roles import Role
from classifier.views.access import needs

_QUICK_ERASURE_LEADS = 2000


@never_cache
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not setup.link_is_valid(key):
        return render(request, "registration/setup.html", status=404)
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)
        if setup.create_first_admin(user, form.cleaned_data["examples"]):
            login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("check")
    return render(request, "registration/setup.html", {"form": form})


@needs(Role.ADMIN)
@require_POST
def remove_examples(request: HttpRequest) -> HttpResponse:
    live.remove_examples()
    messages.success(request, _("The example leads have been removed."))
    return redirect("check")


@needs(Role.ADMIN)
def erase(request: Any) -> HttpResponse:
    form = EraseForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "erase.html", {"form": form})
    is_quick = not exporting.has_more_than(Lead.objects.all(), _QUICK_ERASURE_LEADS)
    contact = {name: form.cleaned_data[name] for name in ("phone", "name")}
    return redirect(job_steps.start(Job.Kind.ERASE, request.user, is_quick, **contact))


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        return JsonResponse({"status": "ok", "model": "stale" if learner.is_far_behind() else "current"})
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
