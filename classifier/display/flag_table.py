"""The four-flag table and its multiplication, in exact fractions, to be checked by hand."""

import math
from dataclasses import dataclass
from fractions import Fraction

from django.utils.translation import gettext as _

from classifier.bayes import FAKE, REAL
from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAG_TITLES, FLAGS
from classifier.services.checking.checks import FlagCounts

_LONGEST_FRACTION = 10**7


@dataclass(frozen=True)
class Ratio:
    """Not reduced, so that the counts stay in sight."""

    above: int | Fraction
    below: int | Fraction

    def __str__(self) -> str:
        return f"{float(self.above):.12g}/{float(self.below):.12g}"

    @property
    def value(self) -> float | None:
        return float(self.above / self.below) if self.below else None


@dataclass(frozen=True)
class Cell:
    count: int
    known: int
    raw: Ratio
    smoothed: Ratio


@dataclass(frozen=True)
class Row:
    flag: str
    title: str
    value: bool
    cells: list[Cell]  # real, fake
    is_this_lead: bool

    @property
    def odds(self) -> float:
        """What this value multiplies the odds of fake by."""
        real, fake = (cell.smoothed.above / cell.smoothed.below for cell in self.cells)
        return float(fake / real)


@dataclass(frozen=True)
class Product:
    factors: list[Ratio]

    @property
    def value(self) -> Fraction:
        return math.prod(
            (Fraction(factor.above) / factor.below for factor in self.factors), start=Fraction(1)
        )

    @property
    def result(self) -> str:
        return str(self.value) if self.value.denominator < _LONGEST_FRACTION else f"{float(self.value):.6g}"


@dataclass(frozen=True)
class FlagTable:
    alpha: str
    priors: list[Ratio]
    rows: list[Row]

    @property
    def chosen(self) -> list[Row]:
        return [row for row in self.rows if row.is_this_lead]

    def _joint(self, label: int) -> Product:
        return Product([self.priors[label], *[row.cells[label].smoothed for row in self.chosen]])

    @property
    def real(self) -> Product:
        return self._joint(REAL)

    @property
    def fake(self) -> Product:
        return self._joint(FAKE)

    @property
    def posterior(self) -> Product:
        return Product([Ratio(self.fake.value, self.fake.value + self.real.value)])


def flag_table(counts: FlagCounts, facts: Facts | None = None) -> FlagTable:
    alpha = Fraction(str(counts.alpha))
    rows = []
    for flag, by_value in zip(FLAGS, counts.counts):
        known = [no + yes for no, yes in zip(*by_value)]
        for value in (True, False):
            cells = [
                Cell(count, total, Ratio(count, total), Ratio(count + alpha, total + 2 * alpha))
                for count, total in zip(by_value[value], known)
            ]
            rows.append(Row(flag, _(FLAG_TITLES[flag]), value, cells, getattr(facts, flag, None) == value))
    return FlagTable(f"{counts.alpha:g}", [Ratio(count, sum(counts.leads)) for count in counts.leads], rows)
