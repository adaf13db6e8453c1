"""Erasing a contact: whom, then what that would touch, then what was done."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from classifier.forms.erasure import EraseForm
from classifier.models import Job
from classifier.services.jobs import steps
from classifier.services.jobs.records.erasure import ErasureOptions, ErasureOutcome
from classifier.services.privacy import erasure
from classifier.services.site.roles import Role
from classifier.views.access import needs


def _outcome_page(request: Any, job_id: str) -> HttpResponse:
    if not (job_id.isascii() and job_id.isdecimal() and len(job_id) < 18):
        raise Http404
    job = get_object_or_404(Job, kind=Job.Kind.ERASE, pk=int(job_id))
    if job.is_busy:
        return redirect(job)
    form = EraseForm(previewed=job.options_as(ErasureOptions))
    return render(
        request, "erasure/outcome.html", {"job": job, "outcome": job.outcome_as(ErasureOutcome), "form": form}
    )


@needs(Role.ADMIN)
def erase(request: Any) -> HttpResponse:
    if request.method != "POST" and "job" in request.GET:
        return _outcome_page(request, request.GET["job"])
    form = EraseForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "erasure/form.html", {"form": form})
    job = steps.start(Job.Kind.ERASE, request.user, erasure.is_quick(), form.options())
    return redirect(f"{reverse('erase')}?job={job.pk}")


urlpatterns = [
    path("erase/", erase, name="erase"),
]
