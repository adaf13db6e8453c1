"""Rules. One that is new, or says something new, is saved only after its trial has been shown."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from xxhash import xxh3_64_hexdigest

from classifier.admin.base import LargeTableAdmin
from classifier.display import rules as said
from classifier.forms.rules import RuleForm
from classifier.models import Lead, Rule
from classifier.services import Refusal
from classifier.services.rules import editing, hits, searching, trial

_HITS_SHOWN = 20


class TriedRuleForm(RuleForm):
    tried: trial.Trial | None = None

    @property
    def seal(self) -> str:
        return xxh3_64_hexdigest(self.effect.encode(errors="replace"))

    def is_valid(self) -> bool:
        """Until its trial has been seen, the form comes back, without an error."""
        if not super().is_valid():
            return False
        if "_try" in self.data or (self.effect and self.data.get("tried") != self.seal):
            self.tried = trial.try_out(self.instance)
        return self.tried is None


def _tally(rule: Any) -> hits.Tally:
    if not hasattr(rule, "tally"):
        rule.tally = hits.tally(rule)
    found: hits.Tally = rule.tally
    return found


@admin.register(Rule)
class RuleAdmin(LargeTableAdmin):
    form = TriedRuleForm
    change_form_template = "rules/form.html"
    change_list_template = "rules/list.html"
    list_display = ("title", "action", "tests", "state", "hit_count", "agreement", "expires_at", "added_by")
    list_filter = ("action", "is_on", "starter")
    list_select_related = ("added_by",)
    search_fields = ("name", "reason")
    actions = ("switch_off", "switch_on")

    class Media:
        js = ("leadcheck/rule_form.js",)
        css = {"all": ("leadcheck/rules.css",)}

    @admin.display(description=_("name"))
    def title(self, rule: Rule) -> str:
        return rule.title

    @admin.display(description=_("Conditions"))
    def tests(self, rule: Rule) -> str:
        return "; ".join(said.conditions(rule.conditions))

    @admin.display(description=_("State"))
    def state(self, rule: Rule) -> str:
        return said.state(rule, _tally(rule))

    @admin.display(description=_("Hits"))
    def hit_count(self, rule: Rule) -> str:
        return said.hit_count(_tally(rule))

    @admin.display(description=_("People agreed"))
    def agreement(self, rule: Rule) -> str:
        return said.agreement(_tally(rule))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[Any, bool]:
        if not (text := search_term.strip()):
            return queryset, False
        as_typed = Q(name__icontains=text) | Q(reason__icontains=text)
        return queryset.filter(as_typed | searching.naming(text)), False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"retiring": hits.proposed_retirements()})

    def render_change_form(self, request: Any, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if rule := context["original"]:
            tally = hits.tally(rule)
            context |= {
                "tally": tally,
                "hit_count": said.hit_count(tally),
                "agreement": said.agreement(tally),
                "latest": Lead.objects.filter(pk__in=tally.lead_ids[:_HITS_SHOWN]).order_by("-id"),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: Any, obj: Rule, form: Any, change: bool) -> None:
        if not change:
            obj.added_by = request.user
        editing.save(obj)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal:  # a colleague has just saved the same rule, as the form will now say
            return super().changeform_view(request, *args, **kwargs)

    @admin.action(description=_("Switch off"))
    def switch_off(self, request: HttpRequest, chosen: QuerySet[Rule]) -> None:
        self.message_user(
            request, _("Rules switched off: %s.") % chosen.filter(is_on=True).update(is_on=False)
        )

    @admin.action(description=_("Switch on"))
    def switch_on(self, request: HttpRequest, chosen: QuerySet[Rule]) -> None:
        count, refused = editing.switch_on(list(chosen.filter(is_on=False)))
        self.message_user(request, _("Rules switched on: %s.") % count)
        for fault in refused[:_HITS_SHOWN]:
            self.message_user(request, fault, messages.ERROR)
