from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classifier.learning import learner, live, schema
from classifier.management import base
from classifier.search import verification


class Command(base.Command):
    help = "Recount from the leads, and exit with 1 if the stored model or the search index differs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--repair", action="store_true", help="mend whatever differs")

    def handle(self, *args: Any, **options: Any) -> None:
        wrong = []
        if schema.is_installed():
            learner.drain()
            faults = of_counts = learner.differences()
            if verification.is_damaged():
                faults = [*faults, "the search index's own tables"]
            if wrong := verification.wrongly_indexed():
                faults = [*faults, f"the search index ({len(wrong):,} leads)"]
        else:
            faults = of_counts = ["the database's triggers"]
        if faults and not options["repair"]:
            raise CommandError(
                f"The model differs from a recount in: {', '.join(faults)}. Run again with --repair."
            )
        if of_counts:
            learner.repair()
        if faults:
            verification.repair(wrong)
            self.stdout.write(f"Repaired: {', '.join(faults)}.")
        real, fake = live.status(None).model.counts.leads
        self.stdout.write(f"The model equals a recount of {real:,} real and {fake:,} fake leads.")
