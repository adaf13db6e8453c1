"""From a text file's bytes to its lines."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chardet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.files import FileError, limits, with_option

# Those that the preview offers. A command takes any that Python knows.
ENCODINGS = {
    "utf-8": gettext_lazy("Unicode (UTF-8)"),
    "utf-16": gettext_lazy("Unicode (UTF-16)"),
    "gb18030": gettext_lazy("Simplified Chinese (GBK)"),
    "big5hkscs": gettext_lazy("Traditional Chinese (Big5)"),
    "cp1252": gettext_lazy("Western European (Windows-1252)"),
    "mac-roman": gettext_lazy("Western European (Mac)"),
    "cp1250": gettext_lazy("Central European (Windows-1250)"),
    "cp1251": gettext_lazy("Cyrillic (Windows-1251)"),
    "cp1253": gettext_lazy("Greek (Windows-1253)"),
    "cp1254": gettext_lazy("Turkish (Windows-1254)"),
    "cp1255": gettext_lazy("Hebrew (Windows-1255)"),
    "cp1256": gettext_lazy("Arabic (Windows-1256)"),
    "cp1257": gettext_lazy("Baltic (Windows-1257)"),
    "cp1258": gettext_lazy("Vietnamese (Windows-1258)"),
    "cp874": gettext_lazy("Thai (Windows-874)"),
    "cp932": gettext_lazy("Japanese (Shift JIS)"),
    "cp949": gettext_lazy("Korean (EUC-KR)"),
}
# The detector must choose among those it is given, so it is given more than are taken on its word.
_CANDIDATES = [*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be", "koi8-r", "euc-jp"]
_TRUSTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")
_NO_BETTER_THAN_CHANCE = 0.005
_BLOCK, _SAMPLE_BYTES = 2**20, 100_000
_BETWEEN_CELLS = re.compile(rb"[\r\n\t,;]")
_EURO = b"\x80"


def _euro_sign(error: UnicodeError) -> tuple[str, int]:
    """Windows writes € as a byte that Python's GBK lacks."""
    if (
        isinstance(error, UnicodeDecodeError)
        and error.encoding in ("gb18030", "gbk", "gb2312")
        and error.object.startswith(_EURO, error.start)
    ):
        return "€", error.start + 1
    raise error


codecs.register_error("euro_sign", _euro_sign)


def _sample(path: Path) -> bytes:
    """The cells that are not ASCII. Every candidate reads the others alike, and they would drown these."""
    cells: list[bytes] = []
    with path.open("rb") as file:
        if b"\0" in (start := file.read(_SAMPLE_BYTES)):  # two bytes to a letter: it cannot be cut into cells
            return start
        file.seek(0)
        while sum(map(len, cells)) < _SAMPLE_BYTES and (block := file.read(_BLOCK) + file.readline(_BLOCK)):
            if not block.isascii():
                cells += [cell for cell in _BETWEEN_CELLS.split(block) if not cell.isascii()]
    return b"\n".join([cell for cell in cells if _EURO not in cell] or cells)


def detect(path: Path) -> str:
    """The file's encoding, or a question where a guess could garble its text."""
    sample = _sample(path)
    found = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False, no_match_encoding=None)
    if found["encoding"] and found["confidence"] > _NO_BETTER_THAN_CHANCE:
        guess = codecs.lookup(found["encoding"]).name
    else:
        guess = ""
    if guess in _TRUSTED:
        return guess
    if guess and sample.decode(guess, "replace") == sample.decode("cp1252", "replace"):
        return "cp1252"
    message = _("The file's encoding is not certain. Choose it, or save the file as XLSX or as “CSV UTF-8”.")
    if guess:
        message += " " + _("It may be %(encoding)s.") % {"encoding": ENCODINGS.get(guess, guess)}
    raise FileError(with_option(message, f"--encoding {guess or 'NAME'}"))


def _first_bad_line(path: Path, encoding: str) -> int:
    with path.open("rb") as file:
        decoder, number = codecs.getincrementaldecoder(encoding)("euro_sign"), 0
        for number, line in enumerate(iter(partial(file.readline, _BLOCK), b""), 1):  # noqa: B007
            try:
                decoder.decode(line)
            except UnicodeError:
                break
    return number


def lines(path: Path, encoding: str) -> Iterator[str]:
    """Without a byte-order mark."""
    longest = limits.MAX_LINE_CHARACTERS
    with path.open(encoding=encoding, errors="euro_sign", newline="") as file:
        try:
            line = file.readline(longest).removeprefix("\ufeff")
            while line:
                if len(line) >= longest - 1:
                    message = _("A line of the file is longer than the limit of %(limit)s characters.")
                    raise FileError(message % {"limit": f"{longest:,}"})
                yield line
                line = file.readline(longest)
        except UnicodeError as error:
            message = _(
                "Line %(line)s is not %(encoding)s text. Choose another encoding, or save the file as XLSX."
            ) % {"line": _first_bad_line(path, encoding), "encoding": encoding}
            raise FileError(with_option(message, "--encoding NAME")) from error
