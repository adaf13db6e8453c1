"""Models learned in memory."""

import numpy as np

from classifier.evidence.kinds import Kinds
from classifier.scoring import fitting
from classifier.scoring.counts import Counts, changes_for
from classifier.scoring.holding_out import hold_out
from classifier.scoring.model import Model, log_odds_of
from tests import samples

KINDS = Kinds("CN")


def labels(leads):
    return np.array([lead["label"] == "fake" for lead in leads], int)


def counted(rows, fake, kinds=KINDS):
    counts = Counts()
    for label in (0, 1):
        counts.apply(changes_for([row for row, y in zip(rows, fake) if y == label], label, kinds))
    return counts


def fitted(rows, fake, kinds=KINDS):
    """The model, the held-out leads and the fit."""
    counts = counted(rows, fake, kinds)
    held = hold_out(rows, fake, counts, kinds, 1)
    fit = fitting.fit(held, kinds, log_odds_of(counts.leads))
    return Model(counts, fit.weights, 1, kinds), held, fit


def learned(leads, kinds=KINDS):
    return fitted(samples.facts(leads), labels(leads), kinds)[0]
