"""The site's own fields."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.fields import Field
from classifier.files import CellError, site_values
from classifier.models import SiteField
from classifier.services import Refusal
from classifier.services.site import site_fields


class SiteFieldForm(forms.ModelForm):
    class Meta:
        help_texts = {
            "name": _("Files and the API name the field by this. After renaming it, change them too."),
            "type": _(
                "Changing it keeps every value. E-mail and IP addresses are personal, and so are masked for"
                " operators; the other types are not."
            ),
        }

    def clean_name(self) -> str:
        return site_fields.tidy_name(self.cleaned_data["name"])

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            try:
                site_fields.check(SiteField(pk=self.instance.pk, **self.cleaned_data))
            except Refusal as refusal:
                self.add_error("name", str(refusal))


def _fits(field: Field, value: str) -> bool:
    try:
        site_values.typed(field, value)
    except CellError:
        return False
    return True


def _what_goes(row: SiteField) -> str:
    found = site_fields.usage(row.field)
    if found.is_whole:
        message = _("“%(name)s”, with its value on %(having)s of %(leads)s leads (%(labelled)s labelled).")
    else:
        message = _(
            "“%(name)s”, with its value on %(having)s of the newest %(leads)s leads (%(labelled)s labelled),"
            " and on every older lead that has one."
        )
    counts = {"having": len(found.values), "leads": found.leads, "labelled": found.labelled}
    return message % ({name: f"{count:,}" for name, count in counts.items()} | {"name": row.name})


@admin.register(SiteField)
class SiteFieldAdmin(admin.ModelAdmin):
    form = SiteFieldForm
    list_display = ("name", "type", "is_on", "known_on_arrival")
    ordering = ("id",)
    actions = None  # fields are deleted one at a time, each after reading what goes
    delete_confirmation_template = "admin/delete_site_field.html"

    def save_model(self, request: HttpRequest, obj: SiteField, form: Any, change: bool) -> None:
        field = site_fields.save(obj)
        if change and "type" in form.changed_data:
            found = site_fields.usage(field)
            if misfits := sum(not _fits(field, value) for value in found.values):
                message = gettext(
                    "Values that do not fit the new type, among the newest %(leads)s leads: %(misfits)s."
                    " They are kept, and changing the type back restores their meaning."
                )
                counts = {"leads": f"{found.leads:,}", "misfits": f"{misfits:,}"}
                self.message_user(request, message % counts, messages.WARNING)

    def get_deleted_objects(self, objs: Iterable[SiteField], request: HttpRequest) -> Any:
        return [_what_goes(row) for row in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: SiteField) -> None:
        site_fields.delete(obj)
