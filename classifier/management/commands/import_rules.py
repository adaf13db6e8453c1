from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classifier.management import base
from classifier.services.transfer import rule_files


class Command(base.Command):
    help = "Add rules from a sheet with the columns action, field, value, reason and perhaps expires_at."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_file_options(parser)
        parser.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], default="")
        parser.add_argument("--skip-invalid", action="store_true", help="go on without the bad rows")

    def handle(self, *args: Any, **options: Any) -> None:
        done = rule_files.import_rules(
            options["file"], base.reading_options(options), options["skip_invalid"]
        )
        self.list_problems(done.problems, done.unused)
        if done.left_out:
            self.tell(
                f"Notice: titles and footers are left out: rows {', '.join(map(str, done.left_out[:20]))}"
            )
        if done.problems and not options["skip_invalid"]:
            raise CommandError(
                f"Bad rows: {len(done.problems)}. Nothing was stored. Fix them, or add --skip-invalid."
            )
        self.stdout.write(f"Rules added: {done.added}. Rows refused: {len(done.problems)}.")
