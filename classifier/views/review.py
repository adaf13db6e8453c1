"""The review desk. Its script sends steps in batches; without the script, each button posts its own."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.display import desk as said
from classifier.forms.review import HandForm, LabelForm, SkipForm, UndoForm
from classifier.models import LabelAction, Lead
from classifier.services import Refusal
from classifier.services.review import groups, queue
from classifier.services.review.sitting import Sitting
from classifier.services.site.roles import Role
from classifier.views.access import needs
from classifier.views.leads import lead_context

_FORMS = {"label": LabelForm, "skip": SkipForm, "undo": UndoForm}
_OUTCOMES_KEPT = 100


def _outcome(sitting: Sitting, form: Any) -> said.Outcome:
    key = form.cleaned_data["key"]
    if isinstance(form, UndoForm):
        return said.undone(sitting.undo(form.cleaned_data["step"]))
    if isinstance(form, LabelForm):
        return said.labelled(form.judgement(), sitting.label(key, form.judgement()))
    sitting.skip(key, form.lead_id)
    return said.skipped(form.lead_id)


def _take(request: Any, kind: str, sent: QueryDict) -> said.Outcome:
    """Take a step. One that is sent again, because its answer was lost, gets the same answer."""
    form = _FORMS[kind](sent)
    if not form.is_valid():
        return said.Outcome(problem=" ".join(str(text) for texts in form.errors.values() for text in texts))
    key, answered = form.cleaned_data["key"], request.session.get("answered", {})
    if key in answered:
        return said.Outcome(**answered[key])
    try:
        outcome = _outcome(Sitting(request.user, request.session), form)
    except Refusal as refusal:
        outcome = said.Outcome(problem=str(refusal))
    request.session["answered"] = dict([*answered.items(), (key, asdict(outcome))][-_OUTCOMES_KEPT:])
    request.session.save()  # now, since a later step of the batch may fail
    return outcome


def _card(request: Any, lead: Lead) -> dict[str, Any]:
    context = lead_context(request.user, lead)
    offers = groups.offers(lead, context["groups"])
    related_ids = {other.pk for group in context["groups"] for other in group.leads}
    related_ids.update(*(offer.ids for offer in offers))
    return context | {
        "disputes": lead.disputes.select_related("user")[:10],
        "offers": offers,
        "looked_at": groups.LOOKED_AT,
        "related_ids": related_ids,
        "newest": max(related_ids, default=0),
    }


def _standing(sitting: Sitting) -> dict[str, Any]:
    size = queue.size()
    return {
        "waiting": said.waiting(size, queue.COUNT_SHOWN),
        "is_empty": not size,
        "has_skipped": bool(sitting.skipped),
    }


def _page(request: Any, outcome: said.Outcome | None = None) -> HttpResponse:
    sitting = Sitting(request.user, request.session)
    lead = Lead.objects.filter(pk__in=sitting.resume()).first()
    context = _standing(sitting) | {
        "order": sitting.order,
        "outcome": outcome,
        "steps": [asdict(step) for step in sitting.steps],
        "reasons": LabelAction.Reason.choices,
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }
    return render(request, "review/page.html", context | (_card(request, lead) if lead else {}))


@never_cache  # or Back would show a lead that has been labelled
@needs(Role.REVIEWER)
def desk(request: Any) -> HttpResponse:
    order = request.GET.get("order")
    if order in queue.ORDERS or "again" in request.GET:
        Sitting(request.user, request.session).start_again(order if order in queue.ORDERS else None)
    return _page(request)


@never_cache
@needs(Role.REVIEWER)
def one_step(request: Any, kind: str) -> HttpResponse:
    if request.method != "POST":
        return redirect("review")
    return _page(request, _take(request, kind, request.POST))


@needs(Role.REVIEWER)
@require_POST
def steps(request: Any) -> HttpResponse:
    """Take the steps in order, then fill the hand. A lead's card is sent unless the page has its revision."""
    form, sent = HandForm(request.POST), [QueryDict(step) for step in request.POST.getlist("step")]
    if not form.is_valid() or any(step.get("kind") not in _FORMS for step in sent):
        return HttpResponseBadRequest()
    outcomes = [asdict(_take(request, str(step["kind"]), step)) for step in sent]
    if form.cleaned_data["leaving"]:
        queue.release(request.user)
        return HttpResponse(status=204)
    sitting, loaded = Sitting(request.user, request.session), form.cleaned_data["hand"]
    hand = sitting.deal(list(loaded))
    leads = Lead.objects.in_bulk(hand)
    cards = [
        {
            "id": lead.pk,
            "html": None
            if loaded.get(lead.pk) == lead.revision
            else render_to_string("review/card.html", _card(request, lead), request),
        }
        for lead in filter(None, map(leads.get, hand))
    ]
    return JsonResponse({"outcomes": outcomes, "cards": cards, **_standing(sitting)})


urlpatterns = [
    path("review/", desk, name="review"),
    path("review/steps/", steps, name="review_steps"),
    *[path(f"review/{kind}/", one_step, {"kind": kind}, name=f"review_{kind}") for kind in _FORMS],
]
