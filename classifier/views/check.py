"""The check form, and a stored check beside it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from classifier.display import percent
from classifier.display.result import ResultView
from classifier.forms.lead import CheckForm
from classifier.models import Check
from classifier.services.checking import checks
from classifier.services.privacy import guesses, masking
from classifier.services.site.roles import Role
from classifier.views.access import needs


@needs(Role.OPERATOR)
def check(request: Any) -> HttpResponse:
    form = CheckForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            guesses.charge_lead(request.user, form.instance)
        except guesses.TooManyGuesses as refusal:
            form.add_error(None, str(refusal))
        else:
            stored, _ = checks.submit(form.instance, request.user, form.submission(request.user))
            return redirect("result", stored.pk)
    return render(request, "check.html", {"form": form})


def _headline(result: checks.Result) -> tuple[str, str]:
    return result.verdict, percent(result.explanation.p_fake)


@needs(Role.OPERATOR)
def result(request: Any, check_id: int) -> HttpResponse:
    stored = get_object_or_404(Check.objects.select_related("lead"), pk=check_id)
    then, [now] = checks.result_of(stored), checks.score([stored.lead])
    has_moved = _headline(now) != _headline(then)
    view = ResultView(masking.result_for(request.user, stored.lead, then))
    context = {
        "form": CheckForm(),
        "check": stored,
        "lead": stored.lead,
        "view": view,
        "now": now if has_moved else None,
    }
    return render(request, "check.html", context)


urlpatterns = [
    path("", check, name="check"),
    path("checks/<int:check_id>/", result, name="result"),
]
