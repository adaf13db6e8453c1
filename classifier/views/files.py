"""Uploading a file, and following its job."""

from dataclasses import astuple, replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path, reverse
from django.views.decorators.http import require_POST

from classifier.display import imports
from classifier.display.jobs import PHASES, heading, outcome_of, summary
from classifier.forms.files import UploadForm
from classifier.models import FilePart, Job
from classifier.services.jobs import steps, stored_files
from classifier.services.jobs.records.imports import ImportOptions
from classifier.services.site.roles import Role, role_of, sees_phones
from classifier.services.transfer import differences, lexicon, revising
from classifier.views.access import is_partial, needs
from classifier.views.downloads import file_response, table_response

_JOBS_LISTED = 50
_ANSWERS: dict[str, dict[str, Any]] = {
    "skip_invalid": {"skip_invalid": True},
    "skip_overlap": {"overlap": "skip"},
    "keep_overlap": {"overlap": "keep"},
}
# The options that an admin may turn on once an import is done.
_REVISIONS = ("update", "overwrite", "complete")


def jobs_of(user: Any) -> QuerySet[Job]:
    return Job.objects.all() if role_of(user) == Role.ADMIN else Job.objects.filter(user=user)


def _can_be_undone(job: Job) -> bool:
    return (lexicon if job.kind == Job.Kind.LEXICON else revising).can_be_undone(job)


def has_upload(job: Job) -> bool:
    return job.parts.filter(role=FilePart.Role.HEAD).exists()


@needs(Role.OPERATOR)
def files_page(request: Any) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(*sent, is_admin=role_of(request.user) == Role.ADMIN)
    if form.is_valid():
        file = form.cleaned_data["file"]
        return redirect(steps.upload(form.cleaned_data["kind"], request.user, file.name, file.size, file))
    recent = jobs_of(request.user).select_related("user").defer("outcome", "options").order_by("-id")
    return render(request, "files/list.html", {"form": form, "jobs": recent[:_JOBS_LISTED]})


@needs(Role.OPERATOR)
def job_page(request: Any, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), pk=job_id)
    context = {"job": job, "phase": PHASES[job.phase]}
    if is_partial(request):
        if not job.is_busy:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "files/progress.html", context)
    if job.kind == Job.Kind.ERASE and not job.is_busy:
        return redirect(reverse("erase", query={"job": job.pk}))
    is_kept, outcome = has_upload(job), outcome_of(job)
    if job.state == Job.State.ASKING and outcome.question == "preview" and is_kept:
        return redirect("preview", job.pk)
    context |= {
        "outcome": outcome,
        "heading": heading(job),
        "summary": summary(job),
        "has_upload": is_kept,
        "can_undo": _can_be_undone(job),
    }
    if job.kind != Job.Kind.IMPORT:
        return render(request, "files/job.html", context)
    if job.state == Job.State.DONE:
        sections = list(imports.sections(job, request.GET, sees_phones(request.user, None)))
        context |= {"sections": sections, "header": imports.header()}
    return render(request, "files/import.html", context)


@needs(Role.OPERATOR)
@require_POST
def answer(request: Any, job_id: int) -> HttpResponse:
    job, said = get_object_or_404(jobs_of(request.user), pk=job_id), request.POST.get("answer")
    options = job.options_as(ImportOptions)
    if said in _REVISIONS:
        if role_of(request.user) < Role.ADMIN:
            raise PermissionDenied
        if job.kind == Job.Kind.IMPORT and job.state == Job.State.DONE:
            chosen: dict[str, Any] = {name: name == said for name in _REVISIONS}
            steps.revise(job, steps.UPDATE, replace(options, updated_by=request.user.pk, **chosen))
    elif said in _ANSWERS and job.state == Job.State.ASKING and has_upload(job):
        steps.answer(job, replace(options, **_ANSWERS[said]))
    return redirect(job)


@needs(Role.ADMIN)
@require_POST
def undo(request: Any, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id)
    if _can_be_undone(job):
        steps.revise(job, steps.UNDO, replace(job.options_as(ImportOptions), undone_by=request.user.pk))
    return redirect(job)


@needs(Role.OPERATOR)
def download(request: Any, job_id: str, role: str) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request.user), pk=int(job_id))
    name = outcome_of(job).result_name if role == FilePart.Role.RESULT else f"{role}.csv"
    if job.is_busy or not name or not job.parts.filter(role=role).exists():
        raise Http404
    if role == FilePart.Role.CHANGES:
        lines = imports.lines(differences.of(job), sees_phones(request.user, None))
        return table_response(role, "csv", imports.header(), map(astuple, lines))
    return file_response(name, stored_files.blocks(job, role))


@needs(Role.REVIEWER)
def export_lexicon(request: Any, kind: str) -> HttpResponseBase:
    return table_response("lexicon", kind, lexicon.HEADER, lexicon.rows())


urlpatterns = [
    re_path(r"^lexicon/export\.(?P<kind>csv|xlsx)$", export_lexicon, name="export_lexicon"),
    path("files/", files_page, name="files"),
    path("files/<int:job_id>/", job_page, name="job"),
    path("files/<int:job_id>/answer/", answer, name="answer"),
    path("files/<int:job_id>/undo/", undo, name="undo_import"),
    re_path(r"^files/(?P<job_id>[0-9]+)/(?P<role>result|problems|changes)/$", download, name="download"),
]
