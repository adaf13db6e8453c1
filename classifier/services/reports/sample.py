"""Which labelled leads make up the random sample."""

from collections.abc import Sequence
from typing import Any

from classifier.models import Origin, QueueReason

COLUMNS = ("verdict", "label", "label_origin", "queue_reason")


def among(rows: Sequence[Any]) -> list[Any]:
    """Of rows that have `COLUMNS` and share a verdict.

    A lead that was labelled for its answer, with its campaign or after a complaint, is no part of the
    sample, though it happened to be drawn. Labels from admin or the API are taken to be of that sort if
    they also go to leads that were never queued, while drawn leads are left open.
    """
    drawn = [row for row in rows if row.queue_reason == QueueReason.RANDOM]
    picked: list[Origin | None] = [Origin.PICKED]
    strays = (row for row in rows if row.label and not (row.label_origin or row.queue_reason))
    if any(strays) and not all(row.label for row in drawn):
        picked.append(None)
    return [row for row in drawn if row.label and row.label_origin not in picked]
