"""A buyer's request."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Coalesce, Now
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classifier.evidence.batch import Facts
from classifier.evidence.flags import DERIVED_FROM, FLAG_TITLES, FLAGS, has_details
from classifier.models import sql
from classifier.models.lexicon import in_lexicon
from classifier.models.validators import possible_quantity, storable

PUBLIC_FIELDS = (
    "external_id",
    "product",
    "details",
    "quantity",
    "phone",
    "company",
    "posted_at",
    *FLAGS,
    "label",
)
# A spreadsheet cell holds 32,767 characters, so even the longest details export whole.
MAX_LENGTHS = {"external_id": 200, "product": 1000, "details": 32_000, "phone": 100, "company": 300}
NOTHING_TO_CHECK = _("A lead needs a product, details or at least one flag.")
# The day a lead is counted under.
LEAD_DATE = Coalesce("posted_at", "created_at")
leads_changed = Signal()


class Label(models.TextChoices):
    REAL = "real", _("Real")
    FAKE = "fake", _("Fake")


class Verdict(models.TextChoices):
    REAL = "real", _("Real")
    FAKE = "fake", _("Fake")
    REVIEW = "review", _("Needs review")


class QueueReason(models.TextChoices):
    DOUBTFUL = "doubtful", _("Doubtful verdict")
    PROVISIONAL = "provisional", _("Provisional verdict")
    DISPUTED = "disputed", _("Disputed by an operator")
    RANDOM = "random", _("Random sample")


def derive(flag: str, texts: Sequence[Any]) -> list[bool | None]:
    """A derivable flag's value for each of its texts."""
    return in_lexicon(texts) if flag == "in_lexicon" else list(map(has_details, texts))


def derive_flags(leads: Sequence["Lead"]) -> set[str]:
    """Settle which flags were given, and derive the rest where their text is new. Returns fields touched."""
    touched = set()
    for flag, source in DERIVED_FROM.items():
        due = []
        for lead in leads:
            value, given = getattr(lead, flag), getattr(lead, f"{flag}_given")
            before = lead.as_loaded
            if given is None:
                given = value is not None
            elif not given and before.get(f"{flag}_given") is False and value != before.get(flag, value):
                given = True
            setattr(lead, f"{flag}_given", given)
            if given:
                touched.add(f"{flag}_given")
            elif not before or before.get(f"{flag}_given") or before.get(source) != getattr(lead, source):
                due.append(lead)
        for lead, value in zip(due, derive(flag, [getattr(lead, source) for lead in due])):
            setattr(lead, flag, value)
            touched |= {flag, f"{flag}_given"}
    return touched


class LeadQuerySet(models.QuerySet["Lead"]):
    """Bulk writes derive flags as `save` does. Counting needs no help: triggers see every write."""

    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        leads = list(objs)
        for lead in leads:
            lead.blank_to_null()
        derive_flags(leads)
        created = super().bulk_create(leads, *args, **kwargs)
        for lead in leads:
            lead.remember()
        return created

    def update(self, **kwargs: Any) -> int:
        if kwargs.get("label") == "":
            kwargs["label"] = None
        kwargs = {f"{flag}_given": True for flag in DERIVED_FROM if flag in kwargs} | kwargs
        due = [flag for flag, source in DERIVED_FROM.items() if source in kwargs and flag not in kwargs]
        if not due:
            return super().update(**kwargs)
        with transaction.atomic():
            keys = list(self.values_list("pk", flat=True))
            count = super().update(**kwargs)
            for flag in due:
                for chunk in sql.chunks(keys):
                    Lead.objects.filter(pk__in=chunk).derive_again(flag)
        return count

    def derive_again(self, flag: str) -> None:
        given = f"{flag}_given"
        derived = self.filter(Q(**{given: False}) | Q(**{given: None, flag: None}))
        found = list(derived.values_list("pk", DERIVED_FROM[flag]))
        values = derive(flag, [text for _pk, text in found])
        for value in set(values):
            keys = [pk for (pk, _text), new in zip(found, values) if new is value]
            Lead.objects.filter(pk__in=keys).update(**{flag: value, given: False})

    def in_queue(self) -> Self:
        return self.filter(label=None, queue_reason__isnull=False)


def _text(name: str, title: Any) -> models.CharField:
    return models.CharField(
        title, max_length=MAX_LENGTHS[name], blank=True, default="", db_default="", validators=[storable]
    )


def _flag(name: str) -> "models.BooleanField[bool | None, bool | None]":
    return models.BooleanField(_(FLAG_TITLES[name]), null=True, blank=True)


def _link(to: str, title: Any = None) -> models.ForeignKey:
    return models.ForeignKey(
        to, models.SET_NULL, verbose_name=title, null=True, editable=False, db_index=False, related_name="+"
    )


def _where_set(name: str, *columns: str) -> models.Index:
    return models.Index(fields=columns, name=f"lead_{name}", condition=Q(**{f"{name}__isnull": False}))


class Lead(models.Model):
    external_id = models.CharField(
        _("external id"),
        max_length=MAX_LENGTHS["external_id"],
        null=True,
        blank=True,
        unique=True,
        validators=[storable],
    )
    product = _text("product", _("product"))
    # None: the source has no details field, so has_details is unknown. "": it was left empty.
    details = models.TextField(_("details"), max_length=MAX_LENGTHS["details"], null=True, blank=True)
    quantity = models.FloatField(_("quantity"), null=True, blank=True, validators=[possible_quantity])
    phone = _text("phone", _("phone"))
    company = _text("company", _("company"))
    posted_at = models.DateTimeField(_("posted at"), null=True, blank=True)
    in_lexicon = _flag("in_lexicon")
    phone_verified = _flag("phone_verified")
    has_details = _flag("has_details")
    is_member = _flag("is_member")
    label = models.CharField(_("label"), max_length=4, choices=Label, null=True, blank=True)

    # False: derived from the text. None, before the first save: given if it has a value.
    in_lexicon_given = models.BooleanField(null=True, editable=False)
    has_details_given = models.BooleanField(null=True, editable=False)
    created_at = models.DateTimeField(
        _("received at"), default=timezone.now, db_default=Now(), editable=False
    )
    submitted_by = _link(settings.AUTH_USER_MODEL, _("submitted by"))
    imported_by = _link("classifier.Job")
    is_example = models.BooleanField(default=False, db_default=False, editable=False)
    # A trigger raises it whenever a public field changes.
    revision = models.IntegerField(default=0, db_default=0, editable=False)
    # Set together with the label, to tell the trigger who gave it.
    label_action = _link("classifier.LabelAction")

    # The current score: kept up while the lead is open, and frozen once it is labelled.
    verdict = models.CharField(_("verdict"), max_length=6, choices=Verdict, null=True, editable=False)
    p_fake = models.FloatField(_("P(fake)"), null=True, editable=False)
    certainty = models.FloatField(null=True, editable=False)
    # Kept after labelling, as the record of how the lead came to be labelled.
    queue_reason = models.CharField(
        _("queued because"), max_length=11, choices=QueueReason, null=True, editable=False
    )
    random_share = models.FloatField(null=True, editable=False)
    claimed_by = _link(settings.AUTH_USER_MODEL)
    claimed_until = models.DateTimeField(null=True, editable=False)

    objects = LeadQuerySet.as_manager()
    as_loaded: dict[str, Any] = {}

    class Meta:
        verbose_name = pgettext_lazy("a buyer's request", "lead")
        verbose_name_plural = _("leads")
        constraints = [
            models.CheckConstraint(condition=Q(label__in=Label.values), name="lead_label_is_known")
        ]
        indexes = [
            models.Index(fields=["label", "id"], name="lead_label"),
            models.Index(LEAD_DATE, name="lead_date"),
            models.Index(fields=["label"], name="lead_example", condition=Q(is_example=True)),
            models.Index(
                fields=["label", "verdict", "id"], name="lead_unscored", condition=Q(label=None, verdict=None)
            ),
            _where_set("verdict", "verdict", "id"),
            _where_set("queue_reason", "label", "id"),
            models.Index(
                fields=["label", "certainty", "id"],
                name="lead_certainty",
                condition=Q(queue_reason__isnull=False),
            ),
            _where_set("submitted_by", "submitted_by", "id"),
            _where_set("imported_by", "imported_by"),
            _where_set("claimed_by", "claimed_by"),
        ]

    def __str__(self) -> str:
        # No text of the lead: admin copies this into its permanent log.
        return gettext("Lead %(number)s") % {"number": self.pk}

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.blank_to_null()
        touched = derive_flags([self])
        if fields := kwargs.get("update_fields"):
            saved = [flag for flag, source in DERIVED_FROM.items() if {flag, source} & set(fields)]
            kwargs["update_fields"] = {
                *fields,
                *(name for name in touched if name.removesuffix("_given") in saved),
            }
        super().save(*args, **kwargs)
        self.remember()
        if self.label or not kwargs.get("force_insert"):
            leads_changed.send(Lead)

    def get_absolute_url(self) -> str:
        return reverse("lead", args=[self.pk])

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **kwargs: Any
    ) -> Self:
        lead = super().from_db(db, field_names, values, **kwargs)
        lead.remember()
        return lead

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        fields = kwargs.get("fields")
        self.as_loaded = self.as_loaded | {name: self.__dict__.get(name) for name in fields or self.as_loaded}

    def clean(self) -> None:
        given = any(getattr(self, flag) is not None and self.is_given(flag) for flag in FLAGS)
        if not (self.product or self.details or given):
            raise ValidationError(NOTHING_TO_CHECK)

    def is_given(self, flag: str) -> bool:
        return getattr(self, f"{flag}_given", True) is not False

    def remember(self) -> None:
        names = [name for flag, source in DERIVED_FROM.items() for name in (flag, f"{flag}_given", source)]
        self.as_loaded = {name: self.__dict__[name] for name in names if name in self.__dict__}

    def blank_to_null(self) -> None:
        self.label, self.external_id = self.label or None, self.external_id or None

    @property
    def facts(self) -> Facts:
        return Facts._make(getattr(self, name) for name in Facts._fields)
