from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifier.files import writing
from classifier.management import base
from classifier.services.transfer import lexicon


class Command(base.Command):
    help = "Write the product lexicon to a TXT, CSV or XLSX file, by its ending."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        with writing.replacing(path := options["file"]) as file:
            if path.suffix.lower() == ".txt":
                file.writelines(f"{term}\n".encode() for (term,) in lexicon.rows())
            else:
                writing.write(file, writing.kind_of(path.name), lexicon.HEADER, lexicon.rows())
        self.stdout.write(f"Wrote {path}.")
