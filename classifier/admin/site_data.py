"""The settings, the lexicon and the API tokens."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from classifier.admin.base import LargeTableAdmin
from classifier.evidence.folding import fold
from classifier.models import LexiconTerm, Settings, Token
from classifier.services.site import api_tokens, settings


@admin.register(Settings)
class SettingsAdmin(admin.ModelAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:classifier_settings_change", Settings.load().pk)

    def save_model(self, request: HttpRequest, obj: Settings, form: Any, change: bool) -> None:
        settings.save(obj)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission


@admin.register(LexiconTerm)
class LexiconAdmin(LargeTableAdmin):
    change_list_template = "admin/lexicon_list.html"
    search_fields = ("key",)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[Any, bool]:
        return queryset.filter(key__contains=fold(search_term)) if search_term else queryset, False


class TokenForm(forms.ModelForm):
    def clean_name(self) -> str:
        """Reloading the page that shows a new API token sends its form again."""
        name: str = self.cleaned_data["name"]
        if self.instance.pk is None and Token.objects.filter(name=name, revoked=False).exists():
            raise forms.ValidationError(
                _("An API token of this name exists, so none was made. Revoke it, or choose another name.")
            )
        return name


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    form = TokenForm
    list_display = ("name", "scope", "created_at", "revoked")
    actions = ("revoke",)

    def save_model(self, request: Any, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            request.new_secret = api_tokens.issue(obj)

    def response_add(self, request: Any, obj: Token, post_url_continue: str | None = None) -> HttpResponse:
        # A page of its own: a message would carry the secret through a cookie.
        context = {"title": obj.name, "secret": request.new_secret}
        return render(request, "admin/new_token.html", self.admin_site.each_context(request) | context)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the label history names it

    @admin.action(description=_("Revoke"))
    def revoke(self, request: HttpRequest, chosen: QuerySet[Token]) -> None:
        self.message_user(request, _("Tokens revoked: %s.") % chosen.update(revoked=True))
