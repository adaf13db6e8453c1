from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classifier.learning import learner, live, schema
from classifier.management import base


class Command(base.Command):
    help = "Recount from the leads, and exit with 1 if the stored model differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--repair", action="store_true", help="replace the stored counts with the recount"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if schema.is_installed():
            learner.drain()
            faults = learner.differences()
        else:
            faults = ["the database's triggers"]
        if faults and not options["repair"]:
            raise CommandError(
                f"The model differs from a recount in: {', '.join(faults)}. Run again with --repair."
            )
        if faults:
            learner.repair()
            self.stdout.write(f"Repaired: {', '.join(faults)}.")
        real, fake = live.status(None).model.counts.leads
        self.stdout.write(f"The model equals a recount of {real:,} real and {fake:,} fake leads.")
