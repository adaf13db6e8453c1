"""Which labels are a fair picture of the site's leads.

Labels that were picked for their answer, as reported fakes are, teach what each class looks like. They say
nothing of how common it is, so they neither set the base rate nor make the model trusted.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array, logistic

BY_HAND = None
# Verdicts are provisional until the site has this many fair labels in each class.
LABELS_TO_TRUST = 20
_FEW_PICKED = 10
_MOST_COMPARED = 10_000
# This many fakes, at this many to each real lead, are a list of fakes with a few strays.
_MANY_FAKES, _FAKES_TO_A_STRAY = 200, 15


@dataclass(frozen=True)
class Fairness:
    origins: frozenset[str | None]  # the fair ones
    fair: tuple[int, ...]  # labels by class, without the examples
    picked: tuple[int, ...]
    base: tuple[int, ...]  # what sets the base rate

    @property
    def missing(self) -> tuple[int, ...]:
        """The fair labels still needed, by class."""
        return tuple(max(LABELS_TO_TRUST - count, 0) for count in self.fair)


def look_picked(real: int, fake: int, more_are_unlabelled: Callable[[int], bool]) -> bool:
    """Whether labels have one class, hardly any real leads, or mostly fakes while real leads go unlabelled.

    >>> look_picked(25, 100, lambda count: 1000 > count), look_picked(25, 100, lambda count: 10 > count)
    (True, False)
    """
    if not (real and fake) or fake >= max(_MANY_FAKES, _FAKES_TO_A_STRAY * real):
        return True
    return fake > 2 * real and more_are_unlabelled(min(3 * real, _MOST_COMPARED))


def fairness(by_origin: Mapping[str | None, Array], more_are_unlabelled: Callable[[int], bool]) -> Fairness:
    """Labels given by hand are fair unless they look picked."""
    real, fake = by_origin[BY_HAND].tolist()
    is_one_sided = look_picked(real, fake, more_are_unlabelled)
    origins = {"asked", "complete"} | (set() if is_one_sided else {BY_HAND})
    fair = np.sum([by_origin[origin] for origin in origins], axis=0)
    picked = by_origin["picked"] + is_one_sided * by_origin[BY_HAND]
    base = fair + by_origin["example"]
    # A handful cannot skew much, and leaves the score as the plain table gives it. Beside more, the
    # examples are not fitted on as fair: they have no text, and would set the level for leads that do.
    if picked.sum() < _FEW_PICKED:
        base, origins = base + picked, origins | {"example"}
    else:
        base = np.maximum(base, 1)
    return Fairness(frozenset(origins), *(tuple(counts.tolist()) for counts in (fair, picked, base)))


def need_a_check(labels: Fairness, by_hand: Array, more_are_unlabelled: Callable[[int], bool]) -> bool:
    """Whether the base rate rests on a few labels given by hand, as `shift_to_the_site` is there to check."""
    fair = sum(labels.fair)
    is_by_hand = BY_HAND in labels.origins and 2 * by_hand.sum() > fair
    return is_by_hand and more_are_unlabelled(min(fair, _MOST_COMPARED))


def shift_to_the_site(log_odds: Array, unlabelled: int, labelled: Array) -> float:
    """What to add to the log-odds if the site has far fewer fakes than its labels have, and otherwise 0.

    Someone who marks some leads of each class by hand leaves no other trace of having picked them. The
    site's own rate is the likeliest one, given the `log_odds` of a sample of its unlabelled leads.
    """
    taught = float(np.log(labelled[FAKE] / labelled[REAL]))
    found = taught
    for _ in range(200):
        fakes = labelled[FAKE] + unlabelled * logistic.probability(log_odds + found - taught).mean()
        found = float(np.log(fakes / (labelled.sum() + unlabelled - fakes)))
    return found - taught if found < taught - np.log(2) else 0.0
