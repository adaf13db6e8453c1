"""The overview's charts. Each part links to the leads it counts."""

from dataclasses import dataclass
from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _

from classifier.bayes.metrics import Rate, wilson
from classifier.display.charts import at
from classifier.models import LabelAction, Verdict
from classifier.search.listing import NONE
from classifier.services.reports.overview import Overview


@dataclass(frozen=True)
class Part:
    title: str
    count: int
    url: str
    size: str
    side: str = "total"
    x: str = ""
    y: str = ""
    rate: Rate | None = None


def _leads(**filters: str | date) -> str:
    return reverse("leads", query={name: str(value) for name, value in filters.items()})


class OverviewView:
    def __init__(self, overview: Overview) -> None:
        self.overview = overview
        self.verdicts = {name: str(Verdict(name).label) for name in ("real", "review", "fake")} | {
            NONE: _("Not checked")
        }
        self.first_day, self.last_day = min(overview.days), max(overview.days)
        self.busiest = max(sum(counts.values()) for counts in overview.days.values())
        self.column_width = at(0.8 / len(overview.days))

    def days(self) -> list[Part]:
        parts = []
        for place, (day, counts) in enumerate(sorted(self.overview.days.items())):
            top = 1.0
            for verdict, title in self.verdicts.items():
                if count := counts.get(verdict):
                    top -= (height := count / self.busiest)
                    url, x = (
                        _leads(verdict=verdict, since=day, until=day),
                        at(place / len(self.overview.days)),
                    )
                    parts.append(Part(f"{day} {title}", count, url, at(height), verdict, x, at(max(top, 0))))
        return parts

    def overturned(self) -> list[Part]:
        kinds = {"random": _("In the random sample"), "other": _("Among other judged leads")}
        return [
            Part(
                kinds[name],
                wrong,
                _leads(show=f"overturned_{name}"),
                at(wrong / (judged or 1)),
                rate=wilson(wrong / judged, judged, judged) if judged else None,
            )
            for name, (wrong, judged) in sorted(self.overview.overturned.items(), reverse=True)
        ]

    def reasons(self) -> list[Part]:
        most = max(self.overview.reasons.values(), default=1)
        return [
            Part(
                str(LabelAction.Reason(reason).label), count, _leads(reason=reason), at(count / most), "fake"
            )
            for reason, count in sorted(self.overview.reasons.items(), key=lambda pair: -pair[1])
        ]
