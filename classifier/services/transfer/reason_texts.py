"""The strongest reasons for many scores at once, in a few words each."""

import numpy as np
from django.utils.translation import gettext as _

from classifier.scoring.explanation import FAINTEST_REASON, REASONS
from classifier.scoring.model import TERMS, TITLES, Scores

_REASONS = 3
# From terms to reasons. Calibration, the last term, is the same for every lead and so is no reason.
_TO_REASONS = np.array(
    [[REASONS.get(term, term) == reason for reason in TERMS[:-1]] for term in TERMS], float
)


def _phrases() -> list[str]:
    """For each term: no answer, no and yes, each pushing to real and to fake."""
    answered = _("%(what)s: %(value)s")
    return [
        (answered % {"what": title, "value": answer} if answer else title) + " → " + side
        for title in map(_, TITLES.values())
        for answer in ("", _("no"), _("yes"))
        for side in (_("real"), _("fake"))
    ]


def reasons(scores: Scores) -> list[str]:
    """The strongest terms of each row, with the way they push."""
    pushes = scores.pushes @ _TO_REASONS
    strongest = np.argsort(-np.abs(pushes), axis=1, kind="stable")[:, :_REASONS]
    pushes, answers = (np.take_along_axis(table, strongest, axis=1) for table in (pushes, scores.answers))
    codes = np.where(np.abs(pushes) < FAINTEST_REASON, -1, 6 * strongest + 2 * (answers + 1) + (pushes > 0))
    keys, phrases = list(zip(*codes.T.tolist())), _phrases()
    texts = {key: "; ".join(phrases[code] for code in key if code >= 0) for key in set(keys)}
    return [texts[key] for key in keys]
