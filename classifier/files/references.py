"""An export's `leadcheck_ref`: which lead of which site a row is, and what its cells held when exported.

The cells are there as a set of checksums, so the site keeps no copy of an export, and columns may be moved,
added or removed.
"""

import base64
import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from classifier.fields import Field, Type
from classifier.files import Cell, lead_cells
from classifier.models.derivation import GIVEN

_REFERENCE = re.compile(r"lc-([0-9a-f]{8})-([0-9]{1,17})(?:-([\w-]*))?", re.ASCII)
# No stored text holds a NUL, so these stand for nothing else.
_NOT_SENT, _DERIVED, _MASKED = "\0", "\0derived ", "\0masked"


def _checksum(name: str, text: str | None) -> int:
    return zlib.crc32((name + (_NOT_SENT if text is None else text)).encode())


@lru_cache(maxsize=4096)  # more than the rows of a chunk, whose cells are asked about column by column
def _decoded(encoded: str) -> tuple[int, ...]:
    """Of a reference that was cut short, the checksums that are whole."""
    data = base64.urlsafe_b64decode(encoded[: len(encoded) - (len(encoded) % 4 == 1)] + "==")
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def write(
    site_id: str, leads: lead_cells.Columns, shown: lead_cells.Columns, fields: Sequence[Field]
) -> list[str]:
    """A masked cell gets no checksum: the lead's would give its digits away, and its own would pass it."""
    table = []
    for field in fields:
        texts = lead_cells.texts(leads, field)
        if shown is not leads:
            texts = [
                text if text == seen else _MASKED for text, seen in zip(texts, lead_cells.texts(shown, field))
            ]
        if not field.key and field.name in GIVEN:
            texts = [
                said or f"{_DERIVED}{text}" for text, said in zip(texts, lead_cells.stated(leads, field))
            ]
        checksums = {text: _checksum(field.name, text) for text in set(texts)}
        table.append([checksums[text] for text in texts])
    rows = np.ascontiguousarray(np.array(table, "<u4").T)
    return [
        f"lc-{site_id}-{lead_id}-{base64.urlsafe_b64encode(row.data).decode().rstrip('=')}"
        for lead_id, row in zip(leads["id"], rows)
    ]


class Reference(NamedTuple):
    site_id: str
    lead_id: int
    encoded: str  # empty in the first release's exports, which named only the lead

    def _holds(self, field: Field, *texts: str | None) -> bool:
        held = _decoded(self.encoded)
        return any(_checksum(field.name, text) in held for text in texts)

    def lacked(self, field: Field) -> bool:
        """Whether the lead had no value at all, which its cell cannot tell from an empty one."""
        return self._holds(field, None)

    def derived(self, flag: Field, text: str) -> bool:
        return self._holds(flag, _DERIVED + text)

    def stated(self, field: Field, text: str) -> bool:
        """Whether the lead said this, in the sense of `lead_cells.stated`."""
        if text:
            return self._holds(field, text)
        return self._holds(field, "", None, *(_DERIVED + word for word in lead_cells.FLAG_WORDS.values()))


def parse(text: str) -> Reference | None:
    match = _REFERENCE.fullmatch(text)
    return Reference(match[1], int(match[2]), match[3] or "") if match else None


def as_exported(
    field: Field, references: Sequence[Cell], cells: Sequence[str], parsed: Sequence[str | None]
) -> dict[int, str | None]:
    """By index, the values of a column of text that are known better than any parser can guess them.

    A cell that is still as it was exported is what its lead held, however much it looks like a mistake.
    """
    found: dict[int, str | None] = {}
    may_be_lacking = bool(field.key) or field.type == Type.LONG_TEXT
    for index, (cell, value) in enumerate(zip(cells, parsed)):
        if (cell != value if cell else may_be_lacking) and (
            reference := parse(str(references[index]).strip())
        ):
            if cell and reference.stated(field, lead_cells.plain(cell)):
                found[index] = cell
            elif not cell and reference.lacked(field):
                found[index] = None
    return found
