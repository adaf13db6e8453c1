from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifier.files import writing
from classifier.management import base
from classifier.services.transfer import rule_files


class Command(base.Command):
    help = "Write the site's own one-condition rules to a CSV or XLSX file, by its ending."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        export = rule_files.Export()
        with writing.replacing(path := options["file"]) as file:
            writing.write(file, writing.kind_of(path.name), export.header, export.rows())
        if export.left_out:
            self.tell(f"Notice: left out, as expired, switched off or not fitting a row: {export.left_out}")
        self.stdout.write(f"Wrote {path}. Rules: {export.written}.")
