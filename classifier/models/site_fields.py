"""The fields that a site adds for itself. Their values are in `Lead.fields`."""

from functools import lru_cache

from django.db import models
from django.utils.translation import gettext_lazy as _

from classifier.fields import Field, Type, site_field
from classifier.models import sql

MAX_NAME_LENGTH = 100


class SiteField(models.Model):
    TYPES = {
        Type.YES_NO.value: _("Yes or no"),
        Type.CATEGORY.value: _("Category"),
        Type.NUMBER.value: _("Number"),
        Type.ID.value: _("Id"),
        Type.EMAIL.value: _("E-mail address"),
        Type.IP.value: _("IP address"),
    }

    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH, unique=True)
    type = models.CharField(_("type"), max_length=8, choices=TYPES, default=Type.CATEGORY.value)
    is_on = models.BooleanField(
        _("switched on"), default=True, help_text=_("Switched off, it keeps its values but is not learned.")
    )
    known_on_arrival = models.BooleanField(
        _("known on arrival"),
        default=False,
        help_text=_(
            "A field that gives the label away is learned only if you confirm that a lead has its value"
            " when it arrives, before anyone has judged it."
        ),
    )

    class Meta:
        verbose_name = _("site field")
        verbose_name_plural = _("site fields")

    def __str__(self) -> str:
        return self.name

    @property
    def field(self) -> Field:
        return site_field(str(self.pk), self.name, self.type, self.is_on, self.known_on_arrival)


class DeletedField(models.Model):
    """A site field that is gone, while its values are still being taken out of leads and checks."""

    key = models.CharField(max_length=20, primary_key=True)
    last_cleared = models.BigIntegerField(default=0)  # a lead's id


@lru_cache(maxsize=2)
def site_fields_at(stamp: int) -> tuple[Field, ...]:
    return tuple(row.field for row in SiteField.objects.order_by("id"))


def site_fields() -> tuple[Field, ...]:
    """Oldest first. Those that are switched off are among them, with `learned` False."""
    return site_fields_at(sql.stamp("settings"))
