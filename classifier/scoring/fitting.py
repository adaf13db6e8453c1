"""Fitting the weights on evidence that each lead, and its reposts, took no part in."""

from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, REAL, Array, logistic
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.flags import FLAGS
from classifier.evidence.kinds.records import REPOSTS
from classifier.scoring.counts import Counts
from classifier.scoring.model import COLUMNS, MIN_LABELS_FOR_WEIGHTS, UNSIGNED, Weights, features

_FOLDS = 5
_RIDGE = 2.0


@dataclass(frozen=True)
class HeldOut:
    """Labelled leads as the model would see them had it never met them."""

    features: Array
    fake: Array
    copies: Array  # how many labelled leads share this one's text, itself included
    groups: Array  # equal for reposts
    base_log_odds: float
    stands_for: Array  # how many labelled leads each sampled one represents
    flag_log_odds: Array


@dataclass(frozen=True)
class Fit:
    weights: Weights | None  # None where the flags alone did as well
    log_odds: Array  # by whichever decides, held out from the weights too


def _own_counts(batch: Batch, fake: Array, counts: Counts) -> tuple[Array, Array]:
    keys = REPOSTS.keys(batch)
    return np.maximum(counts.tables[REPOSTS.name].get(keys), np.eye(2, dtype=np.int32)[fake]), keys


def hold_out(rows: Rows, fake: Array, counts: Counts, alpha: float, region: str) -> HeldOut:
    """`rows` are a sample, drawn class by class, of the leads in `counts`."""
    parts, start = [], 0
    for batch in batches(rows, region):
        own, keys = _own_counts(batch, fake[start : start + batch.size], counts)
        parts.append((features(batch, counts, alpha, own), own, keys))
        start += batch.size
    found, own, keys = (np.concatenate(columns) for columns in zip(*parts))
    leads = np.maximum(counts.leads, 1)
    others = np.maximum(leads - own, 0.5)
    return HeldOut(
        features=found,
        fake=fake,
        copies=own.sum(axis=1),
        groups=np.where(keys == 0, np.arange(len(keys)), keys),
        base_log_odds=float(np.log(leads[FAKE] / leads[REAL])),
        stands_for=(leads / np.maximum(np.bincount(fake, minlength=2), 1))[fake],
        flag_log_odds=np.log(others[:, FAKE] / others[:, REAL]) + found[:, : len(FLAGS)].sum(axis=1),
    )


def _coefficients(design: Array, fake: Array, importance: Array) -> Array:
    # With little data the fit stays near the plain four-flag model. A log-ratio's weight cannot be
    # negative: evidence keeps the direction its counts show, and the fit cannot read a lead's label
    # from the dent that leaving it out makes.
    centre = np.zeros(len(COLUMNS) + 1)
    centre[: len(FLAGS)] = 1
    ridge = np.append(np.full(len(COLUMNS), _RIDGE), 1e-6)
    floor = np.append(np.where(UNSIGNED, -np.inf, 0), -np.inf)
    return logistic.fit(design, fake, importance, ridge, centre, floor)


def fit(held_out: HeldOut) -> Fit:
    fake = held_out.fake
    if min(len(np.unique(held_out.groups[fake == label])) for label in (REAL, FAKE)) < MIN_LABELS_FOR_WEIGHTS:
        return Fit(None, held_out.flag_log_odds)
    # A text posted five times is still one example of how new texts behave.
    importance = held_out.stands_for / held_out.stands_for.mean() / held_out.copies
    centres = np.where(UNSIGNED, np.average(held_out.features, axis=0, weights=importance), 0)
    design = np.column_stack([held_out.features - centres, np.ones(len(fake))])

    folds = np.unique(held_out.groups, return_inverse=True)[1] % _FOLDS
    log_odds = np.zeros(len(fake))
    for fold in range(_FOLDS):
        train = folds != fold
        log_odds[~train] = design[~train] @ _coefficients(design[train], fake[train], importance[train])

    gains = logistic.losses(held_out.flag_log_odds, fake) - logistic.losses(log_odds, fake)
    gain = np.average(gains, weights=importance)
    standard_error = np.sqrt(importance**2 * held_out.copies @ (gains - gain) ** 2) / importance.sum()
    if gain <= standard_error:
        return Fit(None, held_out.flag_log_odds)
    *coefficients, intercept = _coefficients(design, fake, importance).tolist()
    return Fit(
        Weights(tuple(coefficients), tuple(centres.tolist()), intercept - held_out.base_log_odds), log_odds
    )
