from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from classifier.display.jobs import summary
from classifier.files import writing
from classifier.management import base
from classifier.models import FilePart, Job
from classifier.services.jobs import steps, stored_files


class Command(base.Command):
    help = "Store the leads in a file and learn from their labels. If it is cut off, run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_reading_options(parser, with_labels=True)
        parser.add_argument(
            "--update", action="store_true", help="update stored leads whose rows have changed"
        )
        parser.add_argument(
            "--overlap", choices=["skip", "keep"], help="for rows without ids that came before"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = {name: options[name] for name in ("skip_invalid", "update", "overlap")}
        chosen["reading"] = asdict(base.reading_options(options))
        job = steps.run_from_command(Job.Kind.IMPORT, options["file"], chosen, self.show_progress)
        outcome = job.outcome
        self.list_problems(outcome.get("problems", ()), outcome.get("unused", []))
        if options["problems"] and outcome.get("bad_rows"):
            with writing.replacing(options["problems"]) as file:
                file.writelines(stored_files.blocks(job, FilePart.Role.PROBLEMS))
        for row, lead_id, external_id, fields in outcome.get("changes", ()):
            self.tell(f"Row {row} differs from stored lead {external_id or lead_id} in: {', '.join(fields)}")
        if job.state == Job.State.DONE:
            self.tell("")
            self.stdout.write(" ".join(summary(job)))
            if outcome.get("counts", {}).get("changed"):
                self.stdout.write("To update the changed leads, run again with --update.")
        elif job.state != Job.State.ASKING:
            raise CommandError(job.error or "Another process has taken over this import.")
        elif outcome["question"] == "problems":
            raise CommandError(
                f"Bad rows: {outcome['bad_rows']}. Nothing was stored. Fix them, or add --skip-invalid."
            )
        else:
            raise CommandError(
                f"{outcome['overlap']} rows without an id equal rows of an earlier import"
                f" (rows {', '.join(map(str, outcome['overlap_rows']))}). Nothing was stored."
                " Add --overlap skip to leave them out, or --overlap keep to store them again."
            )
