from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from classifier.files import layout, limits
from classifier.files.headers import DERIVED, REFERENCE
from classifier.models import Job, Lead
from classifier.models.lead import PUBLIC_FIELDS
from classifier.services.transfer import lead_files


def field_title(name: str) -> str:
    return str(capfirst(Lead._meta.get_field(name).verbose_name))  # type: ignore[union-attr]


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label=_("What to do with it"), widget=forms.RadioSelect, initial=Job.Kind.SCORE)
    file = forms.FileField(
        label=_("File"), help_text=_("CSV, TSV, XLSX or XLS. A lexicon may also be a word list.")
    )

    def __init__(self, *args: Any, is_admin: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        kinds = [Job.Kind.SCORE, Job.Kind.IMPORT, *[Job.Kind.LEXICON] * is_admin]
        self.fields["kind"].choices = [(kind.value, kind.label) for kind in kinds]  # type: ignore[attr-defined]

    def clean_file(self) -> Any:
        if (file := self.cleaned_data["file"]).size > limits.MAX_FILE_BYTES:
            raise forms.ValidationError(limits.too_large())
        return file


def _choice(label: Any, choices: list[tuple[str, Any]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


class MappingForm(forms.Form):
    """What each column and each label value means. Answers not yet given are the file's own suggestions."""

    date_order = _choice(
        _("Dates such as 01/02/2027"),
        [
            ("", _("automatic")),
            ("dmy", _("Day first")),
            ("mdy", _("Month first")),
            ("ymd", _("Year first")),
        ],
    )
    decimal_mark = _choice(
        _("Decimal mark"), [("", _("automatic")), ("point", "1,234.5"), ("comma", "1.234,5")]
    )

    def __init__(self, answers: dict[str, str], job: Job, unread: tuple[str, ...]) -> None:
        saved, tables = lead_files.options_of(job), lead_files.previewed_tables(job)
        sheet = answers.get("sheet", saved.sheet)
        self.table = table = next((table for table in tables if table.sheet.name == sheet), tables[0])
        if answers.get("shown", table.sheet.name) != table.sheet.name:
            answers, saved = {}, layout.Options()  # those were about another sheet
        targets = {name: field_title(name) for name in PUBLIC_FIELDS if name not in unread}
        suggested = layout.suggested_fields(table.names, saved)
        targets |= {name: name for name in (DERIVED, REFERENCE) if name in suggested}
        data = {
            f"column_{n}": name if name in targets else layout.IGNORE for n, name in enumerate(suggested, 1)
        }
        data |= {"date_order": saved.date_order, "decimal_mark": saved.decimal_mark} | answers
        fields = [data[f"column_{n}"] for n in range(1, len(suggested) + 1)]
        self._label_values = lead_files.unknown_label_values(job, table, fields)
        meanings = {f"label_{value}": saved.labels.get(value, "") for value in self._label_values}
        super().__init__(meanings | data | {"sheet": table.sheet.name})

        if len(tables) > 1:
            self.fields["sheet"] = _choice(_("Sheet"), [(table.sheet.name,) * 2 for table in tables])
        if "posted_at" in unread:
            del self.fields["date_order"]
        for number, name in enumerate(table.names, 1):
            choices = [(layout.IGNORE, _("Not used")), *targets.items()]
            self.fields[f"column_{number}"] = _choice(name[:60] or f"#{number}", choices)
        for value in self._label_values:
            choices = [("", "?"), ("real", _("Real")), ("fake", _("Fake")), ("none", _("No label"))]
            self.fields[f"label_{value}"] = _choice(_("The label “%s” means") % value, choices)

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("column_")]

    def options(self) -> layout.Options:
        self.is_valid()
        data = self.cleaned_data
        return layout.Options(
            columns={
                str(n): data.get(f"column_{n}") or layout.IGNORE for n in range(1, len(self.table.names) + 1)
            },
            labels={
                value: meaning for value in self._label_values if (meaning := data.get(f"label_{value}"))
            },
            sheet=self.table.sheet.name,
            date_order=data.get("date_order", ""),
            decimal_mark=data.get("decimal_mark", ""),
        )
