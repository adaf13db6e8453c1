"""The job that writes a large workbook of leads."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from classifier.search.listing import Filters
from classifier.services.jobs.records import Outcome, sentences


@dataclass(frozen=True)
class ExportOptions:
    filters: Filters = field(default_factory=Filters)


@dataclass(frozen=True)
class ExportOutcome(Outcome):
    rows: int = 0

    def summary(self) -> list[str]:
        return sentences((_("Rows written: %s."), self.rows))
