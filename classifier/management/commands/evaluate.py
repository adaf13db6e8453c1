import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError
from django.template.loader import render_to_string

from classifier.display import field_worth
from classifier.display import report as display
from classifier.display.flag_table import flag_table
from classifier.learning import live
from classifier.management import base
from classifier.services.checking import checks
from classifier.services.reports import field_use, model_report


class Command(base.Command):
    help = "Print the model page's held-out figures."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if (report := model_report.fresh()) is None:
            raise CommandError("There is nothing to evaluate until both real and fake leads have labels.")
        with live.current(None) as now:
            counts = checks.flag_counts(now)
        view = display.ReportView(report, now.settings.real_threshold, now.settings.fake_threshold)
        if not options["json"]:
            fields = list(field_worth.rows(now.model.kinds.site_fields, report, field_use.shares_sent()))
            context = {"view": view, "report": report, "table": flag_table(counts), "fields": fields}
            self.stdout.write(render_to_string("model/report.txt", context))
            return
        figures = asdict(report) | {"flag_counts": asdict(counts), "at_thresholds": asdict(view.outcome)}
        del figures["spread"]
        if view.backtest_outcome:
            del figures["backtest"]["spread"]
            figures["backtest"]["at_thresholds"] = asdict(view.backtest_outcome)
        figures["thresholds"] = [view.real_threshold, view.fake_threshold]
        figures["suggested_thresholds"] = view.suggested
        self.stdout.write(json.dumps(figures, ensure_ascii=False, indent=2))
