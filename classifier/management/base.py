"""What the commands share: clear failures, a progress bar, and the options for reading a file."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from classifier.display.jobs import PHASES
from classifier.files import FileError, layout
from classifier.services import Refusal
from classifier.services.site import upgrade
from classifier.services.transfer.lead_files import PROBLEMS_LISTED

_BAR_WIDTH = 30


class Command(BaseCommand):
    requires_system_checks = []
    needs_database = True
    _last_step: tuple[str, int] | None = None

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = str
        try:
            if self.needs_database:
                upgrade.require_current()
            return super().execute(*args, **options)
        except (Refusal, FileError) as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:  # as in `score_leads FILE | head`
            sys.stdout = None
            return None
        except OSError as error:
            raise CommandError(f"{error.strerror}: {error.filename}") from error

    def tell(self, text: object) -> None:
        """To standard error. A file's own text must not steer the terminal."""
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))
        self.stderr.write(("\r\x1b[K" if self.stderr.isatty() else "") + shown)

    def show_progress(self, phase: str, done: int = 0, total: int = 0) -> None:
        filled = _BAR_WIDTH * done // total if total else 0
        bar = (
            f" [{'#' * filled:{_BAR_WIDTH}}] {done:,} of {total:,}" if total else f" {done:,}" if done else ""
        )
        if self.stderr.isatty():
            self.stderr.write(f"\r\x1b[K{PHASES[phase]}{bar}", ending="")
            self.stderr.flush()
        elif done >= 10_000 and self._last_step != (
            step := (phase, filled // 3 if total else done // 200_000)
        ):
            self._last_step = step
            self.stderr.write(f"{PHASES[phase]}{bar}")

    def list_problems(self, problems: Iterable[Sequence[Any]], unused: list[str]) -> None:
        if unused:
            self.tell(f"Notice: these columns are not used: {', '.join(unused)}")
        for listed, (row, column, value, cause) in enumerate(problems):
            if listed == PROBLEMS_LISTED:
                break
            self.tell(
                f"Row {row}"
                + f", column {column}" * bool(column)
                + f", “{value}”" * bool(value)
                + f": {cause}"
            )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return name.strip(), value.strip().lower()


def _label_meaning(text: str) -> tuple[str, str]:
    if (pair := _pair(text))[1] not in ("real", "fake", "none"):
        raise ArgumentTypeError("a value means real, fake or none")
    return pair


def add_reading_options(parser: ArgumentParser, with_labels: bool) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a CSV, TSV, XLSX or XLS file")
    add(
        "--column",
        type=_pair,
        action="append",
        metavar="NAME=FIELD",
        help="by header or number; FIELD may be ignore",
    )
    add("--sheet", default="", help="the sheet of a workbook to read")
    add("--decimal-mark", choices=["point", "comma"], default="")
    add("--skip-invalid", action="store_true", help="go on without the bad rows")
    add("--problems", type=Path, metavar="FILE", help="write every bad row's cause to this CSV file")
    if with_labels:
        add("--label", type=_label_meaning, action="append", metavar="VALUE=LABEL", help="such as 1=fake")
        add("--date-order", choices=["dmy", "mdy", "ymd"], default="")


def reading_options(options: dict[str, Any]) -> layout.Options:
    return layout.Options(
        columns=dict(options["column"] or ()),
        labels=dict(options.get("label") or ()),
        sheet=options["sheet"],
        date_order=options.get("date_order", ""),
        decimal_mark=options["decimal_mark"],
    )
