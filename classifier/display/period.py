"""A period's figures as the tables that the page and the workbook both show."""

import math
from dataclasses import dataclass, replace
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.files.tables import Cell, Table
from classifier.models import LabelAction, Rule
from classifier.services.reports import costs
from classifier.services.reports.estimates import Estimate, Group
from classifier.services.reports.period import Breakdown, Figures, Period


@dataclass(frozen=True)
class Headline:
    title: str
    value: int | None
    low: int | None = None
    high: int | None = None


def amount(value: float) -> str:
    """
    >>> amount(1234567.0), amount(0.5)
    ('1,234,567', '0.5')
    """
    return f"{value:,.15g}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return _("%(number)s s") % {"number": round(seconds)}
    if seconds < 90 * 60:
        return _("%(number)s min") % {"number": round(seconds / 60)}
    if seconds < 48 * 3600:
        return _("%(number)s h") % {"number": f"{seconds / 3600:.1f}"}
    return _("%(number)s days") % {"number": f"{seconds / 86400:,.1f}"}


def shown(cell: Cell) -> str:
    if isinstance(cell, timedelta):
        return _duration(cell.total_seconds())
    return "–" if cell is None else cell if isinstance(cell, str) else f"{cell:,}".replace("-", "−")


def _headline(title: str, estimate: Estimate | None) -> Headline:
    """An interval is rounded outwards, so that rounding never makes it look surer."""
    if estimate is None:
        return Headline(title, None)
    if estimate.low == estimate.high:
        return Headline(title, *[round(estimate.value)] * 3)
    low, high = math.floor(round(estimate.low, 6)), math.ceil(round(estimate.high, 6))
    return Headline(title, round(estimate.value), low, high)


def _sampled(group: Group) -> int:
    return group.real_in_sample.size if group.real_in_sample else 0


def _parts(title: str, first: str, breakdown: Breakdown, note: str = "") -> Table:
    header = [first, _("Leads"), _("Labelled fake"), _("Labelled real"), _("Rejected, unconfirmed")]
    rows: list[list[Cell]] = [
        [part.name or _("(empty)"), part.leads, part.fake, part.real, part.rejected]
        for part in breakdown.parts
    ]
    more = _("Not shown: %(count)s more, with no more fakes than these.") % {
        "count": shown(breakdown.left_out)
    }
    return Table(title, header, rows, f"{note} {more}".strip() if breakdown.left_out else note)


def _with_rule_titles(breakdown: Breakdown) -> Breakdown:
    """Looked up only now, in the reader's language. A deleted rule keeps its number."""
    ids = [int(part.name) for part in breakdown.parts]
    rules = Rule.objects.in_bulk(ids)
    titles = [rules.get(key, Rule(pk=key)).title for key in ids]
    return replace(
        breakdown, parts=[replace(part, name=title) for part, title in zip(breakdown.parts, titles)]
    )


class PeriodView:
    def __init__(self, period: Period, figures: Figures, prices: costs.Prices | None) -> None:
        self._period, self._figures, self._prices = period, figures, prices
        self.title = _("Leads from %(since)s to %(until)s") % {"since": period.since, "until": period.until}
        self.is_empty = not (figures.received or figures.reviewers)

    def scope(self) -> str:
        made = timezone.localtime(self._figures.made_at)
        when = _("As of %(when)s") % {"when": f"{made:%Y-%m-%d %H:%M} ({made.tzinfo})"}
        if self._period.without_imports:
            return f"{when} · {_('Leads imported from files are left out.')}"
        if not self._figures.imported:
            return when
        imported = _(
            "Imported from files, and counted as if the site had acted on their verdicts: %(count)s."
        )
        return f"{when} · {imported % {'count': shown(self._figures.imported)}}"

    def headlines(self) -> list[Headline]:
        figures = self._figures
        found = [
            _headline(_("Fakes stopped"), figures.fakes_stopped),
            _headline(_("Real buyers lost"), figures.rejected.real_estimate),
            _headline(_("Fakes passed"), figures.passed.fake_estimate),
        ]
        if self._prices:
            money = costs.saved(self._prices, figures.rejected, figures.held, figures.reviews)
            found.append(_headline(_("Money saved"), money))
        return found

    def _method(self) -> str:
        passed, rejected = self._figures.passed, self._figures.rejected
        sentences = [
            _(
                "These are estimates. Labels count as they are, and the random sample speaks for the leads"
                " that nobody has judged: people labelled %(rejected)s rejected and %(passed)s passed leads"
                " drawn at random."
            )
            % {"rejected": shown(_sampled(rejected)), "passed": shown(_sampled(passed))}
        ]
        if None in (passed.real_estimate, rejected.real_estimate):
            sentences.append(_("Where there is no figure, label the random sample in the review queue."))
        if prices := self._prices:
            money = _(
                "Money saved is against passing every lead, at %(fake)s for a fake, %(buyer)s for a lost"
                " buyer and %(review)s for a review."
            )
            each = {"fake": prices.fake, "buyer": prices.buyer, "review": prices.review or 0}
            sentences.append(money % {name: amount(price) for name, price in each.items()})
        return " ".join(sentences)

    def estimates(self) -> Table:
        header = [
            "",
            _("Estimate"),
            _("Low end of the interval") + " (95%)",
            _("High end of the interval") + " (95%)",
        ]
        rows: list[list[Cell]] = [[one.title, one.value, one.low, one.high] for one in self.headlines()]
        return Table(_("What the checks were worth"), header, rows, self._method())

    def _verdicts(self) -> Table:
        figures = self._figures
        groups = {
            _("Passed"): figures.passed,
            _("Rejected"): figures.rejected,
            _("Sent to review"): figures.held,
            _("Came with a label, or not yet checked"): figures.unchecked,
        }
        counts = [[group.leads, group.fake, group.real, group.unlabelled] for group in groups.values()]
        rows: list[list[Cell]] = [[_("Received"), *map(sum, zip(*counts))]]
        rows += [[title, *row] for title, row in zip(groups, counts)]
        header = ["", _("Leads"), _("Labelled fake"), _("Labelled real"), _("No label")]
        note = _("Passed and rejected are verdicts, which can be wrong. Only a label is a person's finding.")
        return Table(_("Leads received"), header, rows, note)

    def _waits(self) -> Table:
        def span(seconds: float | None) -> timedelta | None:
            return None if seconds is None else timedelta(seconds=round(seconds))

        waits = self._figures.waits
        rows: list[list[Cell]] = [
            [_("Decided by a person"), waits.decided],
            [_("Half were decided within"), span(waits.median)],
            [_("Nine in ten were decided within"), span(waits.nine_in_ten)],
            [_("Still waiting"), self._figures.held.unlabelled],
            [_("The oldest has waited"), span(waits.oldest_undecided)],
        ]
        return Table(_("Time to a decision"), [_("Sent to review"), ""], rows)

    def _reviewers(self) -> Table:
        rows: list[list[Cell]] = [
            [f"{one.name} (API)" if one.is_token else one.name, one.real + one.fake, one.fake, one.real]
            for one in self._figures.reviewers
        ]
        header = [_("Reviewer"), _("Labels"), _("Labelled fake"), _("Labelled real")]
        note = _("Labels given on these days, to leads of any date. Imported and undone labels are left out.")
        return Table(_("Each reviewer's count"), header, rows, note)

    def _reasons(self) -> Table:
        names = dict(LabelAction.Reason.choices)
        ranked = sorted(self._figures.reasons.items(), key=lambda pair: (not pair[0], -pair[1], pair[0]))
        rows: list[list[Cell]] = [[str(names.get(key, _("No reason given"))), count] for key, count in ranked]
        return Table(_("Fakes by reason"), [_("Reason"), _("Labelled fake")], rows)

    def counts(self) -> list[Table]:
        figures = self._figures
        overlap = _("A lead counts under every rule that hit it.")
        return [
            self._verdicts(),
            self._waits(),
            self._reviewers(),
            self._reasons(),
            _parts(_("Fakes by rule"), _("Rule"), _with_rule_titles(figures.rules), overlap),
            *(_parts(_("Fakes by %(field)s") % {"field": f.title}, f.title, f) for f in figures.categories),
        ]
