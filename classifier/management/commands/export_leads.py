from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from classifier.files import writing
from classifier.management import base
from classifier.models import Label, Verdict
from classifier.search import listing
from classifier.services.transfer import exporting


class Command(base.Command):
    help = "Write the leads to a CSV or XLSX file, by its ending."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--search", dest="q", default="", metavar="TEXT")
        parser.add_argument("--label", choices=[*Label.values, listing.NONE], default="")
        parser.add_argument("--verdict", choices=[*Verdict.values, listing.NONE], default="")
        parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD")
        parser.add_argument("--until", type=date.fromisoformat, metavar="YYYY-MM-DD")

    def handle(self, *args: Any, **options: Any) -> None:
        filters = listing.Filters(
            **{name: options[name] for name in ("q", "label", "verdict", "since", "until")}
        )
        leads, kind = listing.all_matches(filters), writing.kind_of(options["file"].name)
        exporting.check_fits(leads, kind)
        export = exporting.Export(leads)
        with writing.replacing(options["file"]) as file:
            writing.write(file, kind, export.header, export.rows())
        self.stdout.write(f"Wrote {options['file']}.")
