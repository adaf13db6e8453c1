"""Forms about the site as a whole."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from classifier.evidence.phrases import MAX_PHRASE_LENGTH
from classifier.models import Settings
from classifier.scoring.thresholds import MAX_FAKES_PASSED, MAX_REAL_REJECTED


class FirstAdminForm(UserCreationForm):
    examples = forms.BooleanField(
        label=_("Start with 12 made-up example leads"),
        required=False,
        initial=True,
        help_text=_("They let you try a check at once, and leave when you have 20 real and 20 fake labels."),
    )


class ThresholdForm(forms.ModelForm):
    class Meta:
        model = Settings
        fields = ("real_threshold", "fake_threshold")
        widgets = {name: forms.NumberInput({"min": 0, "max": 1, "step": 0.001}) for name in fields}


def _limit(label: Any, share: float) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=100, initial=round(100 * share))


class LimitsForm(forms.Form):
    real_rejected = _limit(_("Reject at most this percentage of real buyers"), MAX_REAL_REJECTED)
    fakes_passed = _limit(_("Pass at most this percentage of fakes"), MAX_FAKES_PASSED)


class TermForm(forms.Form):
    term = forms.CharField(max_length=MAX_PHRASE_LENGTH)
