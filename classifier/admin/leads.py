"""Correcting leads and their labels."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import PAGE_VAR
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.admin import shown_rows
from classifier.admin.base import MOST_COUNTED, LargeTableAdmin
from classifier.display import percent, shortened
from classifier.display.phrases import what_moved
from classifier.evidence.flags import FLAGS
from classifier.fields import PUBLIC_FIELDS
from classifier.forms import site_values
from classifier.forms.lead import LeadForm
from classifier.models import Label, LabelAction, Lead
from classifier.models.site_fields import site_fields
from classifier.search import index, listing
from classifier.services.checking import rescoring
from classifier.services.review import labels
from classifier.services.review.timeline import timeline


class EditForm(LeadForm):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_revision"] = self.instance.revision

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if lead_id := self.instance.pk:
            # Both what the page showed and what this request read must still be current.
            try:
                labels.lock_unchanged({lead_id: self.instance.revision})
                if data.get("seen_revision") not in (None, self.instance.revision):
                    raise labels.Conflict(lead_id)
            except labels.Conflict as conflict:
                self.add_error(None, str(conflict))
                self.add_error(None, _("Open the lead again, and make your change on what it now says."))
        return data


class LabelFilter(admin.SimpleListFilter):
    title, parameter_name = _("label"), "label"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [*Label.choices, (listing.NONE, _("No label"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Lead]) -> QuerySet[Lead]:
        value = self.value()
        return queryset.filter(label=None if value == listing.NONE else value) if value else queryset


@admin.register(Lead)
class LeadAdmin(LargeTableAdmin):
    form = EditForm
    fields = ("label", *(name for name in PUBLIC_FIELDS if name != "label"), "seen_revision")
    list_display = ("id", "summary", "label", "score", *FLAGS, "created_at")
    list_display_links = ("id", "summary")
    list_editable = ("label",)
    list_filter = (LabelFilter, "verdict", *FLAGS)
    search_fields = ("external_id",)  # shows the box; get_search_results does the work
    search_help_text = _("Words, phone or id")
    actions = ("mark_real", "mark_fake", "clear_label")
    save_on_top = True

    @admin.display(description=_("product"))
    def summary(self, lead: Lead) -> str:
        return shortened(lead.product or lead.details or "") or gettext("(flags only)")

    @admin.display(description=_("verdict and P(fake)"))
    def score(self, lead: Lead) -> str:
        return f"{lead.get_verdict_display()} {percent(lead.p_fake)}" if lead.verdict else "–"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Lead], search_term: str
    ) -> tuple[Any, bool]:
        if not search_term.strip():
            return queryset, False
        if not index.catch_up():
            self.message_user(
                request, _("The search index is catching up, so recent leads may be missing."), "warning"
            )
        return listing.matching(queryset, search_term, MOST_COUNTED), False

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        boxes = [site_values.box_name(field) for field in site_fields()]
        own = [(_("Site fields"), {"fields": boxes, "description": site_values.HINT})] if boxes else []
        return [(None, {"fields": self.fields}), *own]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        """The form adds the boxes of the site's own fields itself."""
        return super().get_form(request, obj, change, **kwargs | {"fields": self.fields})

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_form(request, form=shown_rows.RowForm, **kwargs)

    def save_model(self, request: Any, obj: Lead, form: forms.ModelForm, change: bool) -> None:
        if "label" in form.changed_data:
            obj.label_action = LabelAction.objects.create(user=request.user, source=LabelAction.Source.ADMIN)
        obj.submitted_by = obj.submitted_by if change else request.user
        obj.save()
        if not obj.label:
            transaction.on_commit(lambda: rescoring.rescore(Lead.objects.filter(pk=obj.pk)))

    def delete_queryset(self, request: Any, queryset: QuerySet[Lead]) -> None:
        labels.delete(queryset, request.user.pk)

    def delete_model(self, request: Any, obj: Lead) -> None:
        self.delete_queryset(request, Lead.objects.filter(pk=obj.pk))

    def _saying_what_moved(self, request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
        if request.method != "POST":
            return view()
        before = labels.counts_before()
        response = view()
        if response.status_code == 302:
            self.message_user(request, what_moved(before, labels.counts_now()), "info")
        return response

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "_save" in request.POST:
            return self._saying_what_moved(request, partial(self._save_rows, request))
        return self._saying_what_moved(request, partial(super().changelist_view, request, extra_context))

    def _save_rows(self, request: Any) -> HttpResponse:
        """In place of Django's own, which after an error pairs the boxes sent with the leads listed now."""
        rows = shown_rows.rows_in(request.POST)
        edited = [row for row in rows if row.is_edited]
        leads = Lead.objects.in_bulk([row.lead_id for row in edited])
        if not (conflicts := shown_rows.conflicts(edited, leads)):
            chosen = {leads[row.lead_id]: row.chosen or None for row in edited}
            conflicts = self._relabel(request, chosen)
        if not conflicts:
            return redirect(request.get_full_path())
        self._refuse(request, conflicts)
        request.POST = QueryDict()
        response = super().changelist_view(request)
        if page := getattr(response, "context_data", {}).get("cl"):  # none if that page number is gone
            shown_rows.show_again(page, self.get_changelist_formset(request), rows, conflicts)
        return response

    def _relabel(self, request: Any, chosen: dict[Lead, str | None]) -> dict[int, labels.Conflict]:
        action = LabelAction(user=request.user, source=LabelAction.Source.ADMIN)
        try:
            changed = labels.relabel_each(chosen, action).changed
        except labels.Conflict as conflict:
            return {conflict.lead_id: conflict}
        self.message_user(request, _("Labels changed: %s.") % changed, "success")
        if same := len(chosen) - changed:
            self.message_user(request, _("Already labelled that way: %s.") % same, "warning")
        return {}

    def _refuse(self, request: HttpRequest, conflicts: dict[int, labels.Conflict]) -> None:
        for conflict in conflicts.values():
            self.message_user(request, str(conflict), "error")
        self.message_user(request, _("No label was changed. Check your choices and try again."), "error")

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._saying_what_moved(request, partial(super().changeform_view, request, *args, **kwargs))

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._saying_what_moved(request, partial(super().delete_view, request, *args, **kwargs))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        lead = get_object_or_404(Lead, pk=int(object_id) if object_id.isdecimal() else 0)
        context = {"lead": lead, "timeline": timeline(lead), "title": _("History"), "subtitle": str(lead)}
        return render(request, "admin/lead_history.html", self.admin_site.each_context(request) | context)

    def _mark(self, request: Any, matching: QuerySet[Lead], label: str | None) -> None:
        """Ticked leads go by id, since one that a colleague has labelled may have left the filter."""
        shown = {row.lead_id: row for row in shown_rows.rows_in(request.POST)}
        ids = set(map(shown_rows.lead_id, request.POST.getlist(ACTION_CHECKBOX_NAME)))
        if request.POST.get("select_across") == "1":
            if shown and request.GET.get(PAGE_VAR, "1") == "1":
                matching = matching.filter(pk__lte=max(shown))  # not those that have arrived since
            ids.update(matching.values_list("id", flat=True))
        leads = Lead.objects.only("label", "revision").in_bulk(ids)
        rows = [shown.get(key, shown_rows.Row(key, None, None)) for key in sorted(ids)]
        conflicts = shown_rows.conflicts(rows, leads)
        if conflicts := conflicts or self._relabel(request, dict.fromkeys(leads.values(), label)):
            self._refuse(request, conflicts)

    @admin.action(description=_("Mark real"))
    def mark_real(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, Label.REAL)

    @admin.action(description=_("Mark fake"))
    def mark_fake(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, Label.FAKE)

    @admin.action(description=_("Clear label"))
    def clear_label(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, None)
