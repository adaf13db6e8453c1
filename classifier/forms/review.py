"""What the desk sends: steps, and the leads that its page has loaded."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.models import Label, LabelAction
from classifier.models.history import MAX_NOTE_LENGTH
from classifier.models.sql import MAX_ID
from classifier.services.review.sitting import Judgement

_MOST_IN_HAND = 600


class SeenLeadsField(forms.RegexField):
    """Leads with the revisions that the page has, as "id:revision id:revision". It has none of a bare id."""

    def __init__(self, most: int, **kwargs: Any) -> None:
        lead = r"[0-9]{1,18}(?::[0-9]{1,9})?"
        super().__init__(rf"^{lead}(?: {lead}){{0,{most - 1}}}$", **kwargs)

    def clean(self, value: str) -> dict[int, int | None]:
        pairs = (pair.partition(":") for pair in super().clean(value).split())
        return {int(lead_id): int(revision) if revision else None for lead_id, _colon, revision in pairs}


class NoteForm(forms.Form):
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE_LENGTH)


class StepForm(forms.Form):
    key = forms.SlugField(required=False, max_length=40)

    def clean_key(self) -> str:
        return self.cleaned_data["key"] or secrets.token_hex(8)


class UndoForm(StepForm):
    step = forms.SlugField(max_length=40)


class SkipForm(StepForm):
    leads = SeenLeadsField(most=1)

    @property
    def lead_id(self) -> int:
        return int(*self.cleaned_data["leads"])


class LabelForm(SkipForm, NoteForm):
    """The label is for the lead alone, or as `group_label` for its chosen group too."""

    label = forms.ChoiceField(choices=Label.choices, required=False)
    group_label = forms.ChoiceField(choices=Label.choices, required=False)
    group = forms.CharField(required=False, max_length=100)
    newest = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)
    reason = forms.ChoiceField(choices=LabelAction.Reason.choices, required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if None in data.get("leads", {}).values():
            self.add_error("leads", self.fields["leads"].error_messages["required"])
        if not (data.get("group") if data.get("group_label") else data.get("label")):
            raise forms.ValidationError(_("Choose a label, and for several leads a group."))

    def judgement(self) -> Judgement:
        data = self.cleaned_data
        return Judgement(
            lead_id=self.lead_id,
            revision=data["leads"][self.lead_id],
            label=data["group_label"] or data["label"],
            reason=data["reason"],
            note=data["note"],
            group=data["group"] if data["group_label"] else "",
            newest=data["newest"] or 0,
        )


class HandForm(forms.Form):
    hand = SeenLeadsField(most=_MOST_IN_HAND, required=False)
    leaving = forms.BooleanField(required=False)
