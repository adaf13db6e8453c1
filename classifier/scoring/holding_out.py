"""Labelled leads as the model would see them had it never met them.

The first lead of a ring of reposts is seen without any of the ring, as it was when it arrived. The others are
seen with their twins in the counts. The fit thus meets new texts and familiar ones in their true numbers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.evidence.batch import Batch, Facts, Rows, batches
from classifier.evidence.kinds import FLAG_KIND, Kinds
from classifier.evidence.kinds.base import Kind
from classifier.scoring import reposts, shapes, text_weights
from classifier.scoring.counts import Counts
from classifier.scoring.giveaways import giveaways
from classifier.scoring.text_fitting import Slots

# From a class to its labelled leads outside the sample, a page at a time.
Unsampled = Callable[[int], Iterable[Rows]]
_LEADS_AT_ONCE = 400
_FEWEST_JUDGED, _PICKED_WEIGH_AS = 10, 10
# Looking for reposts outside the sample means reading every labelled lead of the class.
_SHARE_WORTH_A_SEARCH = 0.05
_ODD = np.int64(-0x61C8864680B583EB)


@dataclass(frozen=True)
class HeldOut:
    """Each array has a row for each lead."""

    features: Array
    fake: Array
    is_first: Array  # of its ring of reposts, if it has one
    #: How many labelled leads each sampled one stands for.
    stands_for: Array
    flag_log_odds: Array
    is_fair: Array  # False where the label was picked for its answer
    sent: Array  # for each column of the site's fields
    inputs: shapes.Inputs
    giveaways: frozenset[str]
    rings: Array  # equal for reposts
    tokens: tuple[Slots, ...]  # of all the leads, whichever of them `only` has kept
    text: Array  # by lead and kind: the fitted tokens' push, once they are fitted

    @property
    def importance(self) -> Array:
        """Once there are fair labels to fit on, the picked ones together weigh as a few.

        The desk asks about the hardest leads. Beside every reported fake, those would make real leads
        look little different from fakes.
        """
        importance, judged = self.stands_for / self.stands_for.mean(), self.judged
        return np.where(
            judged, importance, importance * min(_PICKED_WEIGH_AS / max(importance @ ~judged, 1), 1)
        )

    @property
    def judged(self) -> Array:
        """The leads to measure on: the fair ones, once they have a few of each class."""
        return self.is_fair | (np.bincount(self.fake[self.is_fair], minlength=2).min() < _FEWEST_JUDGED)

    def only(self, chosen: Array) -> "HeldOut":
        arrays: dict[str, Any] = {
            name: value[chosen] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(
            self, **arrays, inputs={source: values[chosen] for source, values in self.inputs.items()}
        )


def _own_counts(kind: Kind, group: list[Batch], ring: Array, fake: Array, copies: Array) -> list[Array]:
    """For each batch, what to leave out under each entry: the lead, or for a first lead its ring."""
    entries = [kind.entries(batch) for batch in group]
    starts = np.cumsum([0, *[batch.size for batch in group]])
    leads = np.concatenate([found.leads + start for found, start in zip(entries, starts)])
    amounts = np.concatenate([np.broadcast_to(found.amounts, found.leads.shape) for found in entries])
    if ring[-1] + 1 < len(ring):  # some ring has more than one lead
        amounts, shared = amounts * copies[leads], (np.bincount(ring)[ring] > 1)[leads].nonzero()[0]
        keys = np.concatenate([found.keys for found in entries])[shared].astype(np.int64)
        places = np.unique(keys * _ODD + ring[leads[shared]], return_inverse=True)[1]
        is_first = (np.diff(ring, prepend=-1) > 0)[leads[shared]]
        amounts[shared[is_first]] = np.bincount(places, amounts[shared])[places[is_first]]
        amounts = np.ceil(amounts).astype(np.int64)
    own = np.eye(2, dtype=np.int32)[fake].take(leads, axis=0)
    if amounts.max(initial=0) > 1 or not amounts.all():
        own = own * amounts[:, None]
    return np.split(own, np.cumsum([len(found.leads) for found in entries[:-1]]))


def _whole_rings(ring: Array) -> Iterator[Array]:
    """Groups of leads, each ring's together and its first lead first. Those without a ring take less work."""
    ring = ring + len(ring) * (np.bincount(ring)[ring] > 1)
    order = ring.argsort(kind="stable")
    cuts = np.unique(ring[order].searchsorted(ring[order][_LEADS_AT_ONCE::_LEADS_AT_ONCE]))
    return filter(len, np.split(order, cuts))


def _features(
    rows: list[Any], ring: Array, fake: Array, copies: Array, counts: Counts, kinds: Kinds, alpha: float
) -> Array:
    order, features = [], []
    for chosen in _whole_rings(ring):
        group = list(batches([rows[index] for index in chosen.tolist()], kinds.region))
        numbered = np.unique(ring[chosen], return_inverse=True)[1]
        columns = []
        for kind in kinds.counted:
            own, table = (
                _own_counts(kind, group, numbered, fake[chosen], copies[chosen]),
                counts.tables[kind.name],
            )
            columns.append(
                np.vstack([kind.features(batch, table, alpha, part) for batch, part in zip(group, own)])
            )
        order.append(chosen)
        features.append(np.hstack(columns))
    return np.vstack(features)[np.concatenate(order).argsort()]


def _readings(rows: Rows, kinds: Kinds) -> tuple[Array, Array, shapes.Inputs, tuple[Slots, ...]]:
    """All that does not depend on the counts: sketches, which fields were sent, their values, and tokens."""
    sketches, sent, inputs, channels = [], [], [], []
    for batch in batches(rows, kinds.region):
        sketches.append(reposts.sketch_of(batch, kinds))
        sent.append(kinds.site.sent(batch))
        inputs.append(shapes.inputs(batch, kinds))
        channels.append([kind.channel(batch) for kind in text_weights.KINDS])
    values = {source: np.concatenate([part[source] for part in inputs]) for source in inputs[0]}
    return np.concatenate(sketches), np.vstack(sent), values, tuple(map(Slots.of, zip(*channels)))


def _pages_to_search(
    ring: Array, fake: Array, stands_for: Array, unsampled: Unsampled
) -> Iterator[tuple[Rows, int]]:
    """A class is searched if the reposts within its sample suggest that many lie outside."""
    has_twin = np.bincount(ring)[ring] > 1
    for label in (REAL, FAKE):
        if (
            stands_for[label] > 1
            and has_twin[fake == label].mean() * (stands_for[label] - 1) > _SHARE_WORTH_A_SEARCH
        ):
            yield from ((page, label) for page in unsampled(label))


def hold_out(
    rows: Sequence[Facts],
    fake: Array,
    counts: Counts,
    kinds: Kinds,
    alpha: float,
    is_fair: Array | None = None,
    unsampled: Unsampled = lambda label: (),
) -> HeldOut:
    """`rows` are a sample, drawn class by class, of the leads in `counts`."""
    leads, size = np.maximum(counts.leads, 1), len(rows)
    stands_for = leads / np.maximum(np.bincount(fake, minlength=2), 1)
    sketch, sent, inputs, tokens = _readings(rows, kinds)
    ring = reposts.rings(sketch, fake)
    outside = reposts.outsiders(
        sketch, fake, ring, _pages_to_search(ring, fake, stands_for, unsampled), kinds
    )
    extra = [
        (row, key, outside.counts[key] / len(kept)) for key, kept in outside.rows.items() for row in kept
    ]
    all_rings = np.append(ring, [key for _, key, _ in extra]).astype(int)
    features = _features(
        [*rows, *[row for row, _, _ in extra]],
        all_rings,
        fake[all_rings],
        np.append(np.ones(size), [copies for _, _, copies in extra]),
        counts,
        kinds,
        alpha,
    )
    is_first, sampled = ring == np.arange(size), np.bincount(ring, minlength=size)
    # However many of a ring the sample missed, it has one first lead.
    represented = stands_for[fake] * np.where(is_first, sampled / np.maximum(sampled + outside.counts, 1), 1)
    others = np.maximum(leads - np.eye(2)[fake], 0.5)
    by_flags = features[:size, kinds.place_of(FLAG_KIND)].sum(axis=1)
    return HeldOut(
        features=features[:size],
        fake=fake,
        is_first=is_first,
        stands_for=represented,
        flag_log_odds=np.log(others[:, FAKE] / others[:, REAL]) + by_flags,
        is_fair=np.ones(size, bool) if is_fair is None else is_fair,
        sent=sent,
        inputs=inputs,
        giveaways=giveaways([row.fields for row in rows], features[:size], fake, kinds),
        rings=ring,
        tokens=tokens,
        text=np.zeros((size, len(tokens))),
    )
