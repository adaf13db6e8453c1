"""What an admin may set, and the weights that the worker fits."""

import secrets

import phonenumbers
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.models.validators import above_zero, share


def known_region(code: str) -> None:
    if code not in phonenumbers.SUPPORTED_REGIONS:
        raise ValidationError(_("Enter a two-letter country code in capitals, such as CN or US."))


def new_site_id() -> str:
    return secrets.token_hex(4)


class Settings(models.Model):
    """One row."""

    real_threshold = models.FloatField(
        _("real at or below"),
        default=0.2,
        validators=[share],
        help_text=_("A lead with P(fake) at or below this is judged real."),
    )
    fake_threshold = models.FloatField(
        _("fake at or above"),
        default=0.8,
        validators=[share],
        help_text=_("A lead with P(fake) at or above this is judged fake. Between the two, it needs review."),
    )
    alpha = models.FloatField(
        _("smoothing (α)"),
        default=1.0,
        validators=[above_zero],
        help_text=_("Added to each count in the flag table, so that no probability is zero."),
    )
    random_share = models.FloatField(
        _("share of confident verdicts to review"),
        default=0.02,
        validators=[share],
        help_text=_("0.02 sends a random 2 in 100 to the queue, to measure accuracy on easy leads too."),
    )
    phone_region = models.CharField(
        _("phone region"),
        max_length=2,
        default="CN",
        validators=[known_region],
        help_text=_("The country of phone numbers written without a country code."),
    )
    # The example leads left by themselves, and so come back if the site's own labels go.
    examples_may_return = models.BooleanField(default=False, db_default=False, editable=False)
    # Exports carry it, so that an import knows this site's own leads.
    site_id = models.CharField(max_length=8, default=new_site_id, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("settings")
        constraints = [
            models.CheckConstraint(condition=models.Q(id=1), name="settings_one_row"),
            models.CheckConstraint(condition=models.Q(alpha__gt=0, alpha__lte=1e6), name="settings_alpha"),
        ]

    def __str__(self) -> str:
        return gettext("Settings")

    def clean(self) -> None:
        if (
            None not in (self.real_threshold, self.fake_threshold)
            and self.real_threshold >= self.fake_threshold
        ):
            raise ValidationError(_("The threshold for real must be below the threshold for fake."))

    @classmethod
    def load(cls) -> "Settings":
        return cls.objects.get_or_create(pk=1)[0]


class FittedWeights(models.Model):
    """The newest row is in use."""

    weights = models.JSONField(null=True)  # None where the flags alone did as well
    columns = models.JSONField()
    text = models.BinaryField(null=True)  # the tokens' fitted weights
    # The model as it stood, to tell when a new fit is due.
    model_version = models.BigIntegerField()
    changes_learned = models.BigIntegerField()
    basis = models.TextField(default="", db_default="")  # all else that the fit depended on
    real = models.BigIntegerField()
    fake = models.BigIntegerField()
