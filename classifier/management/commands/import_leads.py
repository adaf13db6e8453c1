from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classifier.display import imports
from classifier.files import writing
from classifier.management import base
from classifier.models import FilePart, Job
from classifier.services.jobs import steps, stored_files
from classifier.services.jobs.records.imports import ImportOptions, ImportOutcome
from classifier.services.transfer import differences


class Command(base.Command):
    help = "Store the leads in a file and learn from their labels. If it is cut off, run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_reading_options(parser, with_labels=True)
        add = parser.add_argument
        add("--update", action="store_true", help="update stored leads whose rows have changed")
        add("--overwrite", action="store_true", help="update, and settle conflicts with the file's values")
        add("--overlap", choices=["skip", "keep"], help="for rows without ids that came before")
        add(
            "--complete",
            action="store_true",
            help="the labels are a whole history, not picked for their answer",
        )

    def _list_differences(self, job: Job) -> None:
        for line in imports.lines(differences.of(job)):
            row, lead = f"Row {line.row}", line.external_id or line.lead_id
            if line.lead_id:
                change = f"{line.column.lower()}, “{line.stored}” → “{line.in_file}”"
                self.tell(f"{row} differs from stored lead {lead} in: {change}. {line.result}.")
            else:
                cell = f" ({line.column.lower()} “{line.in_file}”)" if line.column else ""
                self.tell(f"{row}{f', id {lead}' if lead else ''}{cell}: {line.result}.")

    def _report(self, job: Job, outcome: ImportOutcome, options: ImportOptions) -> None:
        self._list_differences(job)
        self.tell("")
        self.stdout.write(" ".join(outcome.summary()))
        if outcome.counts.updatable:
            self.stdout.write("To update the changed leads, run again with --update.")
        if outcome.counts.conflicts and not options.overwrite:
            self.stdout.write("To settle the conflicts with the file's values, run again with --overwrite.")
        if outcome.is_picked:
            self.stdout.write("If the labels are a whole history, run again with --complete.")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = ImportOptions(
            reading=base.reading_options(options),
            update=options["update"] or options["overwrite"],
            **{name: options[name] for name in ("skip_invalid", "overwrite", "overlap", "complete")},
        )
        job = steps.run_from_command(Job.Kind.IMPORT, options["file"], chosen, self.show_progress)
        outcome = job.outcome_as(ImportOutcome)
        self.list_problems(outcome.problems, list(outcome.unused))
        for notice in outcome.notices:
            self.tell(notice)
        if options["problems"] and outcome.bad_rows:
            with writing.replacing(options["problems"]) as file:
                file.writelines(stored_files.blocks(job, FilePart.Role.PROBLEMS))
        if job.state == Job.State.DONE:
            self._report(job, outcome, chosen)
        elif job.state != Job.State.ASKING:
            raise CommandError(job.error or "Another process has taken over this import.")
        elif outcome.question == "problems":
            raise CommandError(
                f"Bad rows: {outcome.bad_rows}. Nothing was stored. Fix them, or add --skip-invalid."
            )
        else:
            raise CommandError(
                f"{outcome.overlap} rows without an id equal rows of an earlier import"
                f" (rows {', '.join(map(str, outcome.overlap_rows))}). Nothing was stored."
                " Add --overlap skip to leave them out (with --update, their leads take the file's labels),"
                " or --overlap keep to store them again."
            )
