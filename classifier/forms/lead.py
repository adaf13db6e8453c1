"""The fields of a lead, for the check form and for admin."""

import hashlib
import secrets
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Column, Layout, Row
from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.evidence.flags import DERIVED_FROM, FLAG_TITLES, FLAGS
from classifier.files import CellError, quantities
from classifier.models import Lead

_AUTOMATIC = "auto"
_VALUES = {"yes": True, "no": False, "unknown": None}
_CHOICES = [("yes", _("yes")), ("no", _("no")), ("unknown", _("unknown"))]


def _flag_field(flag: str) -> forms.ChoiceField:
    automatic = [(_AUTOMATIC, _("automatic"))] if flag in DERIVED_FROM else []
    return forms.ChoiceField(label=_(FLAG_TITLES[flag]), choices=automatic + _CHOICES, required=False)


class LeadForm(forms.ModelForm):
    quantity = forms.CharField(label=_("Quantity"), required=False, max_length=100)
    in_lexicon = _flag_field("in_lexicon")
    phone_verified = _flag_field("phone_verified")
    has_details = _flag_field("has_details")
    is_member = _flag_field("is_member")

    class Meta:
        model = Lead
        fields = ("product", "details", "quantity", "phone", "company", *FLAGS)
        widgets = {"details": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        lead, names = self.instance, {value: name for name, value in _VALUES.items()}
        for flag in FLAGS:
            is_automatic = flag in DERIVED_FROM and not (lead.pk and lead.is_given(flag))
            self.initial[flag] = _AUTOMATIC if is_automatic else names[getattr(lead, flag)]
        if lead.quantity is not None:
            self.initial["quantity"] = quantities.as_unambiguous_text(lead.quantity)

    def clean_quantity(self) -> float | None:
        try:
            return quantities.typed_quantity(self.cleaned_data["quantity"])
        except CellError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_details(self) -> str | None:
        """A browser's own line endings, or an untouched empty box, are not an edit."""
        typed, stored = self.cleaned_data["details"].replace("\r\n", "\n"), self.instance.details
        return stored if self.instance.pk and typed == (stored or "").replace("\r\n", "\n").strip() else typed

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for flag in FLAGS:
            given = data.get(flag) in _VALUES
            if flag in DERIVED_FROM:
                setattr(self.instance, f"{flag}_given", given)
            data[flag] = _VALUES[data[flag]] if given else getattr(self.instance, flag)
        super().clean()
        return data


class CheckForm(LeadForm):
    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_hex)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["phone"].widget.input_type = "tel"
        self.helper = FormHelper()
        self.helper.form_tag = False
        pairs = [("quantity", "phone"), ("company",), FLAGS[:2], FLAGS[2:]]
        self.helper.layout = Layout(
            "product", "details", *[Row(*map(Column, pair)) for pair in pairs], "nonce"
        )

    def submission(self, user: Any) -> str | None:
        """The same for a second click, but not once the form has been edited and sent again."""
        sent = repr([user.pk, sorted(self.cleaned_data.items())])
        return hashlib.sha256(sent.encode()).hexdigest() if self.cleaned_data["nonce"] else None
