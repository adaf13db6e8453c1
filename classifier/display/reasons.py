"""Why a lead scored as it did. The reasons and the waterfall have one list of evidence, and so agree."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from django.utils.translation import gettext as _

from classifier.bayes.logistic import probability
from classifier.display import charts, evidence, highlights, percent
from classifier.display.flag_table import flag_table
from classifier.evidence.flags import FLAGS
from classifier.evidence.kinds import FIXED_TITLES, REASONS
from classifier.evidence.kinds.records import FLAG_COMBINATION
from classifier.evidence.kinds.text import WORDS
from classifier.scoring.model import log_odds_of
from classifier.scoring.reasons import quoted, strongest
from classifier.scoring.weights import CALIBRATION, CALIBRATION_TITLE
from classifier.services.checking.checks import Result

_REASONS, _QUOTES = 4, 3
_FAINTEST_STEP = 0.005
# From this gap on, the flags' probability and the result tell different stories.
_OVERRULED = 0.1
_OF_FLAGS = (*FLAGS, FLAG_COMBINATION.name)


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


def _as_percent(log_odds: float) -> str:
    return percent(float(probability(log_odds)))


class Why:
    def __init__(self, result: Result) -> None:
        self.result, self.explanation, self.facts = result, result.explanation, result.facts
        self._precedents = self.explanation.precedents or {}
        self.table = flag_table(result.table, result.facts)

    @cached_property
    def phrases(self) -> list[highlights.Phrase]:
        return highlights.phrases(self.facts, self.explanation.marks)

    @cached_property
    def _evidence(self) -> list[tuple[str, float]]:
        """Strongest first, with all that the text's tokens say as one, and without the faint."""
        terms, pushes = list(self.explanation.terms), list(self.explanation.terms.values())
        places, joined = strongest(terms, np.array([pushes]), len(terms))
        return [
            (REASONS.get(terms[place], terms[place]), push)
            for place, push in zip(places[0].tolist(), joined[0].tolist())
            if push
        ]

    def _title(self, term: str) -> str:
        fixed = CALIBRATION_TITLE if term == CALIBRATION else FIXED_TITLES.get(term, term)
        text, *names = self.explanation.titles.get(term, (fixed,))
        return evidence.with_answer(evidence.title(text, names), self._precedents.get(term))

    def _quotes(self, push: float) -> str:
        telling = [one for one in self.phrases if one.push * push > 0 and not one.is_faint]
        if telling:
            return _(", ").join(quoted(one.text) for one in telling[:_QUOTES])
        if not self.phrases:  # there is no text, or its marks have been erased
            return "" if self.facts.product or self.facts.details else _("there are none")
        # Part of the push is measured from the average text, so a text can push by what it lacks.
        nearest = quoted(max(self.phrases, key=lambda one: one.push * push).text)
        if push > 0:
            return _("%s says less of what real leads say than is usual") % nearest
        return _("%s says less of what fake leads say than is usual") % nearest

    def _reason(self, term: str, push: float) -> str:
        title, value = self._title(term), ""
        if term == WORDS.name:
            value = self._quotes(push)
        elif term == "quantity" and self.facts.quantity is not None:
            value = f"{self.facts.quantity:,.15g}"
        named = _("%(what)s: %(value)s") % {"what": title, "value": value} if value else title
        if (precedent := self._precedents.get(term)) is None:
            return named
        totals = self.result.table.leads
        if term in FLAGS:
            totals = [no + yes for no, yes in zip(*self.result.table.counts[FLAGS.index(term)])]
        counts = evidence.with_counts(title, precedent, totals)
        return _("%(what)s. %(counts)s") % {"what": named, "counts": counts} if value else counts

    def reasons(self) -> list[Reason]:
        return [
            Reason(highlights.side_of(push), self._reason(term, push))
            for term, push in self._evidence[:_REASONS]
        ]

    @cached_property
    def _start_and_rest(self) -> tuple[float, float]:
        """The start includes calibration, which is the same for every lead, and a rest too faint to show."""
        terms = self.explanation.terms
        start = (self.explanation.base_log_odds or 0) + terms.get(CALIBRATION, 0)
        rest = sum(terms.values()) - terms.get(CALIBRATION, 0) - sum(push for _term, push in self._evidence)
        return (start, rest) if abs(rest) >= _FAINTEST_STEP else (start + rest, 0)

    def waterfall(self) -> list[Step]:
        start, rest = self._start_and_rest
        steps = [(_("Starting point"), start), *((self._title(term), push) for term, push in self._evidence)]
        if rest:
            steps.append((_("Slighter evidence, together"), rest))
        ends = list(accumulate(push for _title, push in steps))
        bars = charts.bars([*zip([0, *ends], ends), (0, ends[-1])], totals=(0, len(steps)))
        return [
            Step(title, push, float(probability(end)), bar)
            for (title, push), end, bar in zip([*steps, (_("Result"), ends[-1])], [*ends, ends[-1]], bars)
        ]

    def _exact_title(self, term: str) -> str:
        if term not in REASONS:
            return self._title(term)
        part = _("Singly and in pairs") if term == WORDS.name else self._title(term)
        return _("%(what)s: %(value)s") % {"what": self._title(REASONS[term]), "value": part}

    def addends(self) -> list[tuple[str, float]]:
        """Every addend of the log-odds, and then their sum."""
        base, terms = self.explanation.base_log_odds or 0, self.explanation.terms
        return [
            (_("Base rate"), base),
            *((self._exact_title(term), push) for term, push in terms.items()),
            (_("Result"), base + sum(terms.values())),
        ]

    @cached_property
    def overruling(self) -> str:
        """Why the result is far from what the four flags give, or "" if it is not."""
        chance, by_flags = self.explanation.p_fake, self.explanation.p_fake_flags
        if chance is None or by_flags is None:
            return ""
        if abs(chance - by_flags) < _OVERRULED and (chance > 0.5) == (by_flags > 0.5):
            return ""
        side = math.copysign(1, chance - by_flags)
        others = [pair for pair in self._evidence if pair[0] not in _OF_FLAGS]
        start, prior = self._start_and_rest[0], log_odds_of(self.result.table.leads)
        figures = {"flags": percent(by_flags), "chance": percent(chance)}
        if sum(push for _term, push in others) * side > 0:
            sentence = _(
                "The four flags alone give %(flags)s, but they do not see the other evidence, above all"
                " “%(what)s”, which brings the result to %(chance)s."
            )
            figures["what"] = self._title(next(term for term, push in others if push * side > 0))
        elif (start - prior) * side > self._reweighing() * side:
            sentence = _(
                "The four flags alone give %(flags)s, but the result is %(chance)s, because it starts from"
                " %(start)s, as fitted to this site's leads, where the flags start from %(prior)s."
            )
            figures |= {"start": _as_percent(start), "prior": _as_percent(prior)}
        else:
            sentence = _(
                "The four flags alone give %(flags)s, but the result is %(chance)s, because it weighs them"
                " by how well they have told this site's leads apart beside the other evidence."
            )
        return sentence % figures

    def _reweighing(self) -> float:
        """How much further the flags push in the result than in their own table."""
        in_table = sum(math.log(row.odds) for row in self.table.chosen)
        return sum(self.explanation.terms.get(term, 0) for term in _OF_FLAGS) - in_table
