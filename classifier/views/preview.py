"""How an uploaded file was understood, and the user's corrections."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from classifier.display.preview import raw_top
from classifier.files.options import Options
from classifier.forms.preview import MappingForm, SourceForm, field_title
from classifier.models import Job
from classifier.services import Refusal
from classifier.services.jobs import steps
from classifier.services.jobs.records.files import FileOptions
from classifier.services.jobs.records.imports import ImportOptions
from classifier.services.site.roles import Role, role_of
from classifier.services.transfer import file_scoring, importing, mappings, previews
from classifier.views.access import is_partial, needs
from classifier.views.files import has_upload, jobs_of


def _to_the_job(request: Any, job: Job) -> HttpResponse:
    return (
        HttpResponse(headers={"HX-Redirect": job.get_absolute_url()})
        if is_partial(request)
        else redirect(job)
    )


def _is_open(job: Job) -> bool:
    return job.state in (Job.State.ASKING, Job.State.FAILED) and not job.rows_stored and has_upload(job)


def _look_again(job: Job, reading: Options) -> None:
    previews.save(job, replace(job.options_as(FileOptions), reading=reading))
    steps.schedule(job, steps.PREVIEW, job.size <= steps.QUICK_BYTES)
    job.refresh_from_db()


def _unread(job: Job) -> tuple[str, ...]:
    if job.kind == Job.Kind.SCORE:
        return file_scoring.UNREAD
    return () if importing.may_label(job) else ("label",)


def _add_field(request: Any, job: Job, found: previews.Glimpse, reading: Options) -> Options:
    if role_of(request.user) < Role.ADMIN or job.kind != Job.Kind.IMPORT:
        raise PermissionDenied
    try:
        return previews.add_field(found, reading, request.POST["add_field"])
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return reading


def _leads_page(
    request: Any, job: Job, found: previews.Glimpse, answers: Mapping[str, str]
) -> dict[str, Any]:
    """Saves the answers, and gives what the page shows of them."""
    options, unread = job.options_as(ImportOptions), _unread(job)
    chosen = mappings.still_possible(options.reading.columns)
    options = replace(options, reading=replace(options.reading, unread=unread, columns=chosen))
    form = MappingForm(answers, options.reading, found)
    if answers and form.is_valid():
        reading = (
            _add_field(request, job, found, form.options()) if "add_field" in answers else form.options()
        )
        options = replace(options, reading=reading, complete="complete" in answers and not unread)
        previews.save(job, options)
        form = MappingForm({}, reading, found)
    understood = previews.understood(found, options.reading, is_lenient=job.kind == Job.Kind.SCORE)
    may_add = job.kind == Job.Kind.IMPORT and role_of(request.user) == Role.ADMIN
    offers = previews.offered_fields(found, options.reading) if may_add and not understood.labels_only else {}
    return {
        "form": form,
        "columns": [(field, offers.get(place)) for place, field in enumerate(form.column_fields())],
        "preview": understood,
        "titles": list(map(field_title, understood.fields)),
        "labels_barred": unread == ("label",),
        "is_complete": options.complete,
        "error": understood.error,
        "may_start": form.is_valid() and not understood.error,
    }


@needs(Role.OPERATOR)
def preview(request: Any, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(request.user), pk=job_id)
    if not _is_open(job):
        return _to_the_job(request, job)
    answers, is_lexicon = request.POST.dict(), job.kind == Job.Kind.LEXICON
    saved, found = job.options_as(FileOptions).reading, previews.glimpse_of(job)
    source = SourceForm(answers, saved, found or previews.Glimpse(), is_lexicon)
    if found is None or source.options() != saved:
        _look_again(job, source.options())
        if job.state != Job.State.ASKING or (found := previews.glimpse_of(job)) is None:
            return _to_the_job(request, job)
        source = SourceForm({}, job.options_as(FileOptions).reading, found, is_lexicon)
    if answers.get("shown", found.key) != found.key:
        answers = {}  # they were about another table
    page: dict[str, Any] = {"error": found.error, "may_start": not found.error}
    if not (is_lexicon or found.error):
        page = _leads_page(request, job, found, answers)
    if "start" in answers and page["may_start"] and source.is_valid():
        steps.answer(job, previews.as_shown(job, found))
        return _to_the_job(request, job)
    page |= {"job": job, "source": source, "found": found, "top": raw_top(found), "is_lexicon": is_lexicon}
    return render(
        request, "files/preview.html", page | {"is_recalled": job.options_as(FileOptions).is_recalled}
    )


urlpatterns = [
    path("files/<int:job_id>/preview/", preview, name="preview"),
]
