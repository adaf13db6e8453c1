"""Where alerts are sent, and the limits that raise them."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.models import AlertChannel, AlertLimits
from classifier.services.alerts import carriers, sending


class ChannelForm(forms.ModelForm):
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"class": "vLargeTextField", "autocomplete": "off"}),
        help_text=_(
            "Paste the address of a DingTalk, Feishu, WeCom or Slack robot, or write"
            " mailtos://USER:PASSWORD@example.com?smtp=smtp.example.com&amp;to=team@example.com."
            " It holds a key, so it is not shown again. Leave it empty to keep it."
        ),
    )
    send_test = forms.BooleanField(label=_("Send a test message on saving"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["url"] = ""

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"] or self.instance.url
        if not carriers.name_of(url):
            raise forms.ValidationError(
                _("This is not the address of a chat or mail service that leadcheck knows.")
            )
        return url


@admin.register(AlertChannel)
class AlertChannelAdmin(admin.ModelAdmin):
    form = ChannelForm
    fields = ("name", "url", "language", "is_on", "send_test")
    list_display = ("name", "service", "is_on", "last_success_at", "last_error")

    @admin.display(description=_("Service"))
    def service(self, channel: AlertChannel) -> str | None:
        return carriers.name_of(channel.url)

    def get_changeform_initial_data(self, request: Any) -> dict[str, Any]:
        return {"language": request.LANGUAGE_CODE}

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without its unsent alerts, whose links have no name to show."""
        return [str(channel) for channel in objs], {}, set(), []

    def save_model(self, request: Any, obj: AlertChannel, form: Any, change: bool) -> None:
        if "url" in form.changed_data:  # a mended address need not sit out the old one's wait
            obj.not_before, obj.failures, obj.last_error = timezone.now(), 0, ""
        obj.save()
        request.channel_to_test = obj if form.cleaned_data["send_test"] else None

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changeform_view(request, *args, **kwargs)
        # Only now: the form is saved in a transaction, which on SQLite holds up every other write.
        if channel := getattr(request, "channel_to_test", None):
            if error := sending.send_test(channel):
                messages.error(request, _("The test message was not sent: %s") % error)
            else:
                messages.success(request, _("The test message was sent. Check that it has arrived."))
        return response


@admin.register(AlertLimits)
class AlertLimitsAdmin(admin.ModelAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:classifier_alertlimits_change", AlertLimits.load().pk)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission
