"""What the desk sends: steps, and the leads that its page has loaded."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.models import Label, LabelAction
from classifier.models.history import MAX_NOTE_LENGTH
from classifier.models.sql import MAX_ID
from classifier.services.campaigns.summaries import MOST_LISTED
from classifier.services.review.campaigns import FINE, Ruling
from classifier.services.review.sitting import Item, Judgement

_MOST_IN_HAND = 600


class SeenItemsField(forms.RegexField):
    """Items with the revisions that the page has, as "id:revision id:revision". It has none of a bare id.

    `prefix` is a pattern for the "c" before a campaign's id.
    """

    def __init__(self, most: int, prefix: str = "c?", **kwargs: Any) -> None:
        lead = prefix + r"[0-9]{1,18}(?::[0-9]{1,9})?"
        super().__init__(rf"^{lead}(?: {lead}){{0,{most - 1}}}$", **kwargs)

    def clean(self, value: str) -> dict[Item, int | None]:
        pairs = (pair.partition(":") for pair in super().clean(value).split())
        return {
            Item(int(name.removeprefix("c")), name.startswith("c")): int(revision) if revision else None
            for name, _colon, revision in pairs
        }


class NoteForm(forms.Form):
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE_LENGTH)


class StepForm(forms.Form):
    key = forms.SlugField(required=False, max_length=40)

    def clean_key(self) -> str:
        return self.cleaned_data["key"] or secrets.token_hex(8)


class UndoForm(StepForm):
    step = forms.SlugField(max_length=40)


class SkipForm(StepForm):
    leads = SeenItemsField(most=1)

    @property
    def item(self) -> Item:
        return Item(*next(iter(self.cleaned_data["leads"])))


class LabelForm(SkipForm, NoteForm):
    """The label is for the lead alone, or as `group_label` for its chosen group too."""

    leads = SeenItemsField(most=1, prefix="")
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
            lead_id=self.item.id,
            revision=data["leads"][self.item],
            label=data["group_label"] or data["label"],
            reason=data["reason"],
            note=data["note"],
            group=data["group"] if data["group_label"] else "",
            newest=data["newest"] or 0,
        )


class RulingForm(SkipForm, NoteForm):
    """For a campaign. Of the leads that its card listed, those not sent as ticked are left out."""

    leads = SeenItemsField(most=1, prefix="c")
    label = forms.ChoiceField(choices=[*Label.choices, (FINE, _("These are fine"))])
    newest = forms.IntegerField(min_value=0, max_value=MAX_ID)
    reason = forms.ChoiceField(choices=LabelAction.Reason.choices, required=False)
    listed = SeenItemsField(most=MOST_LISTED, prefix="", required=False, strip=True)
    ticked = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def ruling(self) -> Ruling:
        data = self.cleaned_data
        unticked = tuple(item.id for item in data["listed"] if str(item.id) not in (data["ticked"] or ()))
        return Ruling(self.item.id, data["label"], data["newest"], unticked, data["reason"], data["note"])


class DeskForm(forms.Form):
    campaign = forms.IntegerField(min_value=1, max_value=MAX_ID)


class HandForm(forms.Form):
    hand = SeenItemsField(most=_MOST_IN_HAND, required=False)
    leaving = forms.BooleanField(required=False)
