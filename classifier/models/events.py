"""Each change of where a lead stands. Triggers write these with the change, however it was made."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from classifier.models.history import LabelAction
from classifier.models.lead import Label, Lead, Verdict


class Event(models.Model):
    class Kind(models.TextChoices):
        LABEL = "label"
        VERDICT = "verdict"  # of an open lead

    kind = models.CharField(max_length=7, choices=Kind, default=Kind.LABEL)
    # Its place in the feed, which it is given once it has been committed.
    cursor = models.BigIntegerField(null=True)
    # Events outlive their leads.
    lead = models.ForeignKey(Lead, models.DO_NOTHING, db_constraint=False, related_name="events")
    external_id = models.TextField(_("external id"), null=True)
    old = models.CharField(_("old label"), max_length=4, choices=Label, null=True)
    new = models.CharField(_("new label"), max_length=4, choices=Label, null=True)
    deleted = models.BooleanField(_("lead deleted"))
    # Of a lead that is left open: its verdict, and the codes of its reasons.
    verdict = models.CharField(max_length=6, choices=Verdict, null=True)
    reasons = models.TextField(null=True)
    # None: not a label, or one changed by a script or by SQL.
    action = models.ForeignKey(
        LabelAction, models.DO_NOTHING, db_constraint=False, null=True, related_name="events"
    )
    created_at = models.DateTimeField(_("when"), db_default=Now(), db_index=True)
    # No earlier version of the model knows of the change.
    model_version = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cursor"], name="event_cursor", condition=Q(cursor__isnull=False))
        ]
        indexes = [
            models.Index(fields=["cursor", "id"], name="event_unnumbered", condition=Q(cursor=None)),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def outcome(self) -> str | None:
        return None if self.deleted else self.new or self.verdict or Verdict.REVIEW.value


class _LabelEvents(models.Manager["LabelEvent"]):
    def get_queryset(self) -> models.QuerySet["LabelEvent"]:
        return super().get_queryset().filter(kind=Event.Kind.LABEL)


class LabelEvent(Event):
    objects = _LabelEvents()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name = _("label change")
        verbose_name_plural = _("label history")
