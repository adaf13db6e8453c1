"""Which terms are a lead's reasons. Pages and scored files rank them alike."""

from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array
from classifier.evidence.kinds import REASONS
from classifier.scoring.weights import CALIBRATION

_FAINTEST = 0.05
_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[: _LONGEST_QUOTE - 1]}…”"


def strongest(terms: Sequence[str], pushes: Array, most: int) -> tuple[Array, Array]:
    """For each lead's row of pushes: its reasons, as places in `terms`, and their pushes, strongest first.

    All that the text's tokens say is one reason. Calibration is the same for every lead, and so is none.
    A reason too faint to mention has the push 0.

    >>> strongest(["words", "spelling", "phone", "calibration"], np.array([[1.0, 1.0, -1.5, 9.0]]), 2)
    (array([[0, 2]]), array([[ 2. , -1.5]]))
    """
    firsts: dict[str, int] = {}
    joins = np.zeros((len(terms), len(terms)))
    for place, term in enumerate(terms):
        joins[place, firsts.setdefault(REASONS.get(term, term), place)] = term != CALIBRATION
    joined = pushes @ joins
    places = np.argsort(-np.abs(joined), axis=1, kind="stable")[:, :most]
    chosen = np.take_along_axis(joined, places, axis=1)
    return places, chosen * (np.abs(chosen) >= _FAINTEST)
