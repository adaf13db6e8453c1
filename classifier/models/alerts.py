"""What has needed someone's attention, and where that is told. An alert holds figures and no text."""

from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.models.validators import share


class Alert(models.Model):
    class Kind(models.TextChoices):
        CAMPAIGN = "campaign", _("A new campaign")
        WRONGLY_PASSED = "wrongly_passed", _("Fakes are being passed")
        WRONGLY_REJECTED = "wrongly_rejected", _("Real buyers are being rejected")
        SHARE_REJECTED = "share_rejected", _("A sudden change in the share rejected")
        WAITING = "waiting", _("A lead has waited too long")
        WEBHOOK = "webhook", _("A webhook is failing")

    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.BigIntegerField(default=0)  # the campaign's or webhook's id
    # As they were when it was raised: `count` of `total`, against what is usual or allowed.
    count = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    norm = models.FloatField(default=0)
    raised_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    # It is hidden, but stands until its condition is over, or it would be raised again.
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "subject"], name="one_alert", condition=Q(ended_at=None))
        ]


class AlertLimits(models.Model):
    """One row. No verdict depends on it, so it is kept apart from the settings."""

    wait_hours = models.FloatField(
        _("longest wait, in hours"),
        default=24,
        validators=[MinValueValidator(0.01), MaxValueValidator(24 * 365)],
        help_text=_("An alert is raised when a lead has waited longer than this for a review."),
    )
    wrong_share = models.FloatField(
        _("share of confident verdicts that may be wrong"),
        default=0.05,
        validators=[share],
        help_text=_("0.05 raises an alert when the random sample shows that more than 5 in 100 are wrong."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("alert limits")
        constraints = [models.CheckConstraint(condition=Q(id=1), name="alert_limits_one_row")]

    def __str__(self) -> str:
        return gettext("Alert limits")

    @classmethod
    def load(cls) -> "AlertLimits":
        return cls.objects.get_or_create(pk=1)[0]

    @property
    def longest_wait(self) -> timedelta:
        return timedelta(hours=self.wait_hours)


class AlertChannel(models.Model):
    name = models.CharField(_("name"), max_length=100)
    url = models.CharField(_("address"), max_length=2000)
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, default="en")
    is_on = models.BooleanField(_("switched on"), default=True)

    unsent = models.ManyToManyField(Alert, related_name="+", editable=False)
    # Whoever is sending holds it until then. After a failure, that is the next attempt.
    not_before = models.DateTimeField(default=timezone.now, editable=False)
    failures = models.IntegerField(default=0, editable=False)  # in a row
    last_success_at = models.DateTimeField(_("last success"), null=True, editable=False)
    last_error = models.TextField(_("last error"), blank=True, editable=False)

    class Meta:
        verbose_name = _("alert channel")
        verbose_name_plural = _("alert channels")

    def __str__(self) -> str:
        return self.name
