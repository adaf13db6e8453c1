"""A rule with its conditions, a row for each."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.models import Rule
from classifier.models.rules import MAX_CONDITIONS, MAX_TEXT_LENGTH, Condition
from classifier.services import Refusal
from classifier.services.rules import editing
from classifier.services.rules.conditions import criterion
from classifier.services.rules.matching import rulebook
from classifier.services.rules.subjects import Subject

_SPARE_ROWS = 2


class SubjectSelect(forms.Select):
    """Each option carries the hint that the page shows beside the value."""

    hints: dict[str, Any] = {}

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-hint"] = self.hints.get(value, "")
        return option


class ConditionForm(forms.Form):
    field = forms.ChoiceField(required=False, widget=SubjectSelect({"aria-label": _("What to test")}))
    negated = forms.BooleanField(
        required=False,
        widget=forms.Select({"aria-label": _("Comparison")}, [(False, _("is")), (True, _("is not"))]),
    )
    value = forms.CharField(
        max_length=MAX_TEXT_LENGTH, required=False, widget=forms.TextInput({"aria-label": _("value")})
    )

    def __init__(self, *args: Any, subjects: dict[str, Subject], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._subjects, groups = subjects, defaultdict(list)
        for subject in subjects.values():
            groups[str(subject.group)].append((subject.field, subject.title))
        field: Any = self.fields["field"]
        field.choices = [("", "–"), *groups.items()]
        field.widget.hints = {name: subject.hint for name, subject in subjects.items()}

    def condition(self) -> Condition | None:
        return Condition(**self.cleaned_data) if self.cleaned_data.get("field") else None

    def clean(self) -> None:
        if self.errors:
            return
        if condition := self.condition():
            try:
                criterion(condition, Rule.Action.BLOCK, self._subjects)
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
        elif self.cleaned_data["value"]:
            raise forms.ValidationError(gettext("Choose what to test, or empty the value."))


_Conditions: Any = forms.formset_factory(
    ConditionForm, extra=_SPARE_ROWS, max_num=MAX_CONDITIONS, absolute_max=MAX_CONDITIONS, validate_max=True
)


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ("name", "action", "reason", "expires_at", "is_on")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rule = self.instance
        self.fields["name"].required = rule.pk is None
        self.fields["name"].widget.attrs["placeholder"] = rule.title if rule.pk else ""
        self._before = rule.pk and (rule.action, rule.conditions)
        stored = list(map(asdict, rule.conditions))
        self.rows = _Conditions(
            self.data if self.is_bound else None,
            initial=None if self.is_bound else stored,
            prefix="conditions",
            form_kwargs={"subjects": rulebook().subjects},
        )

    def _post_clean(self) -> None:
        """The rule is checked whole, so only once the other fields are on it."""
        super()._post_clean()  # type: ignore[misc]
        if not self.rows.is_valid():
            self.add_error(None, gettext("Correct the conditions below."))
        if not self.errors:
            self.instance.conditions = list(filter(None, (row.condition() for row in self.rows)))
            try:
                editing.check(self.instance)
            except Refusal as refusal:
                self.add_error(None, str(refusal))

    def clean_action(self) -> str:
        action: str = self.cleaned_data["action"]
        if self.instance.starter and action != Rule.Action.REVIEW:
            raise forms.ValidationError(editing.ONLY_REVIEW)
        return action

    @property
    def effect(self) -> str:
        """What has to be tried out before saving; "" if the rule does what it did."""
        now = self.instance.action, self.instance.conditions
        return "" if now == self._before else repr(now)


class BlockForm(forms.Form):
    """The desk's one step. A button sends "field:value"."""

    block = forms.RegexField("^(?:phone|domain|phrase):")
    confirmed = forms.BooleanField(required=False)

    def clean_block(self) -> Condition:
        field, _colon, value = self.cleaned_data["block"].partition(":")
        return Condition(field, forms.CharField(max_length=MAX_TEXT_LENGTH).clean(" ".join(value.split())))
