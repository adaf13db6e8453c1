"""Every change of a label, to read and search."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classifier.admin.base import LargeTableAdmin
from classifier.models import LabelEvent, Lead

# No index serves a search of notes, so it reads no further back than this.
_EVENTS_READ = 50_000


@admin.register(LabelEvent)
class LabelEventAdmin(LargeTableAdmin):
    list_display = (
        "created_at",
        "lead_number",
        "external_id",
        "old",
        "new",
        "deletion",
        "who",
        "how",
        "reason",
        "note",
    )
    list_display_links = None
    list_select_related = ("action__user", "action__token")
    search_fields = ("=external_id", "=action__user__username", "=action__token__name", "action__note")
    search_help_text = _("A lead's id. Among the newest 50,000 changes, also who, or words of the note.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[LabelEvent]:
        events: QuerySet[LabelEvent] = super().get_queryset(request)
        return events.annotate(has_lead=Exists(Lead.objects.filter(pk=OuterRef("lead_id"))))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[LabelEvent], search_term: str
    ) -> tuple[Any, bool]:
        if not (text := search_term.strip()):
            return queryset, False
        events = LabelEvent.objects.all()
        newest = events.aggregate(id=Max("id"))["id"] or 0
        by_words = super().get_search_results(request, events.filter(pk__gt=newest - _EVENTS_READ), text)[0]
        leads = list(Lead.objects.filter(external_id=text).values_list("id", flat=True))
        if (number := text.removeprefix("#")).isdecimal() and len(number) < 18:
            leads.append(int(number))
        by_lead = events.filter(lead_id__in=leads)
        return queryset.filter(pk__in=by_words.values("id").union(by_lead.values("id"))), False

    @admin.display(description=pgettext_lazy("a buyer's request", "lead"))
    def lead_number(self, event: Any) -> str:
        if not event.has_lead:
            return str(event.lead_id)
        return format_html('<a href="{}">{}</a>', reverse("lead", args=[event.lead_id]), event.lead_id)

    @admin.display(description=_("lead deleted"))
    def deletion(self, event: LabelEvent) -> str:
        """In words: admin's red cross for “no” reads as “deleted”."""
        return gettext("yes") if event.deleted else ""

    @admin.display(description=_("who"))
    def who(self, event: LabelEvent) -> str:
        return event.action.who if event.action else ""

    @admin.display(description=_("how"))
    def how(self, event: LabelEvent) -> str:
        return event.action.get_source_display() if event.action else gettext("In the database")

    @admin.display(description=_("Reason"))
    def reason(self, event: LabelEvent) -> str:
        return event.action.get_reason_display() if event.action else ""

    @admin.display(description=_("Note"))
    def note(self, event: LabelEvent) -> str:
        return event.action.note if event.action else ""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
