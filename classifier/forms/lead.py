"""The fields of a lead, for the check form and for admin."""

import hashlib
import secrets
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Column, Fieldset, Layout, Row
from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from classifier.fields import FIELDS, Field, Type
from classifier.files import CellError, quantities
from classifier.forms import site_values, typed
from classifier.models import Lead, sql
from classifier.models.derivation import UNKNOWN, stated
from classifier.models.site_fields import site_fields

# The rest come with a lead from elsewhere, or are given to it later.
CHECKED = tuple(field for field in FIELDS if field.name not in ("external_id", "posted_at", "label"))
_AUTOMATIC = "auto"
_SAID: dict[str, bool | str] = {"yes": True, "no": False, UNKNOWN: UNKNOWN}
_WORDS = {True: "yes", False: "no", None: UNKNOWN}
_CHOICES = [("yes", _("yes")), ("no", _("no")), (UNKNOWN, _("unknown"))]
# Their columns' own boxes would not take all that a file may hold.
_PARSED = (Type.QUANTITY, Type.NUMBER, Type.IP)


def _box(field: Field) -> forms.Field | None:
    """None where the column's own box will do."""
    label = capfirst(_(field.title))
    if field.type == Type.YES_NO:
        automatic = [(_AUTOMATIC, _("automatic"))] if field.derived_from else []
        return forms.ChoiceField(label=label, choices=automatic + _CHOICES, required=False)
    return forms.CharField(label=label, required=False) if field.type in _PARSED else None


def _shown(lead: Lead, field: Field) -> Any:
    value = getattr(lead, field.name)
    if field.type == Type.YES_NO:
        return (
            _AUTOMATIC
            if field.derived_from and not (lead.pk and lead.is_given(field.name))
            else _WORDS[value]
        )
    if field.type == Type.QUANTITY:
        text = lead.quantity_text if field.name == "quantity" else ""
        return text if value is None else quantities.as_unambiguous_text(value)
    return value


_Boxes: Any = type(
    "_Boxes", (forms.ModelForm,), {field.name: box for field in FIELDS if (box := _box(field))}
)


class LeadForm(_Boxes):
    """A box that is sent back as it was shown changes nothing."""

    class Meta:
        model = Lead
        fields = [field.name for field in CHECKED]
        widgets = {
            field.name: forms.Textarea({"rows": 4}) for field in FIELDS if field.type == Type.LONG_TEXT
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._fixed = [field for field in FIELDS if field.name in self.fields]
        self.initial |= {field.name: _shown(self.instance, field) for field in self._fixed}
        self.site_boxes = {
            site_values.box_name(field): field for field in site_fields() if self.offers(field)
        }
        for name, field in self.site_boxes.items():
            self.fields[name] = site_values.box(field, self.instance.fields.get(field.key))

    def offers(self, field: Field) -> bool:
        """Whether this site field has a box."""
        return True

    def _columns(self, field: Field, sent: Any) -> dict[str, Any]:
        """What a fixed field's box sets on the lead."""
        name, stored = field.name, getattr(self.instance, field.name)
        if field.type == Type.YES_NO:
            return stated(name, _SAID.get(sent)) | ({} if sent in _SAID else {name: stored})
        if field.type == Type.LONG_TEXT:
            sent, shown = (text.replace("\r\n", "\n").strip() for text in (sent, stored or ""))
            return {name: stored if self.instance.pk and sent == shown else sent}
        if field.type in _PARSED:
            return (
                typed.columns(field, typed.parser(field)(sent))
                if name in self.changed_data
                else {name: stored}
            )
        return {name: sent}

    def _site_values(self) -> dict[str, str]:
        values = dict(self.instance.fields)
        for name, field in self.site_boxes.items():
            # A page that was opened before the field was added has no box for it.
            if name in self.data and name in self.changed_data and name in self.cleaned_data:
                try:
                    values[field.key] = site_values.read(field, self.cleaned_data[name])
                except forms.ValidationError as error:
                    self.add_error(name, error)
        return {key: value for key, value in values.items() if value is not None}

    def clean(self) -> dict[str, Any]:
        data: dict[str, Any] = self.cleaned_data
        for field in [field for field in self._fixed if field.name in data]:
            try:
                columns = self._columns(field, data[field.name])
            except CellError as error:
                self.add_error(field.name, str(error))
                continue
            data[field.name] = columns[field.name]
            for column, value in columns.items():
                setattr(self.instance, column, value)
        self.instance.fields = self._site_values()
        super().clean()
        return data


def _in_pairs(names: list[str]) -> list[Row]:
    return [Row(*map(Column, pair)) for pair in sql.chunks(names, 2)]


class CheckForm(LeadForm):
    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_hex)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in CHECKED:
            if field.type == Type.PHONE:
                self.fields[field.name].widget.input_type = "tel"
        wide = ["product", *(field.name for field in CHECKED if field.type == Type.LONG_TEXT)]
        flags = [field.name for field in CHECKED if field.type == Type.YES_NO]
        others = [field.name for field in CHECKED if field.name not in wide + flags]
        self.helper = FormHelper()
        self.helper.form_tag = False
        self.helper.layout = Layout(*wide, *_in_pairs(others), *_in_pairs(flags), "nonce")
        if self.site_boxes:
            hint = HTML(f'<p class="form-text mt-0">{site_values.HINT}</p>')
            self.helper.layout.append(Fieldset("", hint, *_in_pairs(list(self.site_boxes))))

    def offers(self, field: Field) -> bool:
        """One that was switched off while the page was open is still stored."""
        return field.learned or site_values.box_name(field) in self.data

    def submission(self, user: Any) -> str | None:
        """The same for a second click, but not once the form has been edited and sent again."""
        sent = repr([user.pk, [self.data.get(name, "") for name in self.fields]])
        return hashlib.sha256(sent.encode()).hexdigest() if self.cleaned_data["nonce"] else None
