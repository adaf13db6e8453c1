"""Models learned in memory."""

import numpy as np

from classifier.scoring import fitting
from classifier.scoring.counts import Counts, changes_for
from classifier.scoring.model import Model
from tests import samples


def labels(leads):
    return np.array([lead["label"] == "fake" for lead in leads], int)


def counted(rows, fake):
    counts = Counts()
    for label in (0, 1):
        counts.apply(changes_for([row for row, y in zip(rows, fake) if y == label], label, "CN"))
    return counts


def learned(leads):
    rows, fake = samples.facts(leads), labels(leads)
    counts = counted(rows, fake)
    return Model(counts, fitting.fit(fitting.hold_out(rows, fake, counts, 1, "CN")).weights, 1, "CN")
