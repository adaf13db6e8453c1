"""Whether a lead that is sent again under its id says the same."""

from typing import Any

from classifier.fields import FIELDS, Field, Type
from classifier.models import Lead
from classifier.models.site_fields import site_fields


def _said(lead: Lead, field: Field) -> Any:
    value = getattr(lead, field.name)
    if field.name == "quantity" and value is None:
        return lead.quantity_text
    return None if value == "" else value


def _is_compared(field: Field, sent: Lead, stored: Lead) -> bool:
    """A label may have been given since, and the lexicon may have grown."""
    if field.type == Type.LABEL:
        return bool(sent.label)
    return sent.is_given(field.name) or stored.is_given(field.name)


def between(sent: Lead, stored: Lead) -> list[str]:
    """The fields that differ, as the API names them. A site field that was not sent says nothing."""
    fixed = [
        field.name
        for field in FIELDS
        if _is_compared(field, sent, stored) and _said(sent, field) != _said(stored, field)
    ]
    return fixed + [
        f"fields.{field.name}"
        for field in site_fields()
        if field.key in sent.fields and sent.fields[field.key] != stored.fields.get(field.key)
    ]
