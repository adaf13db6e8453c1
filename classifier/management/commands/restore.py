from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifier.management import base
from classifier.models import Lead
from classifier.services.site import restoring


class Command(base.Command):
    help = "Load a backup, into SQLite or PostgreSQL. Stop the server first."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the data that is here")

    def handle(self, *args: Any, **options: Any) -> None:
        if damaged := restoring.restore(options["file"], options["overwrite"]):
            self.tell(f"The damaged database is kept in {damaged}. It holds personal data: delete it soon.")
        self.stdout.write(f"Restored {Lead.objects.count():,} leads.")
