"""How an uploaded file was understood, and the user's corrections."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from classifier.forms.files import MappingForm, field_title
from classifier.models import Job
from classifier.services.jobs import steps
from classifier.services.site.roles import Role
from classifier.services.transfer import file_scoring, importing, lead_files
from classifier.views.access import needs
from classifier.views.files import has_upload, jobs_of


@needs(Role.OPERATOR)
def preview(request: Any, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), pk=job_id)
    if job.state not in (Job.State.ASKING, Job.State.FAILED) or job.rows_stored or not has_upload(job):
        return redirect(job)
    unread = (
        file_scoring.UNREAD if job.kind == Job.Kind.SCORE else () if importing.may_label(job) else ("label",)
    )
    form = MappingForm(request.POST.dict(), job, unread)
    found = lead_files.preview(form.table, form.options(), unread)
    if "start" in request.POST and form.is_valid() and not found.error:
        steps.answer(job, reading=asdict(form.options()), skip_invalid=False, overlap=None)
        return redirect(job)
    context = {"job": job, "form": form, "preview": found, "titles": list(map(field_title, found.fields))}
    return render(request, "files/preview.html", context | {"labels_barred": unread == ("label",)})


urlpatterns = [
    path("files/<int:job_id>/preview/", preview, name="preview"),
]
