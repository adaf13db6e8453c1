"""The model page, and its threshold chooser."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from classifier.display import field_worth
from classifier.display.flag_table import flag_table
from classifier.display.report import ReportView
from classifier.forms.site import LimitsForm, ThresholdForm
from classifier.learning import live
from classifier.models import Settings
from classifier.scoring.report import Report
from classifier.services.checking import checks
from classifier.services.reports import field_use, model_report
from classifier.services.site import settings
from classifier.services.site.roles import Role, role_of
from classifier.views.access import is_partial, needs


def _context(latest: model_report.Latest, form: ThresholdForm, limits: LimitsForm) -> dict[str, Any]:
    with live.current() as now:
        counts = checks.flag_counts(now)
    context = {"now": now, "table": flag_table(counts), "latest": latest, "form": form, "limits": limits}
    if fields := now.model.kinds.site_fields:
        context["fields"] = list(field_worth.rows(fields, latest.report, field_use.shares_sent()))
    if report := latest.report:
        context |= {
            "report": report,
            "view": ReportView(report, now.settings.real_threshold, now.settings.fake_threshold),
        }
        if not form.errors:
            context["preview"] = report.spread.outcome(
                form.instance.real_threshold, form.instance.fake_threshold
            )
    return context


@needs(Role.OPERATOR)
def model_page(request: Any) -> HttpResponse:
    context = _context(model_report.latest(), ThresholdForm(instance=Settings.load()), LimitsForm())
    return render(request, "model/page.html", context)


def _suggested(report: Report, limits: dict[str, float]) -> dict[str, float]:
    found = report.spread.suggest(limits["real_rejected"] / 100, limits["fakes_passed"] / 100)
    return dict(zip(ThresholdForm.Meta.fields, found))


@needs(Role.OPERATOR)
def thresholds(request: Any) -> HttpResponse:
    """A GET previews or suggests, and a POST saves."""
    latest, data = model_report.latest(), request.POST or request.GET
    limits = LimitsForm(data if "real_rejected" in data else None)
    if "suggest" in data and latest.report and limits.is_valid():
        data = _suggested(latest.report, limits.cleaned_data)
    form = ThresholdForm(data or None, instance=Settings.load())
    if request.method == "POST":
        if role_of(request.user) < Role.ADMIN:
            raise PermissionDenied
        if form.is_valid():
            settings.save(form.instance)
            messages.success(request, _("The thresholds have been saved."))
            return redirect("model")
    template = "model/chooser.html" if is_partial(request) else "model/page.html"
    return render(request, template, _context(latest, form, limits))


urlpatterns = [
    path("model/", model_page, name="model"),
    path("model/thresholds/", thresholds, name="thresholds"),
]
