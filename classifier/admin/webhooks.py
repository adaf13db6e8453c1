"""Webhooks: how each is doing, and testing, replaying and changing its secret."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from classifier.models import Webhook
from classifier.models.webhooks import BACKLOG_COUNTED
from classifier.services.feed import posting, webhooks


class ReplayForm(forms.Form):
    since = forms.DateTimeField()

    def clean_since(self) -> datetime:
        since: datetime = self.cleaned_data["since"]
        if not datetime(2000, 1, 1, tzinfo=since.tzinfo) <= since <= timezone.now():
            raise forms.ValidationError("out of range")
        return since


def _when(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "Y-m-d H:i:s")


@admin.register(Webhook)
class WebhookAdmin(admin.ModelAdmin):
    change_form_template = "admin/webhook.html"
    list_display = ("__str__", "state", "success", "backlog", "error")
    readonly_fields = ("signing_secret", "state", "success", "backlog", "error")
    _EDITED = ("url", "name", "is_on")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self._EDITED + (self.readonly_fields if obj else ())

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=self._EDITED)  # the rest is the worker's, and may have moved on
            webhooks.end_wait(obj)
        else:
            webhooks.add(obj)

    def response_add(self, request: Any, obj: Webhook, post_url_continue: str | None = None) -> HttpResponse:
        messages.success(
            request, _("The webhook was added. Give its secret to the receiver, and send a test.")
        )
        return redirect("admin:classifier_webhook_change", obj.pk)

    @admin.display(description=_("secret"))
    def signing_secret(self, hook: Webhook) -> str:
        return format_html('<code id="secret">{}</code>', hook.secret)

    @admin.display(description=_("state"))
    def state(self, hook: Webhook) -> str:
        if not hook.is_on:
            return gettext("Switched off")
        if hook.failing_since:
            return gettext("Failing since %(since)s. Next attempt by %(next)s.") % {
                "since": _when(hook.failing_since),
                "next": _when(hook.not_before),
            }
        return gettext("Working") if hook.last_success_at else gettext("No event has been sent yet")

    @admin.display(description=_("last success"))
    def success(self, hook: Webhook) -> str:
        return _when(hook.last_success_at) if hook.last_success_at else "-"

    @admin.display(description=_("backlog"))
    def backlog(self, hook: Webhook) -> str:
        waiting = hook.backlog()
        if waiting.oldest is None:
            return "0"
        count = f"{waiting.events:,}" + "+" * (waiting.events == BACKLOG_COUNTED)
        return gettext("%(count)s, the oldest from %(when)s") % {
            "count": count,
            "when": _when(waiting.oldest),
        }

    @admin.display(description=_("last error"))
    def error(self, hook: Webhook) -> str:
        if hook.last_error_at is None:
            return "-"
        return f"{_when(hook.last_error_at)} · {posting.in_users_language(hook.last_error)}"

    def get_urls(self) -> list[URLPattern]:
        steps = {"test": self._test, "replay": self._replay, "secret": self._change_secret}
        own = [
            path(f"<int:hook_id>/{name}/", self._as_view(step), name=f"classifier_webhook_{name}")
            for name, step in steps.items()
        ]
        return own + super().get_urls()

    def _as_view(self, step: Callable[[HttpRequest, Webhook], None]) -> Any:
        def view(request: HttpRequest, hook_id: int) -> HttpResponse:
            step(request, get_object_or_404(Webhook, pk=hook_id))
            return redirect("admin:classifier_webhook_change", hook_id)

        return self.admin_site.admin_view(require_POST(view))

    def _test(self, request: HttpRequest, hook: Webhook) -> None:
        try:
            webhooks.send_test(hook)
        except posting.NotDelivered as error:
            text = gettext("The test failed: %s") % posting.in_users_language(str(error))
            self.message_user(request, text, messages.ERROR)
        else:
            messages.success(request, _("The receiver accepted the test."))

    def _replay(self, request: Any, hook: Webhook) -> None:
        if not (form := ReplayForm(request.POST)).is_valid():
            self.message_user(request, _("Enter a date in the past. Nothing was sent again."), messages.ERROR)
            return
        webhooks.replay(hook, since := form.cleaned_data["since"])
        text = gettext("Events since %(since)s will be sent again. Now waiting: %(backlog)s.")
        self._record(request, hook, text % {"since": _when(since), "backlog": self.backlog(hook)})

    def _change_secret(self, request: Any, hook: Webhook) -> None:
        # A second click would retire the secret that the receiver still has.
        if request.POST.get("secret_ends") != hook.secret[-8:]:
            self.message_user(request, _("The secret has been changed already."), messages.WARNING)
            return
        webhooks.change_secret(hook, at_once := "at_once" in request.POST)
        if at_once:
            self._record(request, hook, gettext("The secret was changed. The old one no longer signs."))
        else:
            self._record(
                request, hook, gettext("The secret was changed. The old one also signs for 24 hours.")
            )

    def _record(self, request: HttpRequest, hook: Webhook, text: str) -> None:
        self.log_change(request, hook, text)
        messages.success(request, text)
