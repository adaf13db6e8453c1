"""Boxes for the values of a site's own fields.

A box that is left alone says nothing: whoever types a lead in may simply not know. That the buyer left the
field empty is evidence, and so takes a dash.
"""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.fields import Field, Type
from classifier.files import CellError, site_values

EMPTY = "-"
_PREFIX = "field_"
HINT = _("A blank box says nothing. Type - for a field that the buyer left empty.")
YES_NO_CHOICES = {"yes": _("yes"), "no": _("no"), EMPTY: _("left empty")}


def box_name(field: Field) -> str:
    return _PREFIX + field.key


def is_box(name: str) -> bool:
    return name.startswith(_PREFIX)


def means_empty(typed: str) -> bool:
    return typed in (EMPTY, "－", "–", "—")


def as_shown(stored: str | None) -> str:
    """A one-line box cannot hold a line break."""
    return "" if stored is None else " ".join(stored.splitlines()) or EMPTY


def box(field: Field, stored: str | None) -> forms.Field:
    """Text, even for numbers and addresses: a browser's own checks would refuse the dash."""
    shown = as_shown(stored)
    options: dict[str, Any] = {"label": field.title, "required": False, "initial": shown}
    if field.type != Type.YES_NO:
        # A browser would offer the operator's own e-mail address.
        return forms.CharField(widget=forms.TextInput({"autocomplete": "off"}), **options)
    choices: dict[str, Any] = {"": _("unknown"), **YES_NO_CHOICES}
    choices.setdefault(shown, shown)  # from before the field was retyped
    return forms.ChoiceField(choices=list(choices.items()), **options)


def read(field: Field, typed: str) -> str | None:
    """The text to store, or None if nothing was said."""
    if not typed:
        return None
    try:
        return "" if means_empty(typed) else site_values.typed(field, typed)
    except CellError as error:
        raise forms.ValidationError(str(error)) from error
