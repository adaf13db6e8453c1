"""From a probability to a verdict: the thresholds, the block and allow lists, and the review queue."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from classifier.evidence.batch import Facts, Rows
from classifier.learning.live import Live
from classifier.learning.sample import draws
from classifier.models import QueueReason
from classifier.scoring.thresholds import TOLERANCE
from classifier.services.checking.lists import Hit, lists_at


class Decision(NamedTuple):
    verdict: str
    hits: tuple[Hit, ...] = ()


_BY_LISTS = {
    frozenset({"block"}): "fake",
    frozenset({"allow"}): "real",
    frozenset({"block", "allow"}): "review",
}
_REAL, _FAKE, _REVIEW = Decision("real"), Decision("fake"), Decision("review")


def decide(
    live: Live, rows: Rows, chances: Sequence[float | None], external_ids: Sequence[str | None]
) -> list[Decision]:
    """A site acts on a verdict by machine, so a provisional model gives none but review."""
    low, high = live.settings.real_threshold + TOLERANCE, live.settings.fake_threshold - TOLERANCE
    decisions = [_REVIEW] * len(rows)
    if not live.provisional:
        decisions = [
            _REVIEW if p is None else _REAL if p <= low else _FAKE if p >= high else _REVIEW for p in chances
        ]
    lists = lists_at(live.state.lists_stamp, live.state.region)
    if not lists.is_empty:
        for index, (row, external_id) in enumerate(zip(rows, external_ids, strict=True)):
            if hits := lists.hits(Facts(*row), external_id, live.model.kinds.site_fields):
                decisions[index] = Decision(_BY_LISTS[frozenset(hit.list for hit in hits)], hits)
    return decisions


class Standing(NamedTuple):
    """The fields of an open lead that follow its current score."""

    verdict: str
    p_fake: float | None
    certainty: float
    queue_reason: str | None
    random_share: float | None


def standings(
    live: Live, ids: Sequence[int], verdicts: Sequence[str], chances: Sequence[Any]
) -> list[Standing]:
    share, provisional = live.settings.random_share, live.provisional
    found = []
    for drawn, verdict, p_fake in zip((draws(np.array(ids)) < share).tolist(), verdicts, chances):
        reason = None
        if provisional:
            reason = QueueReason.PROVISIONAL.value
        elif verdict == "review":
            reason = QueueReason.DOUBTFUL.value
        elif drawn:
            reason = QueueReason.RANDOM.value
        certainty = 0.0 if p_fake is None else abs(p_fake - 0.5)
        found.append(Standing(verdict, p_fake, certainty, reason, share if reason == "random" else None))
    return found
