"""The report of a period, as a page that prints and as a workbook."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.display.period import PeriodView
from classifier.files import tables
from classifier.forms.report import CostsForm, PeriodForm
from classifier.services.reports import period_requests
from classifier.services.site.roles import Role, role_of
from classifier.views.access import needs
from classifier.views.downloads import file_response


def _usual_periods(asked: Any) -> dict[str, str]:
    today = timezone.localdate()
    month_end = today.replace(day=1) - timedelta(days=1)
    sunday = today - timedelta(days=today.isoweekday())
    periods = {
        _("Last week"): (sunday - timedelta(days=6), sunday),
        _("This month"): (today.replace(day=1), today),
        _("Last month"): (month_end.replace(day=1), month_end),
        _("This year"): (today.replace(month=1, day=1), today),
    }
    return {
        title: reverse("report", query=asked | {"since": since, "until": until})
        for title, (since, until) in periods.items()
    }


@needs(Role.REVIEWER)
def report(request: Any) -> HttpResponseBase:
    """A GET tries costs out, and a POST saves them for everyone."""
    sent = request.POST if request.method == "POST" else request.GET
    form, costs = PeriodForm(sent), CostsForm(sent)
    asked = {field.html_name: sent[field.html_name] for field in (*form, *costs) if field.html_name in sent}
    if request.method == "POST":
        if role_of(request.user) < Role.ADMIN:
            raise PermissionDenied
        if asked and costs.is_valid():
            costs.save()
            messages.success(request, _("The costs have been saved."))
            return redirect(reverse("report", query=asked))
    context = {"form": form, "costs": costs, "asked": asked, "periods": _usual_periods(asked)}
    if form.is_valid() and costs.is_valid():
        answer, period = period_requests.ask(form.period), form.period
        view = answer.figures and PeriodView(period, answer.figures, costs.prices)
        if view and sent.get("format") == "xlsx":
            book = tables.workbook(
                _("Report"), [view.title, view.scope()], [view.estimates(), *view.counts()]
            )
            return file_response(f"report-{period.since}-{period.until}.xlsx", [book])
        context |= {"view": view, "is_awaited": answer.is_awaited, "address": reverse("report", query=asked)}
        context["download"] = reverse("report", query=asked | {"format": "xlsx"})
    return render(request, "report/page.html", context)


urlpatterns = [
    path("report/", report, name="report"),
]
