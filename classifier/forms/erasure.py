from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.services import Refusal
from classifier.services.jobs.records.erasure import ErasureOptions
from classifier.services.privacy import erasure


class EraseForm(forms.Form):
    """Whom to erase. Until `confirm` is ticked, it asks only for a preview."""

    phone = forms.CharField(label=_("Phone"), required=False, max_length=100)
    name = forms.CharField(
        label=_("Company, name or e-mail address"),
        required=False,
        max_length=300,
        help_text=_("Give it in full. Case, spacing and punctuation do not matter."),
    )
    confirm = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, previewed: ErasureOptions | None = None) -> None:
        super().__init__(*args)
        self._names = {}
        for field in erasure.identifying_fields():
            self._names[name := f"field_{field.key}"] = field.name
            self.fields[name] = forms.CharField(label=field.name, required=False, max_length=field.limit)
        if previewed:
            values = {name: previewed.fields.get(title) for name, title in self._names.items()}
            self.initial = {"phone": previewed.phone, "name": previewed.name, **values}

    def contact_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name != "confirm"]

    def options(self) -> ErasureOptions:
        given = self.cleaned_data
        fields = {title: given[name] for name, title in self._names.items() if given[name]}
        return ErasureOptions(given["phone"], given["name"], fields, is_preview=not given["confirm"])

    def clean(self) -> None:
        if not self.errors:
            try:
                erasure.subject_of(self.options())
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
