"""Leads that arrived together and are decided together: a flood, copies of a text, or new wording."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.models.lead import Lead


class Campaign(models.Model):
    """It holds no text. What its leads share is read from them when it is shown."""

    class Kind(models.TextChoices):
        WORDING = "wording", _("Campaign: new wording from many contacts")
        COPIES = "copies", _("Flood: copies of one text")
        CONTACT = "contact", _("Flood: many leads from one contact")

    kind = models.CharField(max_length=7, choices=Kind)
    created_at = models.DateTimeField(default=timezone.now)
    # When it last gained a member.
    grown_at = models.DateTimeField(default=timezone.now)
    # Whether some of its members await a decision, so that it is an item at the desk.
    is_open = models.BooleanField(default=True)
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")
        indexes = [models.Index(fields=["id"], name="campaign_open", condition=Q(is_open=True))]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('review')}?campaign={self.pk}"


class Signature(models.Model):
    """What a campaign's leads are known by, for as long as more may come. Verdicts depend on this table."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="signature")
    keys = models.JSONField()  # hashes of runs of words, or of one contact
    is_fine = models.BooleanField(default=False)
    # The codes of the starter rules that were holding its leads when a reviewer found them fine.
    excused = models.JSONField(default=list)


class Member(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    lead = models.OneToOneField(Lead, models.CASCADE, related_name="membership")
    had_passed = models.BooleanField(default=False)
    # A reviewer left it out of the decision on the others, so it is reviewed alone.
    is_unticked = models.BooleanField(default=False)
