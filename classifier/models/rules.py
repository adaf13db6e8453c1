"""Rules, which decide a verdict beside the model, and the record of the leads that they hit."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classifier.models.history import actor
from classifier.models.lead import Lead

MAX_TEXT_LENGTH = 300
MAX_CONDITIONS = 20


@dataclass(frozen=True)
class Condition:
    """As an admin wrote it. `services.rules.subjects` lists the fields."""

    field: str
    value: str
    negated: bool = False


class RuleQuerySet(models.QuerySet["Rule"]):
    def in_force(self) -> "RuleQuerySet":
        return self.filter(is_on=True).exclude(expires_at__lte=timezone.now())


class Rule(models.Model):
    class Action(models.TextChoices):
        BLOCK = "block", pgettext_lazy("a rule's action", "Block")
        REVIEW = "review", pgettext_lazy("a rule's action", "Review")
        ALLOW = "allow", pgettext_lazy("a rule's action", "Allow")

    class Starter(models.TextChoices):
        FLOOD = "flood", _("Flood from one contact")
        COPIED_TEXT = "copied_text", _("Copied text")
        ADVERT = "advert", _("A seller's advert")
        ADVANCE_FEE = "advance_fee", _("A fee asked of the supplier")
        PHISHING = "phishing", _("A link that asks for a password")
        TEST_POST = "test_post", _("A test post or keyboard noise")
        OFF_TOPIC = "off_topic", _("An off-topic trade")

    name = models.CharField(_("name"), max_length=MAX_TEXT_LENGTH, blank=True)
    action = models.CharField(_("action"), max_length=6, choices=Action, default=Action.BLOCK.value)
    stored_conditions = models.JSONField(default=list, editable=False)
    reason = models.CharField(_("why"), max_length=MAX_TEXT_LENGTH, blank=True)
    expires_at = models.DateTimeField(_("expires at"), null=True, blank=True)
    is_on = models.BooleanField(_("switched on"), default=True)
    starter = models.CharField(_("starter rule"), max_length=11, choices=Starter, blank=True, editable=False)
    added_by = actor(_("added by"))
    added_at = models.DateTimeField(_("added at"), default=timezone.now, editable=False)

    # What the rule is looked up by, so that a process need not read 100,000 values before it can score:
    # one condition's source and its keys, a line each. They hold only while `keyed_for` is current.
    source = models.CharField(max_length=40, blank=True, editable=False)
    keys = models.TextField(blank=True, editable=False)
    keyed_for = models.CharField(max_length=16, blank=True, editable=False)

    objects = RuleQuerySet.as_manager()

    class Meta:
        verbose_name = _("rule")
        verbose_name_plural = _("rules")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(starter="") | models.Q(action="review"), name="starter_rules_only_review"
            )
        ]
        indexes = [
            models.Index(
                fields=["expires_at"], name="rule_expiry", condition=models.Q(expires_at__isnull=False)
            ),
            models.Index(fields=["starter"], name="rule_starter"),
        ]

    def __str__(self) -> str:
        # No name or value: admin copies this into its permanent log.
        return gettext("Rule %(number)s") % {"number": self.pk}

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(Condition(**stored) for stored in self.stored_conditions)

    @conditions.setter
    def conditions(self, conditions: Any) -> None:
        self.stored_conditions = [asdict(condition) for condition in conditions]
        self.source = self.keys = self.keyed_for = ""

    @property
    def title(self) -> str:
        return self.name or self.get_starter_display() or self.reason or str(self)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class RuleHit(models.Model):
    """A stored lead that a rule hit while the lead was open. Either may be deleted while it is scored."""

    rule = models.ForeignKey(Rule, models.CASCADE, db_constraint=False, db_index=False, related_name="hits")
    lead = models.ForeignKey(Lead, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rule", "lead"], name="one_hit_for_each_lead")]
