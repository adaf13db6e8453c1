"""What the commands share: clear failures, a progress bar, and the options for reading a file."""

import io
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from classifier.display.jobs import PHASES
from classifier.files import FileError, naming_options, sheets
from classifier.files.options import Options
from classifier.models import SiteField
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
            with naming_options() if "file" in options else nullcontext():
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

    def list_problems(self, problems: Iterable[Sequence[Any]], unused: Sequence[str]) -> None:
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


def _new_field(text: str) -> tuple[str, str]:
    name, kind = _pair(text)
    kind = {"yes/no": "yes_no", "yes-no": "yes_no", "yesno": "yes_no", "e-mail": "email"}.get(kind, kind)
    if kind not in SiteField.TYPES:
        raise ArgumentTypeError(f"the types are {', '.join(SiteField.TYPES)}")
    return name, kind


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name!r} is not an encoding, as utf-8, gbk, big5 and cp1252 are") from None
    return name


def _separator(text: str) -> str:
    mark = (sheets.SEPARATORS | {"\\t": "\t", "pipe": "|"}).get(text.lower(), text)
    if len(mark) != 1 or mark in '"\r\n\0 ':
        raise ArgumentTypeError(f"give one character, or one of {', '.join(sheets.SEPARATORS)}")
    return mark


def _row_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a row's number, counted from 1, or 0 for no header")
    return int(text)


def add_file_options(parser: ArgumentParser) -> None:
    """For every command that reads a file."""
    add = parser.add_argument
    add("file", type=Path, help="a CSV, TSV, XLSX or XLS file")
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook to read")
    add("--encoding", type=_encoding, metavar="NAME", help="of a text file, such as gbk, big5 or cp1251")
    add("--separator", type=_separator, metavar="MARK", help="comma, semicolon, tab, bar or one character")
    add("--header-row", type=_row_number, metavar="N", help="counted from 1; 0 if there is no header")
    add("--keep-footer", action="store_true", help="read totals and signatures as rows of data")
    add(
        "--column",
        type=_pair,
        action="append",
        metavar="NAME=FIELD",
        help="by header, number or letter; FIELD may be ignore",
    )


def add_reading_options(parser: ArgumentParser, with_labels: bool) -> None:
    """For a file of leads. `with_labels` is for a command that stores them."""
    add_file_options(parser)
    add = parser.add_argument
    add("--decimal-mark", choices=["point", "comma"], default="")
    add("--skip-invalid", action="store_true", help="go on without the bad rows")
    add("--problems", type=Path, metavar="FILE", help="write the bad rows and their causes to this CSV file")
    if with_labels:
        add("--label", type=_label_meaning, action="append", metavar="VALUE=LABEL", help="such as 1=fake")
        add("--date-order", choices=["dmy", "mdy", "ymd"], default="")
        add("--add-fields", action="store_true", help="make a site field of each unused column")
        add(
            "--field",
            type=_new_field,
            action="append",
            metavar="NAME=TYPE",
            help=f"make a site field of this column; TYPE is one of {', '.join(SiteField.TYPES)}",
        )


def reading_options(options: dict[str, Any]) -> Options:
    return Options(
        sheet=options["sheet"],
        encoding=options["encoding"] or "",
        separator=options["separator"] or "",
        header_row=options["header_row"],
        keep_footer=options["keep_footer"],
        columns=dict(options["column"] or ()),
        labels=dict(options.get("label") or ()),
        date_order=options.get("date_order", ""),
        decimal_mark=options.get("decimal_mark", ""),
        new_fields=dict(options.get("field") or ()),
        add_fields=options.get("add_fields", False),
    )
