"""The report's period, and what mistakes cost."""

from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.forms.filters import day_field
from classifier.models import Costs
from classifier.services.reports.costs import Prices
from classifier.services.reports.period import Period

_USUAL_DAYS = 30


class PeriodForm(forms.Form):
    since = day_field(_("From"))
    until = day_field(_("Until"))
    without_imports = forms.BooleanField(label=_("Leave out imported leads"), required=False)

    def clean(self) -> None:
        """Without an end it runs to today, and without a start it is 30 days long."""
        if self.errors:
            return
        until = self.cleaned_data["until"] or timezone.localdate()
        since = self.cleaned_data["since"] or until - timedelta(days=_USUAL_DAYS - 1)
        if since > until:
            raise forms.ValidationError(_("The period ends before it starts."))
        self.period = Period(since, until, self.cleaned_data["without_imports"])
        self.data = {"since": since, "until": until, "without_imports": self.period.without_imports}


class CostsForm(forms.ModelForm):
    class Meta:
        model = Costs
        fields = ("fake", "buyer", "review")
        widgets = {name: forms.NumberInput({"min": 0}) for name in fields}

    def __init__(self, sent: Any, required: bool = False) -> None:
        """With the costs that were sent, or else those that are saved."""
        saved, self._required = Costs.load(), required
        if not any(f"cost_of-{name}" in sent for name in self.Meta.fields):
            values = {name: getattr(saved, name) for name in self.Meta.fields}
            sent = {f"cost_of-{name}": f"{value:.15g}" for name, value in values.items() if value is not None}
        super().__init__(sent, instance=saved, prefix="cost_of")

    def clean(self) -> None:
        if not self.errors and (
            self._required or any(cost is not None for cost in self.cleaned_data.values())
        ):
            for name in ("fake", "buyer"):
                if self.cleaned_data[name] is None:
                    self.add_error(name, _("Give the cost of both a fake and a lost buyer."))

    @property
    def prices(self) -> Prices | None:
        return (
            Prices(**self.cleaned_data) if self.is_valid() and self.cleaned_data["fake"] is not None else None
        )
