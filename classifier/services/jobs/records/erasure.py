"""The job that erases a contact, or says what that would touch."""

from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.services.jobs.records import Outcome, sentences


class Place(models.TextChoices):
    """Where a contact may be stored, and what erasure does there."""

    OWN_LEADS = (
        "own_leads",
        gettext_lazy("The contact's own leads: phone, company, details and personal fields go"),
    )
    OTHER_LEADS = "other_leads", gettext_lazy("Other leads: the mention goes")
    CHECKS = "checks", gettext_lazy("Checks: as their leads")
    HISTORY = "history", gettext_lazy("Notes and history: the mention goes")
    RULES = "lists", gettext_lazy("Rules: they stop matching this contact, and keep any other")
    LEXICON = "lexicon", gettext_lazy("Lexicon terms: deleted")
    FILES = "files", gettext_lazy("Stored files: deleted")
    UNREADABLE_FILES = "unreadable_files", gettext_lazy("Stored files that cannot be searched: deleted")
    JOBS = "jobs", gettext_lazy("Records of jobs: the mention goes")
    SETUP = "setup", gettext_lazy("Users, API tokens and site fields: change these in admin")


@dataclass(frozen=True)
class Finding:
    place: str
    count: int
    samples: tuple[str, ...]

    @property
    def title(self) -> str:
        return str(Place(self.place).label)


@dataclass(frozen=True)
class ErasureOptions:
    phone: str = ""
    name: str = ""
    fields: dict[str, str] = field(default_factory=dict)  # values, by the site field's name
    is_preview: bool = False


@dataclass(frozen=True)
class ErasureOutcome(Outcome):
    leads: int = 0
    checks: int = 0
    files: int = 0
    found: tuple[Finding, ...] = ()
    left: tuple[Finding, ...] | None = None  # None until the closing search has run

    def summary(self) -> list[str]:
        return sentences(
            (_("Leads erased: %s."), self.leads),
            (_("Checks erased: %s."), self.checks),
            (_("Files deleted: %s."), self.files),
        )
