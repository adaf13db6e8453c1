"""What mistakes cost the site. No verdict depends on it, so it is kept apart from the settings."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

_AMOUNT = [MinValueValidator(0), MaxValueValidator(10**12)]


class Costs(models.Model):
    """One row, in any one currency."""

    fake = models.FloatField(_("cost of a fake that passes"), null=True, blank=True, validators=_AMOUNT)
    buyer = models.FloatField(_("cost of a real buyer lost"), null=True, blank=True, validators=_AMOUNT)
    review = models.FloatField(_("cost of a review (optional)"), null=True, blank=True, validators=_AMOUNT)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="costs_one_row")]

    @classmethod
    def load(cls) -> "Costs":
        return cls.objects.first() or cls(pk=1)
