"""The jobs that read a file: what they share, scoring, and the lexicon."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from classifier.files.options import Options
from classifier.files.reading import Problem
from classifier.services.jobs.records import Outcome, sentences


@dataclass(frozen=True)
class FileOptions:
    reading: Options = field(default_factory=Options)
    skip_invalid: bool = False
    headers: str = ""  # a digest of the header that the answers in `reading` are about
    is_recalled: bool = False  # they were first given for an earlier file with that header


@dataclass(frozen=True)
class FileOutcome(Outcome):
    rows: int = 0  # of data: good, bad and repeated
    bad_rows: int = 0
    left_out: int = 0  # titles, repeats of the header and footers, which are not among `rows`
    problems: tuple[Problem, ...] = ()  # the first few
    unused: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()  # what the reader did on its own, in sentences


@dataclass(frozen=True)
class ScoringOutcome(FileOutcome):
    def summary(self) -> list[str]:
        return sentences(
            (_("Rows written: %s."), self.rows), (_("Bad rows left without a score: %s."), self.bad_rows)
        )


@dataclass(frozen=True)
class LexiconCounts:
    added: int = 0
    known: int = 0


@dataclass(frozen=True)
class LexiconOutcome(FileOutcome):
    counts: LexiconCounts = field(default_factory=LexiconCounts)
    removed: int = 0

    def summary(self) -> list[str]:
        return sentences(
            (_("Terms added: %s."), self.counts.added), (_("Already stored: %s."), self.counts.known)
        )

    def summary_of_undo(self) -> list[str]:
        return super().summary_of_undo() + sentences((_("Terms removed: %s."), self.removed))
