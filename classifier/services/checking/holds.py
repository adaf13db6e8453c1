"""When a stored lead stays in review although a new one like it would not.

Both holds lean towards review, so `real` and `fake` always meet today's thresholds, and a held lead is in
the queue, where a person ends its wait.
"""

from typing import Any, NamedTuple

from classifier.learning.live import Live
from classifier.models import QueueReason
from classifier.scoring.thresholds import TOLERANCE
from classifier.services.checking.verdicts import Decision

EDITED, NEAR_THRESHOLD = "edited", "near_threshold"
# A lead that was in doubt leaves review once its odds are this many times past a threshold.
MARGIN = 1.5
# No new score takes a lead out of the queue that is there for one of these.
LASTING_QUEUE_REASONS = (QueueReason.DISPUTED.value, QueueReason.EDITED.value)
# What `settled` reads of a lead, beside its queue reason.
COLUMNS = ("label", "answered", "doubt")


class Settled(NamedTuple):
    verdict: str
    hold: str = ""
    doubt: float | None = None


def _scaled(chance: float, factor: float) -> float:
    return chance * factor / (chance * factor + 1 - chance)


def _is_doubtful(live: Live, p_fake: float | None, margin: float = 1) -> bool:
    low, high = live.settings.real_threshold, live.settings.fake_threshold
    if p_fake is None or live.provisional:
        return False
    return _scaled(low, 1 / margin) + TOLERANCE < p_fake < _scaled(high, margin) - TOLERANCE


def doubt(live: Live, p_fake: float | None) -> float | None:
    return p_fake if _is_doubtful(live, p_fake) else None


def settled(live: Live, lead: Any, decision: Decision, p_fake: float | None) -> Settled:
    """The verdict of a lead that has `COLUMNS`, given that of a new one like it.

    The doubt is kept as a probability, and not as a yes or no, so that new thresholds which leave no doubt
    about the lead take effect at once.
    """
    if lead.label or not lead.answered:
        return Settled(decision.verdict)
    rules = {hit.list for hit in decision.hits} - {"review"}
    if lead.queue_reason == QueueReason.EDITED and rules != {"block"}:
        return Settled("review", EDITED)
    if _is_doubtful(live, p_fake):
        return Settled(decision.verdict, doubt=p_fake)
    if _is_doubtful(live, lead.doubt) and _is_doubtful(live, p_fake, MARGIN):
        if rules or decision.verdict == "review":
            return Settled(decision.verdict, doubt=lead.doubt)
        return Settled("review", NEAR_THRESHOLD, lead.doubt)
    return Settled(decision.verdict)
