"""A result as its page shows it: the verdict, then the reasons, then the arithmetic."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
from django.utils.translation import gettext as _

from classifier.bayes.logistic import probability
from classifier.display import charts, evidence, percent, phrases, shortened
from classifier.display.flag_table import FlagTable, Row, flag_table
from classifier.display.rules import ShownHit, shown_hit
from classifier.evidence.flags import FLAG_TITLES, FLAGS
from classifier.evidence.kinds import FIXED_TITLES, REASONS
from classifier.evidence.kinds.text import WORDS
from classifier.scoring.explanation import Mark
from classifier.scoring.reasons import strongest
from classifier.scoring.weights import CALIBRATION, CALIBRATION_TITLE
from classifier.services.checking.checks import Result

_REASONS = 4
_WITHOUT_OUTER_MARKS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_FAINTEST_STEP = 0.005


@dataclass(frozen=True)
class Reason:
    side: str
    text: str


@dataclass(frozen=True)
class Step:
    title: str
    push: float
    running: float  # P(fake) so far
    bar: charts.Bar


@dataclass(frozen=True)
class Piece:
    text: str
    side: str = ""
    is_strong: bool = False


def _side(push: float) -> str:
    return "fake" if push > 0 else "real"


class ResultView:
    def __init__(self, result: Result) -> None:
        self.result, self.explanation, self.facts = result, result.explanation, result.facts
        self.has_score = self.explanation.p_fake is not None
        self.table: FlagTable = flag_table(result.table, result.facts)

    def missing_labels(self) -> str:
        real, fake = self.result.table.leads
        if real:
            return _(
                "There is no score yet, because no lead is labelled fake. Label or import some fake examples."
            )
        if fake:
            return _(
                "There is no score yet, because no lead is labelled real. Label or import some real examples."
            )
        return _(
            "There is no score yet, because no lead has a label. Label or import some real and fake examples."
        )

    def leaning(self) -> str:
        chance = self.explanation.p_fake
        if chance is None or chance == 0.5:
            return ""
        return _("Leans fake") if chance > 0.5 else _("Leans real")

    def hits(self) -> list[ShownHit]:
        return list(map(shown_hit, self.result.hits))

    def flags(self) -> list[tuple[str, str, bool]]:
        return [
            (_(FLAG_TITLES[flag]), phrases.flag_value(getattr(self.facts, flag)), flag in self.result.derived)
            for flag in FLAGS
        ]

    def _title(self, term: str) -> str:
        fixed = CALIBRATION_TITLE if term == CALIBRATION else FIXED_TITLES.get(term, term)
        text, *names = self.explanation.titles.get(term, (fixed,))
        return evidence.with_answer(
            evidence.title(text, names), (self.explanation.precedents or {}).get(term)
        )

    def _passages(self, side: str) -> list[str]:
        """The highlighted stretches of the lead's own text that push hardest to one side."""
        found: list[Mark] = []
        for mark in self.explanation.marks:
            last = found[-1] if found else None
            touches = (
                last and last.field == mark.field and not self._text(mark)[last.end : mark.start].strip()
            )
            if last and touches and last.push * mark.push > 0:
                mark = replace(found.pop(), end=mark.end, push=last.push + mark.push)
            found.append(mark)
        ranked = sorted(found, key=lambda mark: -abs(mark.push))
        texts = (self._text(mark)[mark.start : mark.end] for mark in ranked if _side(mark.push) == side)
        trimmed = dict.fromkeys(match[0] for text in texts if (match := _WITHOUT_OUTER_MARKS.search(text)))
        return [f"“{shortened(text)}”" for text in trimmed][:3]

    def _text(self, mark: Mark) -> str:
        return str(getattr(self.facts, mark.field))

    def _reason(self, term: str, push: float) -> str:
        if (precedent := (self.explanation.precedents or {}).get(term)) is None:
            values = {
                WORDS.name: _(", ").join(self._passages(_side(push))),
                "quantity": f"{self.facts.quantity or 0:,.15g}",
            }
            shown = {"what": self._title(term), "value": values.get(term)}
            return _("%(what)s: %(value)s") % shown if shown["value"] else self._title(term)
        totals = self.result.table.leads
        if term in FLAGS:
            totals = [no + yes for no, yes in zip(*self.result.table.counts[FLAGS.index(term)])]
        return evidence.with_counts(self._title(term), precedent, totals)

    @cached_property
    def _strongest_first(self) -> list[tuple[str, float]]:
        return sorted(
            self.explanation.terms.items(), key=lambda term: (term[0] != CALIBRATION, -abs(term[1]))
        )

    def reasons(self) -> list[Reason]:
        terms = list(self.explanation.terms)
        places, pushes = strongest(terms, np.array([list(self.explanation.terms.values())]), _REASONS)
        return [
            Reason(_side(push), self._reason(REASONS.get(terms[place], terms[place]), push))
            for place, push in zip(places[0].tolist(), pushes[0].tolist())
            if push
        ]

    def what_ifs(self) -> list[str]:
        now = percent(self.explanation.p_fake)
        return [
            _("%(like_this)s: %(now)s → %(then)s fake")
            % {
                "like_this": phrases.with_flag(other.flag, other.value),
                "now": now,
                "then": percent(other.p_fake),
            }
            for other in self.explanation.what_ifs
            if percent(other.p_fake) != now
        ]

    def flag_bars(self) -> list[tuple[Row, charts.Bar]]:
        rows = self.table.chosen
        return list(zip(rows, charts.bars([(0, math.log(row.odds)) for row in rows])))

    def waterfall(self) -> list[Step]:
        steps = [(_("Base rate"), self.explanation.base_log_odds or 0)]
        steps += [
            (self._title(term), push) for term, push in self._strongest_first if abs(push) >= _FAINTEST_STEP
        ]
        if faint := [push for _term, push in self._strongest_first if abs(push) < _FAINTEST_STEP]:
            steps.append((_("All the rest"), sum(faint)))
        ends = list(accumulate(push for _title, push in steps))
        bars = charts.bars([*zip([0, *ends], ends), (0, ends[-1])], totals=(0, len(steps)))
        return [
            Step(title, push, float(probability(end)), bar)
            for (title, push), end, bar in zip([*steps, (_("Result"), ends[-1])], [*ends, ends[-1]], bars)
        ]

    def _pieces(self, field: str) -> list[Piece]:
        text, pieces, position = getattr(self.facts, field) or "", [], 0
        strong = max((abs(mark.push) for mark in self.explanation.marks), default=0) / 2
        for mark in self.explanation.marks:
            if mark.field == field and mark.end > position:
                start = max(mark.start, position)
                pieces += [
                    Piece(text[position:start]),
                    Piece(text[start : mark.end], _side(mark.push), abs(mark.push) >= strong),
                ]
                position = mark.end
        return [piece for piece in (*pieces, Piece(text[position:])) if piece.text]

    def product(self) -> list[Piece]:
        return self._pieces("product")

    def details(self) -> list[Piece]:
        return self._pieces("details")
