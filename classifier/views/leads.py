"""The list of leads, its export, and one lead's page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.display.result import ResultView
from classifier.forms.filters import FilterForm
from classifier.forms.review import NoteForm
from classifier.models import Job, Lead
from classifier.search import listing, related
from classifier.services import Refusal
from classifier.services.checking import checks
from classifier.services.jobs import steps
from classifier.services.jobs.records.exports import ExportOptions
from classifier.services.privacy import guesses, masking
from classifier.services.review import queue
from classifier.services.review.timeline import timeline
from classifier.services.site.roles import Role
from classifier.services.transfer import exporting
from classifier.views.access import needs
from classifier.views.downloads import table_response

# A workbook cannot be sent until it is whole, so a larger one is made in the background.
_QUICK_WORKBOOK_ROWS = 5000


def _filter_form(request: Any) -> FilterForm:
    form = FilterForm(request.GET)
    if form.is_valid():
        try:
            guesses.charge_search(request.user, form.typed_text())
        except guesses.TooManyGuesses as refusal:
            form.add_error("q", str(refusal))
    return form


@needs(Role.OPERATOR)
def lead_list(request: Any) -> HttpResponse:
    form = _filter_form(request)
    page = listing.page(form.filters(request.user), form.cleaned_data["before"]) if form.is_valid() else None
    return render(request, "leads/list.html", {"form": form, "page": page})


@needs(Role.OPERATOR)
def export(request: Any, kind: str) -> HttpResponseBase:
    form = _filter_form(request)
    if not form.is_valid():
        return render(request, "leads/list.html", {"form": form}, status=400)
    filters = form.filters(request.user)
    leads = listing.all_matches(filters)
    if kind == "xlsx" and exporting.has_more_than(leads, _QUICK_WORKBOOK_ROWS):
        options = ExportOptions(filters)
        return redirect(steps.start(Job.Kind.EXPORT, request.user, is_quick=False, options=options))
    table = exporting.Export(leads, request.user)
    return table_response("leads", kind, table.header, table.rows())


def lead_context(user: Any, lead: Lead) -> dict[str, Any]:
    [result] = checks.score([lead], fully=True)
    return {
        "lead": lead,
        "view": ResultView(masking.result_for(user, lead, result)),
        "groups": related.related_to(lead),
    }


@needs(Role.OPERATOR)
def lead_page(request: Any, lead_id: int) -> HttpResponse:
    lead = get_object_or_404(Lead, pk=lead_id)
    return render(request, "leads/lead.html", lead_context(request.user, lead) | {"timeline": timeline(lead)})


@needs(Role.OPERATOR)
@require_POST
def dispute(request: Any, lead_id: int) -> HttpResponse:
    lead, form = get_object_or_404(Lead, pk=lead_id), NoteForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal(form.errors["note"][0])
        queue.dispute(lead, request.user, form.cleaned_data["note"])
        messages.success(request, _("The lead has been sent to the review queue."))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(lead)


urlpatterns = [
    path("leads/", lead_list, name="leads"),
    re_path(r"^leads/export\.(?P<kind>csv|xlsx)$", export, name="export"),
    path("leads/<int:lead_id>/", lead_page, name="lead"),
    path("leads/<int:lead_id>/dispute/", dispute, name="dispute"),
]
