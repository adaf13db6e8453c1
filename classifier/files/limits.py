from django.utils.translation import gettext as _

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**31
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
# A workbook's sheet is read whole, as a rectangle, however few of its cells are filled.
MAX_SHEET_CELLS = 40_000_000
MAX_XLSX_ROWS = 1_048_575


def too_large() -> str:
    return _("The file is larger than the limit of %(limit)s MB. Split it.") % {
        "limit": MAX_FILE_BYTES // 2**20
    }


def too_many_rows() -> str:
    return _("The file has more rows than the limit of %(limit)s. Split it.") % {"limit": f"{MAX_ROWS:,}"}
