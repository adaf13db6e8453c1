"""Fitting the tokens' weights: ridge regression on the labels, once for each fold.

A token's prior spread grows with what its counts say and with its rarity. The folds' weights are averaged,
and each lead's own push comes from the fold that left it out.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from classifier.bayes import Array
from classifier.evidence.kinds.text import Channel
from classifier.evidence.tokens import mixed
from classifier.scoring.text_weights import SLOTS, TextWeights, slots

_FOLDS = 5
_RIDGE = 0.1
_SMOOTHING = 0.5
_INTERCEPT_VARIANCE = 0.1
_MOST_STEPS, _TOLERANCE = 20, 0.03
# Beyond this the fit takes seconds, and the counts have so many more labels that it adds little.
_MOST_TOKENS = 2_500_000


class Slots(NamedTuple):
    """One kind's tokens in some leads, lead after lead."""

    slots: Array
    sizes: Array

    @classmethod
    def of(cls, channels: Sequence[Channel]) -> "Slots":
        buckets, sizes = (np.concatenate(parts) for parts in zip(*[(c.buckets, c.sizes) for c in channels]))
        return cls(slots(buckets), sizes)

    def only(self, chosen: Array) -> "Slots":
        return Slots(self.slots[chosen.repeat(self.sizes)], self.sizes[chosen])


class _Design:
    def __init__(self, tokens: Slots, fake: Array, weights: Array) -> None:
        from scipy import sparse  # only the fit needs it, and a serving process seldom fits

        is_used = np.zeros(SLOTS, bool)
        is_used[tokens.slots] = True
        self.used = is_used.nonzero()[0]
        columns = (is_used.cumsum(dtype=np.int32) - 1).take(tokens.slots)
        parts = (
            np.ones(len(columns), np.float32),
            columns,
            np.append(0, tokens.sizes.cumsum()).astype(np.int32),
        )
        # By token, so that each product reads the many tokens in order and jumps about among the few leads.
        self._leads: Any = sparse.csr_matrix(parts, (len(fake), len(self.used))).tocsc()
        self._scales = (1 / np.sqrt(tokens.sizes + 1, dtype=np.float32))[:, None]
        real, faked = (self._leads.T @ (weights * (fake == label)[:, None]) for label in (0, 1))
        seen, real, faked = real + faked, real + _SMOOTHING, faked + _SMOOTHING
        ratios = np.abs(np.log(faked / real * (real.sum(axis=0) / (faked.sum(axis=0) + 1e-9) + 1e-9)))
        variances = (ratios + 0.1) * (np.log((weights.sum(axis=0) + 1) / (seen + 1)).clip(0) + 1) * (seen > 0)
        self._variances = (variances * seen.sum(axis=0) / ((variances * seen).sum(axis=0) + 1e-9)).astype(
            np.float32
        )

    def weights(self, duals: Array) -> Array:
        return self._variances * (self._leads.T @ (duals * self._scales))

    def pushes(self, weights: Array) -> Array:
        return self._leads @ weights * self._scales


def _solve(times: Callable[[Array], Array], targets: Array, diagonal: Array) -> Array:
    """Conjugate gradients, on every column at once."""
    found, rest = np.zeros_like(targets), targets.copy()
    direction = rest / diagonal
    first = size = (rest * direction).sum(axis=0)
    for _ in range(_MOST_STEPS):
        moved = times(direction)
        length = size / ((direction * moved).sum(axis=0) + 1e-20)
        found, rest = found + length * direction, rest - length * moved
        before, size = size, (rest * rest / diagonal).sum(axis=0)
        if (size <= _TOLERANCE**2 * first).all():
            break
        direction = rest / diagonal + size / (before + 1e-20) * direction
    return found


def _fit(tokens: Sequence[Slots], fake: Array, rings: Array) -> tuple[TextWeights, Array]:
    _, ring, sizes = np.unique(rings, return_inverse=True, return_counts=True)
    fold, copies = ring % _FOLDS, sizes[ring, None].astype(np.float32)
    taught = (fold[:, None] != np.arange(_FOLDS)).astype(np.float32)
    channels = [_Design(kind, fake, taught / copies) for kind in tokens]

    def pushes(duals: Array) -> Array:
        return np.mean([channel.pushes(channel.weights(duals)) for channel in channels], axis=0)

    def times(duals: Array) -> Array:
        return (pushes(duals) + _INTERCEPT_VARIANCE * duals.sum(axis=0) + _RIDGE * copies * duals) * taught

    # Four times the label is about the log-odds, near an even chance.
    labels = 4 * fake[:, None].astype(np.float32)
    means = (labels * taught / copies).sum(axis=0) / ((taught / copies).sum(axis=0) + 1e-9)
    duals = _solve(times, (labels - means) * taught, 1 + _RIDGE * copies)
    values = np.zeros((len(channels), SLOTS), np.float32)
    for row, channel in zip(values, channels):
        row[channel.used] = channel.weights(duals).mean(axis=1) / len(channels)
    # The folds' intercepts differ by chance, and their pushes make up for it.
    intercepts = _INTERCEPT_VARIANCE * duals.sum(axis=0)
    return TextWeights(values), (pushes(duals) + intercepts - intercepts.mean())[np.arange(len(fake)), fold]


def fit(tokens: Sequence[Slots], fake: Array, rings: Array) -> tuple[TextWeights, Array]:
    """Also each lead's push, from weights that neither it nor its ring took part in. A ring weighs as one."""
    sizes = np.bincount(fake, sum(kind.sizes for kind in tokens), 2)
    if sizes.sum() <= _MOST_TOKENS:
        return _fit(tokens, fake, rings)
    # Each class gets half of the tokens, or what the other leaves.
    shares = np.maximum(_MOST_TOKENS / 2, _MOST_TOKENS - sizes[::-1]) / np.maximum(sizes, 1)
    chosen = mixed(mixed(rings.astype(np.uint32))) / 2**32 < shares[fake]
    weights, own = _fit([kind.only(chosen) for kind in tokens], fake[chosen], rings[chosen])
    pushes = np.zeros(len(fake))
    for kind, values in zip(tokens, weights.values):
        pushes += np.bincount(
            np.arange(len(fake)).repeat(kind.sizes), values.take(kind.slots), len(fake)
        ) / np.sqrt(kind.sizes + 1)
    pushes[chosen] = own
    return weights, pushes
