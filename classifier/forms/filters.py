from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from classifier.fields import Field, Type
from classifier.forms import site_values
from classifier.models import Label, LabelAction, Verdict
from classifier.models.site_fields import site_fields
from classifier.models.sql import MAX_ID
from classifier.search.listing import NONE, Filters
from classifier.services.site.roles import sees_phones
from classifier.services.site.site_fields import common_values


def _choice(label: Any, choices: list[Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", _("Any")), *choices], required=False)


def day_field(label: Any) -> forms.DateField:
    limits = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2099, 12, 31))]
    # A browser empties a date box whose value is in any other format, such as the language's own.
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, required=False, validators=limits, widget=widget)


def _site_filter(field: Field) -> forms.Field:
    if field.type == Type.YES_NO:
        return _choice(field.title, list(site_values.YES_NO_CHOICES.items()))
    widget = forms.TextInput({"list": f"{site_values.box_name(field)}_values", "placeholder": _("Any")})
    return forms.CharField(label=field.title, required=False, max_length=field.limit, widget=widget)


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Words, phone or id"), required=False, max_length=1000)
    verdict = _choice(_("Verdict"), [*Verdict.choices, (NONE, _("Not checked"))])
    label = _choice(_("Label"), [*Label.choices, (NONE, _("No label"))])
    show = _choice(
        _("Only"),
        [
            ("mine", _("Submitted by me")),
            ("queue", _("In the review queue")),
            ("random", _("Random sample")),
            ("overturned_random", _("Overturned, in the random sample")),
            ("overturned_other", _("Overturned, others")),
        ],
    )
    reason = _choice(_("Reason"), LabelAction.Reason.choices)
    since = day_field(_("From"))
    until = day_field(_("Until"))
    imported_by = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID, widget=forms.HiddenInput)
    before = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._own = {
            site_values.box_name(field): field
            for field in site_fields()
            if field.type in (Type.YES_NO, Type.CATEGORY) and not field.personal
        }
        self.fields |= {name: _site_filter(field) for name, field in self._own.items()}

    def fixed_boxes(self) -> list[forms.BoundField]:
        return [box for box in self.visible_fields() if box.name in self.base_fields and box.name != "before"]

    def site_boxes(self) -> list[forms.BoundField]:
        return [self[name] for name in self._own]

    def filters_by_site_field(self) -> bool:
        return any(self.data.get(name) for name in self._own)

    def suggestions(self) -> dict[str, list[str]]:
        """By the name of its box, the values to offer for each category."""
        categories = {name: field for name, field in self._own.items() if field.type == Type.CATEGORY}
        found = common_values() if categories else {}
        return {
            name: list(map(site_values.as_shown, found.get(field.key, ())))
            for name, field in categories.items()
        }

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("“Until” must not be before “From”."))
        # Left out without a word, it would widen an export.
        if any(site_values.is_box(name) and self.data[name] for name in set(self.data) - set(self._own)):
            self.add_error(None, _("One of these filters is on a field that has been deleted or retyped."))

    def typed_text(self) -> str:
        """All that could be a guess at something masked."""
        return "\n".join(filter(None, (self.cleaned_data[name] for name in ("q", *self._own))))

    def filters(self, user: Any) -> Filters:
        data = self.cleaned_data
        fixed = {name: data[name] for name in self.base_fields if name != "before"}
        chosen = tuple(
            (field.key, "" if site_values.means_empty(data[name]) else data[name])
            for name, field in self._own.items()
            if data[name]
        )
        return Filters(**fixed, fields=chosen, user_id=user.pk, sees_phones=sees_phones(user, None))
