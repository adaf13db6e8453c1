from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from classifier.models import Label, LabelAction, Verdict
from classifier.models.sql import MAX_ID
from classifier.search.listing import NONE, Filters


def _choice(label: Any, choices: list[Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", _("Any")), *choices], required=False)


def _day(label: Any) -> forms.DateField:
    limits = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2099, 12, 31))]
    return forms.DateField(
        label=label, required=False, validators=limits, widget=forms.DateInput({"type": "date"})
    )


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Words, phone or id"), required=False, max_length=200)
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
    since = _day(_("From"))
    until = _day(_("Until"))
    imported_by = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID, widget=forms.HiddenInput)
    before = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("“Until” must not be before “From”."))

    def filters(self, user: Any) -> Filters:
        return Filters(
            **{name: value for name, value in self.cleaned_data.items() if name != "before"}, user_id=user.pk
        )
