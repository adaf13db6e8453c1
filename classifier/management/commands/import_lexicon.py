from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classifier.display.jobs import summary
from classifier.management import base
from classifier.models import Job
from classifier.services.jobs import steps
from classifier.services.jobs.records.files import FileOptions, LexiconOutcome


class Command(base.Command):
    help = "Add terms to the product lexicon from a word list (one to a line) or a sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_file_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = FileOptions(base.reading_options(options))
        job = steps.run_from_command(Job.Kind.LEXICON, options["file"], chosen, self.show_progress)
        if job.state != Job.State.DONE:
            raise CommandError(job.error or "Another process has taken over this import.")
        for notice in job.outcome_as(LexiconOutcome).notices:
            self.tell(notice)
        self.stdout.write(" ".join(summary(job)))
