"""The reasons column of a scored file."""

import numpy as np
from django.utils.translation import gettext as _

from classifier.scoring.model import Scores
from classifier.scoring.reasons import strongest

_REASONS = 3


def _phrases(scores: Scores) -> list[str]:
    """For each term: no answer, no and yes, each pushing to real and to fake."""
    answered, names = _("%(what)s: %(value)s"), scores.terms.title_names
    titles = [
        _(title) % names[term] if term in names else _(title) for term, title in scores.terms.titles.items()
    ]
    return [
        (answered % {"what": title, "value": answer} if answer else title) + " → " + side
        for title in titles
        for answer in ("", _("no"), _("yes"))
        for side in (_("real"), _("fake"))
    ]


def reasons(scores: Scores) -> list[str]:
    """The strongest terms of each row, with the way they push."""
    places, pushes = strongest(scores.terms.names, scores.pushes, _REASONS)
    answers = np.take_along_axis(scores.answers, places, axis=1)
    codes = np.where(pushes == 0, -1, 6 * places + 2 * (answers + 1) + (pushes > 0))
    keys, phrases = list(zip(*codes.T.tolist())), _phrases(scores)
    texts = {key: "; ".join(phrases[code] for code in key if code >= 0) for key in set(keys)}
    return [texts[key] for key in keys]
