from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.evidence.contacts import company_key


class EraseForm(forms.Form):
    phone = forms.RegexField(r"(?:\d\D*){7}", label=_("Phone"), required=False, max_length=100)
    name = forms.CharField(
        label=_("Company, name or e-mail address"),
        required=False,
        max_length=300,
        help_text=_("Give it in full: every text that holds it is erased whole."),
    )
    confirm = forms.BooleanField(label=_("I understand that this cannot be undone"))

    def clean(self) -> None:
        phone, name = self.cleaned_data.get("phone"), self.cleaned_data.get("name", "")
        key = company_key(name)
        if name and len(key) < (4 if key.isascii() else 2):
            self.add_error("name", _("This is too short to tell one contact from others."))
        elif not (phone or name or self.errors):
            raise forms.ValidationError(_("Give a phone, a name or both."))
