"""What happened to a lead: its checks, disputes and labels."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.models.lead import Lead, Verdict

MAX_NOTE_LENGTH = 1000


def actor(title: Any = None) -> models.ForeignKey:
    """Who did something. Users with a history are deactivated, not deleted."""
    return models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        verbose_name=title,
        null=True,
        editable=False,
        related_name="+",
    )


class Check(models.Model):
    """A result as it was given. Only erasure rewrites it."""

    lead = models.ForeignKey(Lead, models.CASCADE, related_name="checks")
    created_at = models.DateTimeField(default=timezone.now)
    user = actor()
    # Sent with the form, so that a second click finds the first one's check.
    submission = models.CharField(max_length=64, null=True, unique=True)
    result = models.JSONField()

    class Meta:
        verbose_name = _("check")
        verbose_name_plural = _("checks")


class Dispute(models.Model):
    lead = models.ForeignKey(Lead, models.CASCADE, related_name="disputes")
    created_at = models.DateTimeField(default=timezone.now)
    user = actor()
    verdict = models.CharField(max_length=6, choices=Verdict, null=True)
    note = models.TextField(max_length=MAX_NOTE_LENGTH, blank=True)

    class Meta:
        verbose_name = _("dispute")
        verbose_name_plural = _("disputes")


class LabelAction(models.Model):
    """One step by one person or token, which may label many leads."""

    class Source(models.TextChoices):
        REVIEW = "review", _("Review desk")
        GROUP = "group", _("Review desk, as a group")
        ADMIN = "admin", _("Admin")
        IMPORT = "import", _("Import")
        API = "api", _("API")
        EXAMPLE = "example", _("Example leads")
        EDIT = "edit", _("Edited by the buyer")
        UNDO = "undo", _("Undo")
        DELETE = "delete", _("Deleted")

    class Reason(models.TextChoices):
        ADVERT = "advert", _("Advert")
        PRICE_FISHING = "price_fishing", _("Price fishing")
        DUPLICATE = "duplicate", _("Duplicate")
        UNREACHABLE = "unreachable", _("Unreachable")
        TEST = "test", _("Test")
        PROHIBITED = "prohibited", _("Prohibited")
        OTHER = "other", _("Other")

    user = actor()
    token = models.ForeignKey("classifier.Token", models.PROTECT, null=True, related_name="+")
    source = models.CharField(max_length=7, choices=Source)
    reason = models.CharField(max_length=13, choices=Reason, blank=True)
    note = models.TextField(max_length=MAX_NOTE_LENGTH, blank=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        verbose_name = _("labelling step")
        verbose_name_plural = _("labelling steps")

    @property
    def who(self) -> str:
        return str(self.user or self.token or "")
