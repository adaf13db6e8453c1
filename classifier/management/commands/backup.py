from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from classifier.management import base
from classifier.services.site import backup, upgrade


class Command(base.Command):
    help = "Write all data to one file. Safe while the server runs."
    needs_database = False  # an older one is backed up as it is

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        if upgrade.is_new():
            raise CommandError(
                "There is no installation here to back up. Is LEADCHECK_DATA_DIR or DATABASE_URL set?"
            )
        if path.exists() and path.stat().st_size and not backup.is_backup(path):
            raise CommandError(f"{path} exists and is not a backup. Choose another name.")
        backup.write(path)
        self.stdout.write(f"Wrote {path}.")
