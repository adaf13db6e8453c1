"""The values that stand under a lead's text, each with its title."""

from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAGS
from classifier.fields import BY_NAME, FIELDS, Field, Type
from classifier.models import Lead
from classifier.models.site_fields import site_fields
from classifier.services.privacy import masking
from classifier.services.privacy.values import long_quantity

# The others have places of their own on the page.
_LISTED = [
    field
    for field in FIELDS
    if field.name not in ("external_id", "product", "details", "posted_at", "label", *FLAGS)
]


def fixed_values(lead: Lead, facts: Facts, user: Any) -> list[tuple[str, Any]]:
    """`facts` are a result's, and already masked. What a result does not hold is read from the lead."""
    values = facts._asdict() | {
        field.name: masking.value_for(user, lead, field, getattr(lead, field.name))
        for field in _LISTED
        if not field.learned
    }
    if values["quantity"] is None:
        typed = lead.quantity_text or long_quantity({"quantity": lead.quantity})
        values["quantity"] = masking.value_for(user, lead, BY_NAME["quantity"], typed)
    return [(capfirst(_(field.title)), values[field.name]) for field in _LISTED]


def _in_words(field: Field, value: str) -> str:
    words = {"yes": _("yes"), "no": _("no")} if field.type == Type.YES_NO else {}
    return words.get(value, value) or _("left empty")


def site_values(facts: Facts) -> list[tuple[str, str]]:
    """Only the fields that were sent."""
    own = facts.fields
    return [(field.title, _in_words(field, own[field.key])) for field in site_fields() if field.key in own]
