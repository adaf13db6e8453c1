"""A buyer's edit of a stored lead, which is checked afresh."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from classifier.evidence.contacts import contacts_in
from classifier.evidence.flags import DERIVED_FROM
from classifier.fields import FIELDS, Type
from classifier.learning import store
from classifier.models import Check, Label, LabelAction, Lead, QueueReason
from classifier.models.derivation import GIVEN
from classifier.models.lead import derive_flags
from classifier.models.site_fields import site_fields
from classifier.services import Refusal
from classifier.services.checking import checks
from classifier.services.review.labels import Conflict

EDITABLE = tuple(field for field in FIELDS if field.name not in ("external_id", "label"))
_CONTENT = (*(field.name for field in EDITABLE), "quantity_text", "fields", *GIVEN.values())
# What a reviewer vouches for: whatever a supplier could read a link or a contact in.
_TEXTS = (Type.TEXT, Type.LONG_TEXT, Type.PHONE, Type.EMAIL)
# These take any text too, but another country or device is no cause for a review.
_CHOICES = (Type.CATEGORY, Type.ID)


class NothingToCheck(Refusal):
    pass


@dataclass(frozen=True)
class Edit:
    columns: Mapping[str, Any]
    fields: Mapping[str, str | None]  # the site's own, by key; None takes a value away
    token_id: int
    revision: int | None = None


def _content(lead: Lead) -> dict[str, Any]:
    return {name: getattr(lead, name) for name in _CONTENT}


def _texts(lead: Lead) -> list[list[str]]:
    fixed = [getattr(lead, field.name) for field in EDITABLE if field.type in _TEXTS]
    own = [lead.fields.get(field.key) for field in site_fields() if field.type in _TEXTS]
    return [(text or "").split() for text in (*fixed, lead.quantity_text, *own)]


def _contacts_in_choices(lead: Lead) -> set[str]:
    values = [lead.fields.get(field.key, "") for field in site_fields() if field.type in _CHOICES]
    region = store.poll().region
    return {contact.key for value in values for contact in contacts_in(value, region)}


def _says_more(lead: Lead, stored: Lead) -> bool:
    return _texts(lead) != _texts(stored) or bool(_contacts_in_choices(lead) - _contacts_in_choices(stored))


def _edited(stored: Lead, edit: Edit) -> Lead:
    fields = {key: value for key, value in {**stored.fields, **edit.fields}.items() if value is not None}
    lead = Lead(**{**_content(stored), **edit.columns, "fields": fields})
    derive_flags([lead])
    for flag, source in DERIVED_FROM.items():
        is_derived = not (lead.is_given(flag) or stored.is_given(flag))
        if is_derived and getattr(lead, source) == getattr(stored, source):
            setattr(lead, flag, getattr(stored, flag))  # the lexicon may have changed, which is no edit
    try:
        lead.clean()
    except ValidationError as error:
        raise NothingToCheck(error.messages[0]) from error
    for name in ("id", "external_id", "activity", "label", "queue_reason"):
        setattr(lead, name, getattr(stored, name))
    lead.answered = True
    return lead


def _store(stored: Lead, lead: Lead, token_id: int) -> Check | None:
    """None if the lead has changed since it was read."""
    reopens = stored.label == Label.REAL and _says_more(lead, stored)
    if reopens:
        lead.label, lead.queue_reason = None, QueueReason.EDITED
    now, result = checks.score_stored(lead)
    with transaction.atomic():
        row = Lead.objects.filter(pk=lead.pk, revision=stored.revision)
        if not row.select_for_update().values_list("id"):
            return None
        # One statement: the new text is never learned as real, and one event says where the lead stands.
        columns = _content(lead) | ({} if lead.label else checks.standing_of(lead, now, result))
        if reopens:
            action = LabelAction.objects.create(token_id=token_id, source=LabelAction.Source.EDIT)
            columns |= {"label": None, "label_origin": None, "label_action": action}
        row.update(**columns)
        return checks.keep(lead, result)


def apply(lead_id: int, edit: Edit) -> Check:
    """The check of the lead as it now reads. A retry, which changes nothing, gets the same one."""
    while True:
        stored = Lead.objects.filter(pk=lead_id).first()
        if stored is None:
            raise Conflict(lead_id)
        lead = _edited(stored, edit)
        if _content(lead) == _content(stored):
            return checks.latest(stored)
        if edit.revision not in (None, stored.revision):
            raise Conflict(lead_id)
        if check := _store(stored, lead, edit.token_id):
            return check
