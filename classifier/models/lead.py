"""A buyer's request."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Case, F, Q, Value, When
from django.db.models.functions import Coalesce, Now
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classifier.evidence.activity import WIDTH
from classifier.evidence.batch import Facts
from classifier.evidence.flags import DERIVED_FROM, FLAGS
from classifier.fields import BY_NAME, Type
from classifier.models import sql
from classifier.models.derivation import GIVEN, derived, was_given
from classifier.models.validators import possible_quantity, storable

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
    EDITED = "edited", _("Edited after it was labelled real")
    RANDOM = "random", _("Random sample")


class Origin(models.TextChoices):
    """How a lead came to have a label. None: someone chose it by hand, in admin, by the API or in SQL."""

    ASKED = "asked"  # the desk put it to a reviewer
    COMPLETE = "complete"  # imported with a whole history
    PICKED = "picked"  # chosen for its answer, as reported fakes are
    EXAMPLE = "example"


def facts_from_sql(rows: Iterable[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """The columns that `Facts` names as plain SQL gives them, in which the site's fields are JSON."""
    return [(*fixed, json.loads(own) if own != "{}" else {}) for *fixed, own in rows]


def derive_flags(leads: Sequence["Lead"]) -> set[str]:
    """Settle which flags were given, and derive the rest where their text is new. Returns fields touched."""
    touched = set()
    for flag, source in DERIVED_FROM.items():
        due, given = [], GIVEN[flag]
        for lead in leads:
            value, before = getattr(lead, flag), lead.as_loaded
            was_set = before.get(given) is False and value != before.get(flag, value)
            setattr(lead, given, was_set or was_given(value, getattr(lead, given)))
            if getattr(lead, given):
                touched.add(given)
            elif not before or before.get(given) or before.get(source) != getattr(lead, source):
                due.append(lead)
        columns = {name: [getattr(lead, name) for lead in due] for name in (flag, given, source)}
        for lead, value in zip(due, derived(flag, columns)):
            setattr(lead, flag, value)
            touched |= {flag, given}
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
        kwargs = {given: True for flag, given in GIVEN.items() if flag in kwargs} | kwargs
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
        """Where the flag was not given, and its text or the lexicon now says otherwise."""
        names = ("id", "revision", flag, GIVEN[flag], DERIVED_FROM[flag])
        for page in sql.pages(self.exclude(**{GIVEN[flag]: True}).values_list(*names, named=True)):
            moved = defaultdict(list)
            for lead, value in zip(page, derived(flag, dict(zip(names, zip(*page))))):
                if value != getattr(lead, flag):
                    moved[value, lead.revision].append(lead.id)
            for (value, revision), ids in moved.items():
                Lead.objects.filter(pk__in=ids, revision=revision).update(**{flag: value, GIVEN[flag]: False})

    def label_as(self, label: str | None, origin: Origin | None, **others: Any) -> int:
        """`origin` is for leads that had no label: correcting one does not change how it was chosen."""
        kept = Case(When(label=None, then=Value(origin and origin.value)), default=F("label_origin"))
        return self.update(label=label, label_origin=kept if label else None, **others)

    def in_queue(self) -> Self:
        return self.filter(label=None, queue_reason__isnull=False)


def _column(name: str) -> Any:
    """The column of a declared field."""
    field = BY_NAME[name]
    title, optional = _(field.title), dict[str, Any](null=True, blank=True)
    text: dict[str, Any] = {"max_length": field.limit, "validators": [storable]}
    match field.type:
        case Type.ID if name == "external_id":
            return models.CharField(title, unique=True, **text, **optional)
        case Type.LONG_TEXT:
            return models.TextField(title, max_length=field.limit, **optional)
        case Type.QUANTITY:
            return models.FloatField(title, validators=[possible_quantity], **optional)
        case Type.MOMENT:
            return models.DateTimeField(title, **optional)
        case Type.YES_NO:
            return models.BooleanField(title, **optional)
        case Type.LABEL:
            return models.CharField(title, max_length=4, choices=Label, **optional)
    return models.CharField(title, blank=True, default="", db_default="", **text)


def _link(to: str, title: Any = None) -> models.ForeignKey:
    return models.ForeignKey(
        to, models.SET_NULL, verbose_name=title, null=True, editable=False, db_index=False, related_name="+"
    )


def _where_set(name: str, *columns: str) -> models.Index:
    return models.Index(fields=columns, name=f"lead_{name}", condition=Q(**{f"{name}__isnull": False}))


class Lead(models.Model):
    external_id = _column("external_id")
    product = _column("product")
    details = _column("details")
    quantity = _column("quantity")
    phone = _column("phone")
    company = _column("company")
    posted_at = _column("posted_at")
    in_lexicon = _column("in_lexicon")
    phone_verified = _column("phone_verified")
    has_details = _column("has_details")
    is_member = _column("is_member")
    label = _column("label")
    # The site's own fields as text, by key. A missing key was not sent, and "" is an empty cell.
    fields = models.JSONField(default=dict, db_default={}, editable=False)
    # What was typed as the quantity, where that is not one certain number.
    quantity_text = models.CharField(max_length=100, blank=True, default="", db_default="", editable=False)
    # As counted when it arrived; see `evidence.activity`. "" where that moment is unknown.
    activity = models.CharField(max_length=WIDTH, blank=True, default="", db_default="", editable=False)

    # False: derived from the text. None, before the first save: given if it has a value.
    in_lexicon_given = models.BooleanField(null=True, editable=False)
    has_details_given = models.BooleanField(null=True, editable=False)
    created_at = models.DateTimeField(
        _("received at"), default=timezone.now, db_default=Now(), editable=False
    )
    submitted_by = _link(settings.AUTH_USER_MODEL, _("submitted by"))
    imported_by = _link("classifier.Job")
    is_example = models.BooleanField(default=False, db_default=False, editable=False)
    # A trigger raises it whenever a field changes, but for a derived flag.
    revision = models.IntegerField(default=0, db_default=0, editable=False)
    # Set together with the label, to tell the trigger who gave it.
    label_action = _link("classifier.LabelAction")
    label_origin = models.CharField(max_length=8, choices=Origin, null=True, editable=False)

    # The current score: kept up while the lead is open, and frozen once it is labelled.
    verdict = models.CharField(_("verdict"), max_length=6, choices=Verdict, null=True, editable=False)
    p_fake = models.FloatField(_("P(fake)"), null=True, editable=False)
    # Set by the same trigger as the revision, so that no edit leaves an old verdict standing.
    needs_scoring = models.BooleanField(default=True, db_default=True, editable=False)
    certainty = models.FloatField(null=True, editable=False)
    # Somebody was given its verdict, so the feed reports each change of it.
    answered = models.BooleanField(default=False, db_default=False, editable=False)
    # Of an answered lead: the codes of its verdict's reasons, and the P(fake) that last put it in doubt.
    reasons = models.TextField(null=True, editable=False)
    doubt = models.FloatField(null=True, editable=False)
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
                fields=["label", "id"], name="lead_needs_scoring", condition=Q(label=None, needs_scoring=True)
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
        if not (self.product or self.details or given or any(self.fields.values())):
            raise ValidationError(NOTHING_TO_CHECK)

    def is_given(self, flag: str) -> bool:
        return flag not in GIVEN or getattr(self, GIVEN[flag]) is not False

    def remember(self) -> None:
        names = [name for flag, source in DERIVED_FROM.items() for name in (flag, GIVEN[flag], source)]
        self.as_loaded = {name: self.__dict__[name] for name in names if name in self.__dict__}

    def blank_to_null(self) -> None:
        self.label, self.external_id = self.label or None, self.external_id or None
        self.label_origin = self.label and self.label_origin

    @property
    def facts(self) -> Facts:
        return Facts._make(getattr(self, name) for name in Facts._fields)
