"""The rows of an import that differ from what is stored, kept with the job to be shown and applied."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from classifier.models import FilePart, Job
from classifier.services.jobs import stored_files


class Fate(StrEnum):
    """What became of a cell or a row. The values are the names of their counts in a `Tally`."""

    CONFLICT = "conflicts"
    CHANGED = "changed"  # in the file, and left as stored
    UPDATED = "updated"
    UNKNOWN = "unknown"  # a label for a lead that is not here
    DELETED = "deleted"  # since the export


@dataclass(frozen=True)
class Change:
    column: str  # see `lead_cells.column_of`
    stored: str
    in_file: str
    fate: str
    values: dict[str, Any]  # what applying it writes

    @property
    def clears_label(self) -> bool:
        return self.column == "label" and not self.in_file


@dataclass(frozen=True)
class Difference:
    row: int
    external_id: str  # as the file has it
    lead_id: int | None
    changes: tuple[Change, ...] = ()
    reason: str = ""  # for its label

    @property
    def fate(self) -> Fate:
        """The first, in `Fate`'s order, that any of its cells has."""
        fates = {change.fate for change in self.changes}
        return next((fate for fate in Fate if fate in fates), Fate.DELETED)


def counted(differences: Iterable[Difference]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for difference in differences:
        counts[difference.fate.value] += 1
        counts["updatable"] += any(change.fate == Fate.CHANGED for change in difference.changes)
        for change in difference.changes:
            if change.clears_label and change.fate in (Fate.UPDATED, Fate.CHANGED):
                counts["labels_cleared" if change.fate == Fate.UPDATED else "labels_to_clear"] += 1
    return counts


def encode(differences: list[Difference]) -> bytes:
    return json.dumps(differences, default=vars, ensure_ascii=False).encode()


def decode(block: bytes) -> list[Difference]:
    return [
        Difference(**row | {"changes": tuple(Change(**change) for change in row["changes"])})
        for row in json.loads(block)
    ]


def of(job: Job) -> Iterator[Difference]:
    """In the file's order."""
    for block in stored_files.blocks(job, FilePart.Role.CHANGES):
        yield from decode(block)
