from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from classifier.files import writing
from classifier.management import base
from classifier.services.transfer import file_scoring, forking, lead_files


class Command(base.Command):
    help = "Score the leads in a file without storing them. Writes CSV to standard output, in input order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_reading_options(parser, with_labels=False)
        parser.add_argument("--output", type=Path, metavar="FILE", help="write here instead, as CSV or XLSX")
        parser.add_argument("--keep-columns", action="store_true", help="repeat the file's own columns")

    def handle(self, *args: Any, **options: Any) -> None:
        keep, output = options["keep_columns"], options["output"]
        with file_scoring.validate(
            options["file"],
            base.reading_options(options),
            lambda rows: self.show_progress("checking", rows),
            keep,
        ) as validated:
            self.list_problems(validated.problems(), [] if keep else validated.reader.unused)
            for notice in lead_files.notices(validated):
                self.tell(notice)
            if validated.bad_rows and options["problems"]:
                with writing.replacing(options["problems"]) as file:
                    file.writelines(lead_files.problem_blocks(validated))
            if validated.bad_rows and not options["skip_invalid"]:
                raise CommandError(f"Bad rows: {validated.bad_rows}. Fix them, or add --skip-invalid.")
            header, rows, own = file_scoring.scored(
                validated,
                keep,
                lambda done: self.show_progress("scoring", done, validated.rows),
                cores=forking.usable_cores(),
            )
            if output:
                with writing.replacing(output) as file:
                    writing.write(file, writing.kind_of(output.name), header, rows, for_excel=keep, own=own)
            else:
                for block in writing.csv_blocks(header, rows, for_excel=False, own=own):
                    self.stdout.write(block.decode(), ending="")
            self.tell(f"Scored {validated.rows - validated.bad_rows:,} leads.")
