"""From a probability to a verdict: the thresholds, the rules, and the review queue."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from classifier.evidence.batch import Rows, batches
from classifier.learning.live import Live
from classifier.learning.sample import draws
from classifier.models import QueueReason
from classifier.scoring.thresholds import TOLERANCE
from classifier.services.campaigns.matching import adjusted
from classifier.services.rules.hits import Hit as Hit
from classifier.services.rules.matching import rulebook
from classifier.services.rules.readings import Readings


class Decision(NamedTuple):
    verdict: str
    hits: tuple[Hit, ...] = ()


_REAL, _FAKE, _REVIEW = Decision("real"), Decision("fake"), Decision("review")


def _with_hits(by_model: str, hits: Sequence[Hit]) -> Decision:
    """A site's own rules overrule the model. Any other hit only holds a lead that would have passed."""
    own = tuple(hit for hit in hits if hit.code == f"{hit.list}_rule")
    actions = {hit.list for hit in own}
    if "block" in actions:
        return Decision("review" if "allow" in actions else "fake", own)
    if actions == {"allow"}:
        return Decision("real", own)
    return Decision("review" if own or (hits and by_model == "real") else by_model, tuple(hits))


def _hits(
    live: Live, rows: Rows, chances: Sequence[float | None], external_ids: Sequence[str | None]
) -> Iterator[tuple[int, Sequence[Hit]]]:
    book, start = rulebook(live.state), 0
    for batch in batches(rows, live.state.region):
        part = slice(start, start + batch.size)
        found = book.hits(Readings(batch, live.state.kinds.site_fields, chances[part], external_ids[part]))
        yield from ((start + lead, hits) for lead, hits in adjusted(live.state, batch, found).items())
        start = part.stop


def decide(
    live: Live, rows: Rows, chances: Sequence[float | None], external_ids: Sequence[str | None]
) -> list[Decision]:
    """A site acts on a verdict by machine, so a provisional model's P(fake) decides nothing."""
    low, high = live.settings.real_threshold + TOLERANCE, live.settings.fake_threshold - TOLERANCE
    high = high if live.may_reject else np.inf
    if live.provisional:
        chances = [None] * len(rows)
    decisions = [
        _REVIEW if p is None else _REAL if p <= low else _FAKE if p >= high else _REVIEW for p in chances
    ]
    for lead, hits in _hits(live, rows, chances, external_ids):
        decisions[lead] = _with_hits(decisions[lead].verdict, hits)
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
