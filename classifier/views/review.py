"""The review desk. Its script sends steps in batches; without the script, each button posts its own."""

from collections.abc import Iterator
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
from classifier.forms.review import DeskForm, HandForm, LabelForm, RulingForm, SkipForm, UndoForm
from classifier.models import Campaign, LabelAction, Lead
from classifier.services import Refusal
from classifier.services.campaigns import summaries
from classifier.services.review import groups, queue
from classifier.services.review.sitting import Item, Sitting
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
    if isinstance(form, RulingForm):
        return said.ruled(form.ruling(), sitting.rule(key, form.ruling()))
    sitting.skip(key, form.item)
    return said.skipped(form.item)


def _take(request: Any, kind: str, sent: QueryDict) -> said.Outcome:
    """Take a step. One that is sent again, because its answer was lost, gets the same answer."""
    is_ruling = kind == "label" and sent.get("leads", "").startswith("c")
    form = (RulingForm if is_ruling else _FORMS[kind])(sent)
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
        "card": "review/card.html",
        "offers": offers,
        "looked_at": groups.LOOKED_AT,
        "related_ids": related_ids,
        "newest": max(related_ids, default=0),
    }


def _campaign_card(campaign_id: int) -> dict[str, Any] | None:
    summary = summaries.summary(Campaign.objects.get(pk=campaign_id))
    return {"summary": summary, "card": "review/campaign.html"} if summary else None


def _cards(request: Any, hand: list[Item], loaded: dict[Item, int | None]) -> Iterator[dict[str, Any]]:
    """An item's card is sent unless the page has its revision. A campaign has only one."""
    leads = Lead.objects.in_bulk([item.id for item in hand if not item.is_campaign])
    for item in hand:
        if not item.is_campaign and item.id not in leads:
            continue
        if loaded.get(item) == (0 if item.is_campaign else leads[item.id].revision):
            yield {"id": item.name, "html": None}
        elif card := _campaign_card(item.id) if item.is_campaign else _card(request, leads[item.id]):
            yield {"id": item.name, "html": render_to_string(card["card"], card, request)}


def _standing(sitting: Sitting) -> dict[str, Any]:
    size = queue.size()
    return {
        "waiting": said.waiting(size, queue.COUNT_SHOWN),
        "is_empty": not size,
        "has_skipped": bool(sitting.skipped or sitting.skipped_campaigns),
    }


def _page(request: Any, outcome: said.Outcome | None = None) -> HttpResponse:
    sitting = Sitting(request.user, request.session)
    asked = DeskForm(request.GET)
    item, card = sitting.resume(asked.cleaned_data["campaign"] if asked.is_valid() else None), None
    if item and item.is_campaign:
        card = _campaign_card(item.id)
    elif item and (lead := Lead.objects.filter(pk=item.id).first()):
        card = _card(request, lead)
    context = _standing(sitting) | {
        "order": sitting.order,
        "outcome": outcome,
        "steps": [{"key": step.key, "id": step.item.name} for step in sitting.steps],
        "last_step": sitting.steps and said.last_step(sitting.steps[-1]),
        "item": card and item,
        "reasons": LabelAction.Reason.choices,
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }
    return render(request, "review/page.html", context | (card or {}))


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
    """Take the steps in order, then fill the hand."""
    form, sent = HandForm(request.POST), [QueryDict(step) for step in request.POST.getlist("step")]
    if not form.is_valid() or any(step.get("kind") not in _FORMS for step in sent):
        return HttpResponseBadRequest()
    outcomes = [asdict(_take(request, str(step["kind"]), step)) for step in sent]
    if form.cleaned_data["leaving"]:
        Sitting(request.user, request.session).leave()
        return HttpResponse(status=204)
    sitting, loaded = Sitting(request.user, request.session), form.cleaned_data["hand"]
    cards = list(_cards(request, sitting.deal(list(loaded)), loaded))
    return JsonResponse({"outcomes": outcomes, "cards": cards, **_standing(sitting)})


urlpatterns = [
    path("review/", desk, name="review"),
    path("review/steps/", steps, name="review_steps"),
    *[path(f"review/{kind}/", one_step, {"kind": kind}, name=f"review_{kind}") for kind in _FORMS],
]
