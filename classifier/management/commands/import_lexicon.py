from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from classifier.display.jobs import summary
from classifier.management import base
from classifier.models import Job
from classifier.services.jobs import steps


class Command(base.Command):
    help = "Add terms to the product lexicon from a word list (one to a line) or a sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        job = steps.run_from_command(Job.Kind.LEXICON, options["file"], {}, self.show_progress)
        if job.state != Job.State.DONE:
            raise CommandError(job.error or "Another process has taken over this import.")
        self.stdout.write(" ".join(summary(job)))
