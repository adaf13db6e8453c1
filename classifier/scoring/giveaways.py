"""Fields that give the label away, as a refund reason does: they were likely filled in after the decision."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.bayes import FAKE, REAL, Array, logistic, metrics
from classifier.evidence.kinds import Kinds
from classifier.evidence.site_values import canonical
from classifier.fields import Field, Type

_FEWEST_IN_A_CLASS = 8
# It settles the label: its record alone removes this share of the doubt.
_SETTLES = 0.8
# Or it marks one class: this share of the class has an unusual value, and the other class hardly ever does.
_MARKED, _RARER = 0.25, 40
# Fakes have little to say on arrival, so less is needed where they are the ones that have a field filled in.
_FILLED_IN, _RARER_IF_REAL = 0.1, 10


def _settles_the_label(ratios: Array, fake: Array) -> bool:
    share = fake.mean()
    doubt = metrics.log_loss(np.full(len(fake), share), fake)
    return (
        metrics.log_loss(logistic.probability(np.log(share / (1 - share)) + ratios), fake)
        < (1 - _SETTLES) * doubt
    )


def _marks(label: int, has: Sequence[bool], fake: Array, least: float, rarer: float) -> bool:
    """Whether at least this share of a class has the mark, and the other class has it this much less."""
    leads = np.bincount(fake, minlength=2)
    shares = np.bincount(fake, has, 2) / leads
    would_be = shares[label] * leads[1 - label]  # in the other class, if the mark said nothing
    return bool(shares[label] >= max(least, rarer * shares[1 - label]) and would_be >= _FEWEST_IN_A_CLASS)


def _marks_a_class(values: Sequence[str], fake: Array) -> bool:
    return _marks(FAKE, list(map(bool, values)), fake, _FILLED_IN, _RARER_IF_REAL) or any(
        _marks(label, [value != usual for value in values], fake, _MARKED, _RARER)
        for usual in {"", Counter(values).most_common(1)[0][0]}
        for label in (REAL, FAKE)
    )


def _marks_both_classes(values: Sequence[str], fake: Array) -> bool:
    """As a status does: "won" and "spam" give the label away, however many leads are just "closed"."""
    seen = Counter(zip(values, fake.tolist()))

    def is_only_of(label: int) -> list[bool]:
        return [seen[value, label] >= _FEWEST_IN_A_CLASS and not seen[value, 1 - label] for value in values]

    return all(_marks(label, is_only_of(label), fake, _MARKED, _RARER) for label in (REAL, FAKE))


def _gives_away(field: Field, values: Sequence[str | None], ratios: Array, fake: Array) -> bool:
    sent = np.array([value is not None for value in values])
    if np.bincount(fake[sent], minlength=2).min() < _FEWEST_IN_A_CLASS:
        return False
    spellings = {value: canonical(field, str(value)) for value in set(values)}
    spelled, fake = [spellings[value] for value in values if value is not None], fake[sent]
    # A buyer's own record rightly settles the label of a buyer who has been seen before.
    return (
        _marks_a_class(spelled, fake)
        or (not field.links and _settles_the_label(ratios[sent], fake))
        or (field.type == Type.CATEGORY and _marks_both_classes(spelled, fake))
    )


def giveaways(values: Sequence[dict[str, str]], features: Array, fake: Array, kinds: Kinds) -> frozenset[str]:
    """The keys of such fields, unless an admin has confirmed them. `features` are held out."""
    ratios = features[:, kinds.place_of(kinds.site)].T
    return frozenset(
        field.key
        for (field, name, *_), column in zip(kinds.site.aspects, ratios)
        if not (name or field.known_on_arrival)
        and _gives_away(field, [lead.get(field.key) for lead in values], column, fake)
    )
