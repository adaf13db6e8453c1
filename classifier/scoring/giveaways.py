"""Fields that give the label away, as a refund reason does: they were likely filled in after the decision."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array, logistic, metrics
from classifier.evidence.kinds import Kinds
from classifier.evidence.site_values import canonical
from classifier.fields import Field

_FEWEST_IN_A_CLASS = 8
# It settles the label: its record alone removes this share of the doubt.
_SETTLES = 0.8
# Or it marks one class: this share of the class has an unusual value, and the other class hardly ever does.
_MARKED, _RARER = 0.25, 40


def _settles_the_label(ratios: Array, fake: Array) -> bool:
    share = fake.mean()
    doubt = metrics.log_loss(np.full(len(fake), share), fake)
    return (
        metrics.log_loss(logistic.probability(np.log(share / (1 - share)) + ratios), fake)
        < (1 - _SETTLES) * doubt
    )


def _marks_a_class(values: Sequence[str], fake: Array) -> bool:
    leads = np.bincount(fake, minlength=2)
    for usual in {"", Counter(values).most_common(1)[0][0]}:
        shares = np.bincount(fake, [value != usual for value in values], 2) / leads
        marked = shares.argmax()
        would_be = shares[marked] * leads[1 - marked]  # in the other class, if the field said nothing
        if shares[marked] >= max(_MARKED, _RARER * shares[1 - marked]) and would_be >= _FEWEST_IN_A_CLASS:
            return True
    return False


def _gives_away(field: Field, values: Sequence[str | None], ratios: Array, fake: Array) -> bool:
    sent = np.array([value is not None for value in values])
    if np.bincount(fake[sent], minlength=2).min() < _FEWEST_IN_A_CLASS:
        return False
    spellings = {value: canonical(field, str(value)) for value in set(values)}
    # A buyer's own record rightly settles the label of a buyer who has been seen before.
    return (not field.links and _settles_the_label(ratios[sent], fake[sent])) or _marks_a_class(
        [spellings[value] for value in values if value is not None], fake[sent]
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
