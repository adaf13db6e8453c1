from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.models import Label, LabelAction
from classifier.models.history import MAX_NOTE_LENGTH
from classifier.search.related import SHOWN


class SeenLeadsField(forms.RegexField):
    """Leads with the revisions that were on screen, as "id:revision id:revision"."""

    def __init__(self) -> None:
        super().__init__(rf"^\d{{1,18}}:\d{{1,9}}(?: \d{{1,18}}:\d{{1,9}}){{0,{SHOWN}}}$")

    def clean(self, value: str) -> dict[int, int]:
        pairs = (pair.split(":") for pair in super().clean(value).split())
        return {int(lead_id): int(revision) for lead_id, revision in pairs}


class NoteForm(forms.Form):
    note = forms.CharField(label=_("Note"), required=False, max_length=MAX_NOTE_LENGTH)


class LabelForm(NoteForm):
    leads = SeenLeadsField()
    label = forms.ChoiceField(choices=Label.choices)
    reason = forms.ChoiceField(choices=LabelAction.Reason.choices, required=False)


class SkipForm(forms.Form):
    leads = SeenLeadsField()
