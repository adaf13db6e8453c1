"""Every change of a label, to read."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classifier.admin.base import LargeTableAdmin
from classifier.models import LabelEvent


@admin.register(LabelEvent)
class LabelEventAdmin(LargeTableAdmin):
    list_display = ("created_at", "lead_number", "external_id", "old", "new", "deleted", "who", "how")
    list_display_links = None
    list_select_related = ("action__user", "action__token")

    @admin.display(description=pgettext_lazy("a buyer's request", "lead"))
    def lead_number(self, event: LabelEvent) -> str:
        return format_html('<a href="{}">{}</a>', reverse("lead", args=[event.lead_id]), event.lead_id)

    @admin.display(description=_("who"))
    def who(self, event: LabelEvent) -> str:
        return event.action.who if event.action else ""

    @admin.display(description=_("how"))
    def how(self, event: LabelEvent) -> str:
        return event.action.get_source_display() if event.action else gettext("In the database")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
