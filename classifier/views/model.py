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
from classifier.forms.report import CostsForm
from classifier.forms.site import LimitsForm, ThresholdForm
from classifier.learning import live
from classifier.models import Settings
from classifier.scoring.report import Report
from classifier.services.checking import checks
from classifier.services.reports import costs, field_use, model_report
from classifier.services.site import settings
from classifier.services.site.roles import Role, role_of
from classifier.views.access import is_partial, needs


def _costs_form(request: Any) -> CostsForm | None:
    """What mistakes cost the site is not for operators."""
    sent = request.POST or request.GET
    return CostsForm(sent, required="cheapest" in sent) if role_of(request.user) >= Role.REVIEWER else None


def _thresholds_of(chosen: Settings) -> costs.Thresholds:
    return chosen.real_threshold, chosen.fake_threshold


def _context(
    latest: model_report.Latest, form: ThresholdForm, limits: LimitsForm, priced: CostsForm | None
) -> dict[str, Any]:
    with live.current() as now:
        counts = checks.flag_counts(now)
    context = {"now": now, "table": flag_table(counts), "latest": latest, "form": form, "limits": limits}
    context["costs"] = priced
    if fields := now.model.kinds.site_fields:
        context["fields"] = list(field_worth.rows(fields, latest.report, field_use.shares_sent()))
    if report := latest.report:
        context |= {
            "report": report,
            "view": ReportView(report, now.settings.real_threshold, now.settings.fake_threshold),
        }
        if not form.errors:
            chosen = _thresholds_of(form.instance)
            context["preview"] = report.spread.outcome(*chosen)
            if priced and (prices := priced.prices):
                for name, pair in (("cost", chosen), ("cost_now", _thresholds_of(now.settings))):
                    context[name] = round(costs.per_thousand(report.spread, prices, pair))
    return context


@needs(Role.OPERATOR)
def model_page(request: Any) -> HttpResponse:
    form = ThresholdForm(instance=Settings.load())
    context = _context(model_report.latest(), form, LimitsForm(), _costs_form(request))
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
    priced = _costs_form(request)
    if "cheapest" in data and latest.report and priced and (prices := priced.prices):
        cheapest = costs.cheapest(latest.report.spread, prices, _thresholds_of(Settings.load()))
        data = dict(zip(ThresholdForm.Meta.fields, cheapest))
    form = ThresholdForm(data or None, instance=Settings.load())
    if request.method == "POST":
        if role_of(request.user) < Role.ADMIN:
            raise PermissionDenied
        if form.is_valid():
            settings.save(form.instance)
            messages.success(request, _("The thresholds have been saved."))
            return redirect("model")
    template = "model/chooser.html" if is_partial(request) else "model/page.html"
    return render(request, template, _context(latest, form, limits, priced))


urlpatterns = [
    path("model/", model_page, name="model"),
    path("model/thresholds/", thresholds, name="thresholds"),
]
