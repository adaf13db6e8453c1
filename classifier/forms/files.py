from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.files import limits
from classifier.models import Job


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
