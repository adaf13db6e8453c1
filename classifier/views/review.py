"""The review desk. The session holds the reviewer's order, skipped leads and steps to undo."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.display.phrases import what_moved
from classifier.forms.review import LabelForm, SkipForm
from classifier.models import Label, LabelAction, LabelEvent
from classifier.services import Refusal
from classifier.services.review import labels, queue
from classifier.services.site.roles import Role
from classifier.views.access import is_partial, needs
from classifier.views.leads import lead_context

_REMEMBERED = 500


def _remember(request: Any, name: str, value: int) -> None:
    request.session[name] = [*request.session.get(name, []), value][-_REMEMBERED:]


def _desk(request: Any, **notices: str) -> HttpResponse:
    order, skipped = request.session.get("order", "oldest"), request.session.get("skipped", [])
    lead = queue.next_lead(request.user, order, skipped)
    last_step = (request.session.get("steps") or [0])[-1]
    context: dict[str, Any] = {
        "order": order,
        "waiting": queue.size(),
        "most_counted": queue.COUNT_SHOWN,
        "has_skipped": bool(skipped),
        "last_step": last_step,
        "last_labelled": LabelEvent.objects.filter(action=last_step).values_list("lead_id", flat=True)[:1],
        "reasons": LabelAction.Reason.choices,
        **notices,
    }
    if lead:
        context |= lead_context(request.user, lead) | {"disputes": lead.disputes.select_related("user")[:10]}
    return render(request, "review/desk.html" if is_partial(request) else "review/page.html", context)


@needs(Role.REVIEWER)
def desk(request: Any) -> HttpResponse:
    if (order := request.GET.get("order")) in queue.ORDERS:
        request.session.update({"order": order, "skipped": []})
        queue.release(request.user)
    return _desk(request)


@needs(Role.REVIEWER)
@require_POST
def label(request: Any) -> HttpResponse:
    form = LabelForm(request.POST)
    if not form.is_valid():
        return _desk(request, problem=" ".join(str(text) for texts in form.errors.values() for text in texts))
    seen, name = form.cleaned_data["leads"], form.cleaned_data["label"]
    source = LabelAction.Source.GROUP if len(seen) > 1 else LabelAction.Source.REVIEW
    action = LabelAction(
        user=request.user, source=source, reason=form.cleaned_data["reason"], note=form.cleaned_data["note"]
    )
    try:
        receipt = labels.label_open_leads(seen, name, action)
    except Refusal as refusal:
        return _desk(request, problem=str(refusal))
    _remember(request, "steps", action.pk)
    done = (
        _("%(count)s leads labelled “%(label)s”.")
        if len(seen) > 1
        else _("Lead %(number)s labelled “%(label)s”.")
    )
    done %= {"count": len(seen), "number": next(iter(seen)), "label": Label(name).label}
    return _desk(request, done=done, learned=what_moved(receipt.before, receipt.after))


@needs(Role.REVIEWER)
@require_POST
def skip(request: Any) -> HttpResponse:
    if (form := SkipForm(request.POST)).is_valid():
        _remember(request, "skipped", next(iter(form.cleaned_data["leads"])))
        queue.release(request.user)
    return _desk(request)


@needs(Role.REVIEWER)
@require_POST
def undo(request: Any) -> HttpResponse:
    steps = request.session.get("steps", [])
    # The page names the step, so that a second tab or a second click cannot undo another.
    named = next((step for step in steps if str(step) == request.POST.get("step")), None)
    action = LabelAction.objects.filter(pk=named, user=request.user).first() if named else None
    request.session["steps"] = [step for step in steps if step != named]
    try:
        if action is None:
            raise Refusal(_("There is nothing to undo."))
        receipt = labels.undo(action, request.user)
    except Refusal as refusal:
        return _desk(request, problem=str(refusal))
    queue.release(request.user)
    queue.claim(request.user, min(action.events.values_list("lead_id", flat=True)))
    return _desk(request, done=_("Undone."), learned=what_moved(receipt.before, receipt.after))


urlpatterns = [
    path("review/", desk, name="review"),
    path("review/label/", label, name="review_label"),
    path("review/skip/", skip, name="review_skip"),
    path("review/undo/", undo, name="review_undo"),
]
