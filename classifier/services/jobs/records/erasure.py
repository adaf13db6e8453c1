"""The job that erases a contact."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.services.jobs.records import Outcome, sentences


@dataclass(frozen=True)
class ErasureOptions:
    phone: str = ""
    name: str = ""


@dataclass(frozen=True)
class ErasureOutcome(Outcome):
    leads: int = 0
    checks: int = 0
    files: int = 0

    def summary(self) -> list[str]:
        return sentences(
            (_("Leads erased: %s."), self.leads),
            (_("Checks erased: %s."), self.checks),
            (_("Files deleted: %s."), self.files),
        )
