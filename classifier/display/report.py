"""The model's report, at a pair of thresholds."""

from django.utils.translation import gettext as _

from classifier.display import charts, phrases
from classifier.evidence.flags import FLAG_TITLES
from classifier.scoring.report import Caution, Report
from classifier.scoring.thresholds import MAX_FAKES_PASSED, MAX_REAL_REJECTED


def _caution(caution: Caution) -> str:
    if caution.kind == "thin":
        return _("Thin data: a class has fewer than 100 labels, so every figure here is rough.")
    if caution.kind == "picked":
        return _(
            "These figures rest on labels that were picked for their answer, and say little about new leads."
        )
    if caution.kind == "unexpected":
        message = _(
            "An unexpected direction: leads %(like_this)s are more likely to be fake."
            " Check the labels and how the flag is set."
        )
        return message % {"like_this": phrases.with_flag(caution.flags[0], True)}
    first, second = (_(FLAG_TITLES[flag]) for flag in caution.flags)
    message = _(
        "“%(first)s” and “%(second)s” are strongly related, so the four-flag score counts one fact twice."
    )
    return message % {"first": first, "second": second}


class ReportView:
    def __init__(self, report: Report, real_threshold: float, fake_threshold: float) -> None:
        self.real_threshold, self.fake_threshold = real_threshold, fake_threshold
        self.outcome = report.spread.outcome(real_threshold, fake_threshold)
        self.backtest_outcome = report.backtest and report.backtest.spread.outcome(
            real_threshold, fake_threshold
        )
        self.suggested = report.spread.suggest(MAX_REAL_REJECTED, MAX_FAKES_PASSED)
        self.cautions = [_caution(caution) for caution in report.cautions]
        self.calibration = charts.dots(report.calibration)
        self.precision_recall = charts.dots(report.precision_recall)
        self.flag_titles = [_(title) for title in FLAG_TITLES.values()]
