"""Reading, editing and labelling a stored lead, by our id or by the site's own."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import converters, register_converter

from classifier.api import leads, schemas
from classifier.api.base import answers, api, as_score, reply, require
from classifier.models import LabelAction, Lead, Token
from classifier.services.checking import checks, edits, rescoring
from classifier.services.feed import reasons
from classifier.services.review import labels


class _AnyText(converters.StringConverter):
    regex = r"[\s\S]+"  # Django's `path` stops at a line break


register_converter(_AnyText, "any_text")
_BY_NUMBER, _BY_ID = "/leads/{int:id}", "/leads/by-id/{any_text:external_id}"
_READ = answers({200: schemas.StoredLead}, 404)
_LABELLED = answers({200: schemas.StoredLead}, 404, 409)
_EDITED = answers({200: schemas.Edited}, 404, 409)


def _find(request: Any, key: int | str, scope: str = Token.Scope.SUBMIT) -> Lead:
    require(request, scope, "label" if scope == Token.Scope.LABEL else None)
    if isinstance(key, int):
        return get_object_or_404(Lead, pk=key)
    if "\0" in key:  # no id holds one, and PostgreSQL would fail on it
        raise Http404
    return get_object_or_404(Lead, external_id=key.strip())


def _as_stored(lead_id: int) -> dict[str, Any]:
    lead = get_object_or_404(Lead, pk=lead_id)
    current, first = rescoring.current(lead), lead.checks.order_by("id").first()
    score = as_score(current, lead.external_id)
    return leads.as_json(lead) | {
        "outcome": lead.label or current.verdict,
        "reasons": reasons.of_label(lead.label, lead.label_action) if lead.label else score["reasons"],
        "check": first and as_score(checks.result_of(first), lead.external_id),
        "current": score,
    }


def _edit(request: Any, key: int | str, sent: leads.EditIn) -> HttpResponse:
    lead = _find(request, key)
    edit = leads.as_edit(sent, lead, request.auth.token_id, is_whole=request.method == "PUT")
    check = checks.result_of(edits.apply(lead.pk, edit))
    return reply(as_score(check, lead.external_id) | _as_stored(lead.pk))


def _label(request: Any, key: int | str, sent: schemas.LabelIn) -> HttpResponse:
    lead = _find(request, key, Token.Scope.LABEL)
    action = LabelAction(
        token_id=request.auth.token_id,
        source=LabelAction.Source.API,
        reason=sent.reason or "",
        note=sent.note,
    )
    revisions = None if sent.revision is None else {lead.pk: sent.revision}
    labels.relabel(Lead.objects.filter(pk=lead.pk), sent.label, action, revisions)
    return reply(_as_stored(lead.pk))


@api.get(_BY_NUMBER, response=_READ)
def get_lead(request: Any, id: int) -> HttpResponse:
    """A stored lead with its outcome, its label, its first check and its current score."""
    return reply(_as_stored(_find(request, id).pk))


@api.patch(_BY_NUMBER, response=_EDITED)
@api.put(_BY_NUMBER, response=_EDITED, operation_id="replace_lead", summary="Replace Lead")
def edit_lead(request: Any, id: int, lead: leads.EditIn) -> HttpResponse:
    """Edit a lead and check it afresh. PATCH changes the fields that are sent, and PUT all of them."""
    return _edit(request, id, lead)


@api.put(f"{_BY_NUMBER}/label", response=_LABELLED)
def label_lead(request: Any, id: int, body: schemas.LabelIn) -> HttpResponse:
    """Give a lead a person's label, which the model learns at once."""
    return _label(request, id, body)


# Before the lead's own address, which would take "/label" for a part of the id.
@api.put(f"{_BY_ID}/label", response=_LABELLED)
def label_lead_by_id(request: Any, external_id: str, body: schemas.LabelIn) -> HttpResponse:
    """As `PUT /leads/{id}/label`, by the site's own id."""
    return _label(request, external_id, body)


@api.get(_BY_ID, response=_READ)
def get_lead_by_id(request: Any, external_id: str) -> HttpResponse:
    """As `GET /leads/{id}`, by the site's own id."""
    return reply(_as_stored(_find(request, external_id).pk))


@api.patch(_BY_ID, response=_EDITED)
@api.put(_BY_ID, response=_EDITED, operation_id="replace_lead_by_id", summary="Replace Lead By Id")
def edit_lead_by_id(request: Any, external_id: str, lead: leads.EditIn) -> HttpResponse:
    """As for `/leads/{id}`, by the site's own id."""
    return _edit(request, external_id, lead)


# A server decodes %2F before we see it, so an id that ends in "/label" arrives at the label's address.
@api.get(f"{_BY_ID}/label", include_in_schema=False)
def get_lead_called_label(request: Any, external_id: str) -> HttpResponse:
    return get_lead_by_id(request, f"{external_id}/label")


@api.patch(f"{_BY_ID}/label", include_in_schema=False)
def edit_lead_called_label(request: Any, external_id: str, lead: leads.EditIn) -> HttpResponse:
    return _edit(request, f"{external_id}/label", lead)
