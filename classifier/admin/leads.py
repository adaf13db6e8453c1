"""Correcting leads and their labels."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.admin.base import MOST_COUNTED, LargeTableAdmin
from classifier.display import percent, shortened
from classifier.display.phrases import what_moved
from classifier.evidence.flags import FLAGS
from classifier.forms.lead import LeadForm
from classifier.models import Label, LabelAction, Lead
from classifier.models.lead import PUBLIC_FIELDS
from classifier.search import index, listing
from classifier.services.checking import rescoring
from classifier.services.review import labels
from classifier.services.review.timeline import timeline


def _refuse_if_changed(lead: Lead, is_stale: bool) -> None:
    """Both what the page showed and what this request read must still be current."""
    try:
        labels.lock_unchanged({lead.pk: -1 if is_stale else lead.revision})
    except labels.Conflict as conflict:
        raise forms.ValidationError(str(conflict)) from conflict


class EditForm(LeadForm):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_revision"] = self.instance.revision

    def clean(self) -> dict[str, Any]:
        if self.instance.pk:
            is_stale = self.cleaned_data.get("seen_revision") not in (None, self.instance.revision)
            _refuse_if_changed(self.instance, is_stale)
        return super().clean()


class ListRowForm(forms.ModelForm):
    """A row counts as changed only against the label that its page showed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._shown = self.data.get(self.add_initial_prefix("label"))
        self.fields["label"].show_hidden_initial = not self.is_bound or self._shown is not None
        self.fields["label"].widget.attrs["aria-label"] = gettext("Label")

    def clean_label(self) -> str | None:
        if self.has_changed():
            is_stale = self._shown is not None and self._shown != (self.instance.label or "")
            _refuse_if_changed(self.instance, is_stale)
        return self.cleaned_data["label"]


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
    fields = ("label", *PUBLIC_FIELDS[:-1], "seen_revision")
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

    @admin.display(description=_("verdict"))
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

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        return super().get_changelist_form(request, form=ListRowForm, **kwargs)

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
        view = partial(super().changelist_view, request, extra_context)
        # One transaction, so that rows checked for conflicts stay locked until they are saved.
        return self._saying_what_moved(request, transaction.atomic(view) if "_save" in request.POST else view)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._saying_what_moved(request, partial(super().changeform_view, request, *args, **kwargs))

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._saying_what_moved(request, partial(super().delete_view, request, *args, **kwargs))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        lead = get_object_or_404(Lead, pk=int(object_id) if object_id.isdecimal() else 0)
        context = {"lead": lead, "timeline": timeline(lead), "title": _("History"), "subtitle": str(lead)}
        return render(request, "admin/lead_history.html", self.admin_site.each_context(request) | context)

    def _mark(self, request: Any, chosen: QuerySet[Lead], label: str | None) -> None:
        """The list's own fields come with the action, and say which labels were on screen."""
        sent = request.POST
        shown = {
            sent[key]: sent.get(f"initial-{key[:-2]}label")
            for key in sent
            if re.fullmatch(r"form-\d+-id", key)
        }
        found = list(chosen.values_list("id", "revision", "label"))
        revisions = {
            key: revision if shown.get(str(key)) in (None, now or "") or now == label else -1
            for key, revision, now in found
        }
        action = LabelAction(user=request.user, source=LabelAction.Source.ADMIN)
        try:
            receipt = labels.relabel(Lead.objects.filter(pk__in=revisions), label, action, revisions)
        except labels.Conflict as conflict:
            self.message_user(request, str(conflict), "error")
        else:
            self.message_user(request, _("Labels changed: %s.") % receipt.changed, "success")

    @admin.action(description=_("Mark real"))
    def mark_real(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, Label.REAL)

    @admin.action(description=_("Mark fake"))
    def mark_fake(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, Label.FAKE)

    @admin.action(description=_("Clear label"))
    def clear_label(self, request: HttpRequest, chosen: QuerySet[Lead]) -> None:
        self._mark(request, chosen, None)
