from dataclasses import dataclass

from django.utils.translation import gettext as _

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**31
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_LINE_CHARACTERS = 4_000_000
MAX_XLSX_ROWS = 1_048_575
MAX_XLSX_CHARACTERS = 32_767


@dataclass(frozen=True)
class Budget:
    """What unpacking a workbook may take."""

    memory: int
    seconds: int
    output: int


def workbook_budget(file_bytes: int) -> Budget:
    """In step with the file's size, and several times what an honest workbook of that size needs."""
    return Budget(
        memory=min(400 * 2**20 + 200 * file_bytes, 2**32),
        seconds=10 + file_bytes // 100_000,
        output=min(32 * 2**20 + 200 * file_bytes, MAX_UNPACKED_BYTES),
    )


def too_large() -> str:
    return _("The file is larger than the limit of %(limit)s MB. Split it.") % {
        "limit": MAX_FILE_BYTES // 2**20
    }


def too_many_rows() -> str:
    return _("The file has more rows than the limit of %(limit)s. Split it.") % {"limit": f"{MAX_ROWS:,}"}
