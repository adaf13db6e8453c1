from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Token(models.Model):
    """An API token. Only its hash is kept."""

    class Scope(models.TextChoices):
        SCORE = "score", _("Score only")
        SUBMIT = "submit", _("Score and submit")
        LABEL = "label", _("Score, submit and label")

    name = models.CharField(_("name"), max_length=100)
    scope = models.CharField(_("scope"), max_length=6, choices=Scope, default=Scope.SUBMIT)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created at"), default=timezone.now, editable=False)
    revoked = models.BooleanField(_("revoked"), default=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return self.name
