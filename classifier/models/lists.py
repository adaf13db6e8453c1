import re

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.evidence.contacts import company_key, contacts_in, contacts_in_phone_field
from classifier.evidence.folding import fold
from classifier.models.history import actor
from classifier.models.settings import Settings

_INTRODUCTIONS = {"domain": "https://", "messenger": "t.me/"}


class ListEntry(models.Model):
    """An entry of the block list or the allow list."""

    class List(models.TextChoices):
        BLOCK = "block", _("Block list")
        ALLOW = "allow", _("Allow list")

    class Kind(models.TextChoices):
        PHONE = "phone", _("Phone")
        COMPANY = "company", _("Company")
        PHRASE = "phrase", _("Phrase")
        DOMAIN = "domain", _("Domain")
        EMAIL = "email", _("E-mail address")
        MESSENGER = "messenger", _("Messenger id")

    list = models.CharField(_("list"), max_length=5, choices=List, default=List.BLOCK)
    kind = models.CharField(_("kind"), max_length=9, choices=Kind, default=Kind.PHONE)
    value = models.CharField(_("value"), max_length=300)
    reason = models.CharField(_("why"), max_length=300)
    expires_at = models.DateTimeField(_("expires at"), null=True, blank=True)
    added_by = actor(_("added by"))
    added_at = models.DateTimeField(_("added at"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("list entry")
        verbose_name_plural = _("block and allow lists")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(list="block") | models.Q(kind="phone"),
                name="only_phones_are_allowed",
                violation_error_message=_(
                    "Only phones can be allowed, since anyone can type a trusted name."
                ),
            )
        ]

    def __str__(self) -> str:
        return gettext("List entry %(number)s") % {"number": self.pk}

    def clean(self) -> None:
        if self.value and not self.keys(Settings.load().phone_region):
            raise ValidationError({"value": _("Nothing could ever match this value.")})

    def keys(self, region: str) -> dict[str, str]:
        """The spellings under which the value is matched, each with the part of the value that gave it."""
        value = self.value
        if self.kind in (self.Kind.COMPANY, self.Kind.PHRASE):
            key = company_key(value) if self.kind == self.Kind.COMPANY else fold(value)
            return {key: value} if key else {}
        if self.kind == self.Kind.PHONE:
            found = contacts_in_phone_field(value, region)
        else:
            kinds = (self.kind, "phone") if self.kind == self.Kind.MESSENGER else (self.kind,)
            found = [contact for contact in contacts_in(value, region) if contact.kind in kinds]
        if found or self.kind not in _INTRODUCTIONS or not re.fullmatch(r"\W*[\w.-]+", value.strip()):
            return {contact.key: value[contact.start : contact.end] for contact in found}
        # Alone, "abc123" and "bad.store" are not yet what the entry's kind says that they are.
        introduced = _INTRODUCTIONS[self.kind] + re.sub(r"^\W+", "", value)
        return {
            contact.key: value for contact in contacts_in(introduced, region) if contact.kind == self.kind
        }
