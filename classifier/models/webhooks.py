"""An address that the feed is posted to, and how far it has got."""

import base64
import secrets
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.models.events import Event

SECRET_PREFIX = "whsec_"
BACKLOG_COUNTED = 100_000


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def web_address(url: str) -> None:
    """Unlike Django's validator, this takes a host of one word, as a private network has."""
    try:
        parts = urlsplit(url)
        is_whole = (
            parts.scheme in ("http", "https") and parts.port != 0 and (parts.hostname or "").encode("idna")
        )
    except ValueError:
        is_whole = False
    if not is_whole or " " in url or not url.isprintable():
        raise ValidationError(_("Enter a whole address, such as https://example.com/leadcheck."))
    if parts.username is not None:
        raise ValidationError(_("Leave out the user name and password. The signature proves who is calling."))


@dataclass(frozen=True)
class Backlog:
    events: int  # counted no further than BACKLOG_COUNTED
    oldest: datetime | None

    @property
    def seconds(self) -> float:
        return max((timezone.now() - self.oldest).total_seconds(), 0) if self.oldest else 0


class Webhook(models.Model):
    name = models.CharField(_("name"), max_length=100, blank=True)
    url = models.CharField(_("address"), max_length=2000, validators=[web_address])
    is_on = models.BooleanField(
        _("switched on"), default=True, help_text=_("While it is off, events wait and none is lost.")
    )
    secret = models.CharField(_("secret"), max_length=100, default=new_secret, editable=False)
    # It signs too for a while, so that the receiver can change over without a gap.
    old_secret = models.CharField(max_length=100, blank=True, editable=False)
    old_secret_until = models.DateTimeField(null=True, editable=False)

    # The last event that the receiver has taken.
    cursor = models.BigIntegerField(default=0, editable=False)
    # The message that is on its way, and its last event: every attempt sends the same.
    message_id = models.CharField(max_length=40, blank=True, editable=False)
    message_cursor = models.BigIntegerField(null=True, editable=False)
    # Whoever is sending holds it until `not_before`. After a failure, that is the next attempt.
    holder = models.CharField(max_length=32, blank=True, editable=False)
    not_before = models.DateTimeField(default=timezone.now, editable=False)

    last_success_at = models.DateTimeField(_("last success"), null=True, editable=False)
    failures = models.IntegerField(default=0, editable=False)  # in a row
    failing_since = models.DateTimeField(null=True, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_error_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        # Not the whole address, which may hold a key.
        return self.name or urlsplit(self.url).netloc

    def backlog(self) -> Backlog:
        parts = [
            Event.objects.filter(cursor__gt=self.cursor).order_by("cursor"),
            Event.objects.filter(cursor=None).order_by("cursor", "id"),
        ]
        count = sum(part.values("cursor")[:BACKLOG_COUNTED].count() for part in parts)
        firsts = [event.created_at for part in parts for event in part[:1]]
        return Backlog(min(count, BACKLOG_COUNTED), min(firsts, default=None))
