"""Rings of reposts: labelled leads with one label and nearly the same text.

Unless a ring is held out together, the fit learns that every fake has a twin in the counts, and passes the
fakes that have none.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from classifier.bayes import FAKE, Array
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.kinds import Kinds
from classifier.evidence.kinds.text import WORDS
from classifier.evidence.sets import distinct
from classifier.evidence.tokens import mixed
from classifier.scoring import shapes

# MinHash: two sketches agree in about the share of places that the texts have tokens in common.
_HASHES, _HASHES_IN_AN_ORDER = 64, 4
_SEEDS = mixed(np.arange(1, _HASHES + 1, dtype=np.uint32)) | np.uint32(1)
_ORDERS = (
    np.random.default_rng(0)
    .permuted(np.tile(np.arange(_HASHES), (3, 1)), axis=1)
    .reshape(-1, _HASHES_IN_AN_ORDER)
)
_ALIKE = 0.45
# Buyers who fill in one template are alike too, whatever their labels. Reposts are closer than that.
_MARGIN = 0.1
# Many unrelated buyers write the same few words, so real leads' short texts must agree in all but their
# contacts. Fakes vary their other facts too. Less of a short text need agree, since one word is much of it.
_SHORT, _ALIKE_IF_SHORT = 20, 0.28
_OUTSIDERS_KEPT = 4
_SKETCH = np.dtype([("hashes", np.uint16, _HASHES), ("facts", np.uint32), ("tokens", np.uint32)])


def sketch_of(batch: Batch, kinds: Kinds) -> Array:
    channel, sketch = WORDS.channel(batch), np.zeros(batch.size, _SKETCH)
    sketch["tokens"] = channel.sizes
    for values in shapes.inputs(batch, kinds).values():
        sketch["facts"] = mixed(
            sketch["facts"] + np.nan_to_num(values, nan=-1, posinf=-2).astype(np.float32).view(np.uint32)
        )
    if len(worded := channel.sizes.nonzero()[0]):
        hashes, starts = mixed(channel.buckets + np.uint32(1)), channel.starts[worded]
        least = np.array([np.minimum.reduceat(hashes * seed, starts) for seed in _SEEDS])
        sketch["hashes"][worded] = mixed(least.T) >> np.uint32(16)
    return sketch


def sketches(rows: Rows, kinds: Kinds) -> Array:
    return np.concatenate([sketch_of(batch, kinds) for batch in batches(rows, kinds.region)])


def _candidates(sketch: Array, fake: Array) -> tuple[Array, Array]:
    """In each of several orders, a sketch is paired with its nearest neighbour of each label."""
    worded, pairs = sketch["tokens"].nonzero()[0], []
    hashes, facts = sketch["hashes"][worded], mixed(sketch["facts"][worded]) >> np.uint32(16)
    for number, chosen in enumerate(_ORDERS):
        parts = np.ascontiguousarray(hashes[:, chosen])
        if number % 2:
            parts[:, -1] = facts
        keys = parts.view("<u8").ravel()
        order = keys.argsort(kind="stable")
        keys, leads, forwards = keys[order], worded[order], number // 2 % 2
        for label in (0, 1):
            places = (fake[leads] == label).nonzero()[0]
            nearest = places.searchsorted(np.arange(len(leads)) + forwards) - 1 + forwards
            ones = ((nearest >= 0) & (nearest < len(places))).nonzero()[0]
            others = places[nearest[ones]]
            near = (keys[ones] ^ keys[others]) >> np.uint64(32) == 0
            ends = leads[ones[near]], leads[others[near]]
            pairs.append(np.minimum(*ends) * len(sketch) + np.maximum(*ends))
    return np.divmod(distinct(np.concatenate(pairs)), len(sketch))


def _links(sketch: Array, fake: Array) -> tuple[Array, Array]:
    """The two ends of each link between reposts."""
    first, second = _candidates(sketch, fake)
    hashes, parts = sketch["hashes"], [slice(at, at + 2**16) for at in range(0, len(first) + 1, 2**16)]
    likeness = np.concatenate([(hashes[first[part]] == hashes[second[part]]).mean(axis=1) for part in parts])
    is_short = np.minimum(sketch["tokens"][first], sketch["tokens"][second]) < _SHORT
    is_close = ~is_short | (sketch["facts"][first] == sketch["facts"][second])
    agree, least = fake[first] == fake[second], np.where(is_short, _ALIKE_IF_SHORT, _ALIKE)

    def beats_the_other_label(compared: Array) -> Array:
        rival = np.zeros(len(sketch))
        for end in (first, second):
            np.maximum.at(rival, end[compared & ~agree], likeness[compared & ~agree])
        return compared & (likeness >= np.maximum(rival[first], rival[second]) + _MARGIN)

    has_a_fake = (fake[first] == FAKE) | (fake[second] == FAKE)
    linked = (
        agree & (likeness >= least) & (beats_the_other_label(is_close) | beats_the_other_label(has_a_fake))
    )
    return first[linked], second[linked]


def rings(sketch: Array, fake: Array) -> Array:
    """For each lead, the index of the first lead of its ring."""
    first, second = _links(sketch, fake)
    ring = np.arange(len(sketch))
    while (apart := ring[first] != ring[second]).any():
        ends = ring[first[apart]], ring[second[apart]]
        np.minimum.at(ring, np.maximum(*ends), np.minimum(*ends))
        while (ring[ring] != ring).any():
            ring = ring[ring]
    return ring


@dataclass(frozen=True)
class Outsiders:
    """Members of a sample's rings that were not sampled. A few stand for all the rest."""

    rows: dict[int, list[object]]  # by ring
    counts: Array  # by ring


def outsiders(
    sketch: Array, fake: Array, ring: Array, pages: Iterable[tuple[Rows, int]], kinds: Kinds
) -> Outsiders:
    """`pages` are the other labelled leads, with their label."""
    found = Outsiders({}, np.zeros(len(ring), int))
    for rows, label in pages:
        together = (
            np.concatenate([sketch, sketches(rows, kinds)]),
            np.append(fake, np.full(len(rows), label)),
        )
        for row, first in zip(rows, rings(*together)[len(ring) :].tolist()):
            if first < len(ring):
                found.counts[ring[first]] += 1
                if len(kept := found.rows.setdefault(int(ring[first]), [])) < _OUTSIDERS_KEPT:
                    kept.append(row)
    return found
