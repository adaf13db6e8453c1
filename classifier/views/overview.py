from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.display.overview import OverviewView
from classifier.forms.site import TermForm
from classifier.services.alerts import watching, wording
from classifier.services.campaigns import summaries
from classifier.services.reports import overview
from classifier.services.site.roles import Role
from classifier.services.transfer import lexicon
from classifier.views.access import needs


@needs(Role.REVIEWER)
def overview_page(request: HttpRequest) -> HttpResponse:
    urgent = {"alerts": list(map(wording.notice, watching.shown())), "campaigns": summaries.open_ones()}
    if (latest := overview.latest()) is None:
        return render(request, "overview.html", urgent)
    context = {
        **urgent,
        "overview": latest,
        "view": OverviewView(latest),
        "suggestions": overview.suggested_terms(latest),
    }
    return render(request, "overview.html", context)


@needs(Role.REVIEWER)
@require_POST
def add_term(request: HttpRequest) -> HttpResponse:
    if (form := TermForm(request.POST)).is_valid():
        lexicon.add_terms([form.cleaned_data["term"]])
        messages.success(request, _("“%(term)s” is now in the lexicon.") % form.cleaned_data)
    else:
        messages.error(request, str(form.errors["term"][0]))
    return redirect("overview")


urlpatterns = [
    path("overview/", overview_page, name="overview"),
    path("lexicon/add/", add_term, name="add_term"),
]
