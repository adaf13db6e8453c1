"""Fitting the weights on evidence that each lead, and its reposts, took no part in."""

from dataclasses import dataclass, replace

import numpy as np

from classifier.bayes import Array, logistic
from classifier.evidence.kinds import FLAG_KIND, REASONS, Kinds
from classifier.fields import Type
from classifier.scoring import shapes, text_fitting
from classifier.scoring.holding_out import HeldOut
from classifier.scoring.model import has_enough_for_weights
from classifier.scoring.shape_fitting import ShapeFitter
from classifier.scoring.weights import Terms, Weights

_FOLDS = 5
# The ridge is stronger while the rarer class has few labels.
_RIDGE, _RIDGE_AT_ONE_LABEL = 2.0, 60.0
# Where the fitted text's weight starts. Ridge regression makes its pushes smaller than log-odds.
_TEXT_PRIOR = 1.5
# The share of the way from the flags to the weights, where held-out leads show neither to be better.
_SHARE_AT_A_TIE = 0.6
_USUAL_SHARE = 0.95
# A site's field gets a weight only if its record is this many standard errors better than noise.
_LEAST_SIGNAL = 2.5
_ROUNDS, _SWEEPS = 4, 3


@dataclass(frozen=True)
class Fit:
    weights: Weights | None  # None where the flags alone did as well
    log_odds: Array  # by whichever decides, held out from the weights too
    gains: dict[str, float]  # by the key of a site's field: the log loss that leaving it out would add


def _leverage_limits(held: HeldOut, kinds: Kinds) -> Array:
    """Less weight for a lead whose text speaks against its label far more loudly than new texts ever speak.

    It is a twin of leads with the other label, and one such slip would talk the fit out of the text.
    """
    columns = np.array([term in REASONS for term in kinds.columns]) & ~kinds.unsigned
    pushes = held.features[:, columns].sum(axis=1) * (1 - 2 * held.fake)
    usual = np.quantile(np.abs(pushes[held.is_first | ~held.is_first.any()]), _USUAL_SHARE)
    return 1 / np.maximum(pushes / (usual + 1), 1) ** 3


class _Regression:
    """The ridge logistic regression on the counted evidence and the fitted text."""

    def __init__(self, held: HeldOut, kinds: Kinds) -> None:
        self._fake, self._importance = held.fake, held.importance * _leverage_limits(held, kinds)
        self.centres = np.where(kinds.unsigned, np.average(held.features, axis=0, weights=held.importance), 0)
        # Leads that have a field may differ from those that lack it, as recent ones do from old ones. A
        # column for each such group takes that up during the fit, and is then dropped.
        partly = {column.tobytes(): column for column in held.sent.T if column.any() and not column.all()}
        groups = list(partly.values())
        self._design = np.column_stack(
            [held.features - self.centres, held.text.sum(axis=1), *groups, np.ones(len(held.fake))]
        )
        extra = len(groups) + 1
        # With little data the fit stays near the plain four-flag model. A log-ratio's weight cannot be
        # negative: evidence keeps the direction its counts show, and the fit cannot read a lead's label
        # from the dent that leaving it out makes.
        self._prior = np.concatenate([kinds.trusted, [_TEXT_PRIOR], np.zeros(extra)])
        ridge = _RIDGE + _RIDGE_AT_ONE_LABEL / np.bincount(held.fake).min()
        self._ridge = np.concatenate(
            [np.full(len(self.centres) + 1, ridge), np.full(extra - 1, 0.01), [1e-6]]
        )
        self._floor = np.concatenate([np.where(kinds.unsigned, -np.inf, 0), [0], np.full(extra, -np.inf)])
        self.used = np.ones(self._design.shape[1], bool)
        self.used[kinds.place_of(kinds.site)] = False
        self.weights = np.zeros(self._design.shape[1])

    def fit(self, offsets: Array | float = 0.0) -> Array:
        """Returns the log-odds, without the offsets."""
        used = self.used
        limits = self._ridge[used], self._prior[used], self._floor[used]
        self.weights[used] = logistic.fit(
            self._design[:, used], self._fake, self._importance, *limits, offsets, self.weights[used]
        )
        return self._design @ self.weights

    def admit(self, columns: Array, log_odds: Array) -> None:
        """Of these columns, use those that explain part of what the log-odds leave over."""
        chances, values = logistic.probability(log_odds), self._design[:, columns]
        curvature = self._importance * chances * (1 - chances)
        values = values - curvature @ values / curvature.sum()
        signals = self._importance * (self._fake - chances) @ values / np.sqrt(curvature @ values**2 + 1e-9)
        self.used[columns[signals > _LEAST_SIGNAL]] = True

    @property
    def coefficients(self) -> Array:
        return self.weights[: len(self.centres)]

    @property
    def text_coefficient(self) -> float:
        return float(self.weights[len(self.centres)])


def _weights(held: HeldOut, kinds: Kinds, barred: frozenset[str]) -> Weights:
    """Their offset is the whole intercept. `barred` are the keys of fields to leave out."""
    regression, found = _Regression(held, kinds), tuple[shapes.Shape, ...]()
    log_odds = regression.fit()
    allowed = np.array([aspect.field.key not in barred for aspect in kinds.site.aspects], bool)
    if (allowed & held.sent.any(axis=0)).any():
        columns = np.arange(len(kinds.columns))[kinds.place_of(kinds.site)]
        is_number = np.array([aspect.field.type == Type.NUMBER for aspect in kinds.site.aspects], bool)
        fields = {source: f for source, f in shapes.sources(kinds).items() if f.key not in barred}
        fitter = ShapeFitter(fields, held.inputs, held.fake, held.importance)
        regression.admit(columns[allowed & ~is_number], log_odds)
        log_odds = regression.fit()
        for number in range(_ROUNDS):
            for _ in range(_SWEEPS):
                fitter.sweep(log_odds)
                log_odds = regression.fit(fitter.total())
            if number == _ROUNDS - 1 or not fitter.add_pairs(log_odds):
                break
        # A number's fitted curve is finer than its counted bins, which come in only for what it leaves.
        regression.admit(columns[allowed], log_odds + fitter.total())
        log_odds = regression.fit(fitter.total())
        found = fitter.shapes(log_odds)
    coefficients, centres = tuple(regression.coefficients.tolist()), tuple(regression.centres.tolist())
    return _with_intercept(
        Weights(kinds.column_keys, coefficients, centres, 0.0, found, regression.text_coefficient),
        held,
        kinds,
    )


def _pushes(weights: Weights, held: HeldOut, kinds: Kinds) -> Array:
    return Terms(weights, kinds).pushes(held.features, held.inputs, held.text)


def _with_intercept(weights: Weights, held: HeldOut, kinds: Kinds) -> Weights:
    """Set by the fair labels alone. While they are few, it leans on half a lead of each class."""
    log_odds = _pushes(replace(weights, offset=0.0), held, kinds).sum(axis=1)
    importance = held.importance * held.is_fair
    if not held.is_fair.all():
        importance = importance + held.importance / np.bincount(held.fake, held.importance)[held.fake] / 2
    return replace(weights, offset=logistic.shift(log_odds, importance, float(importance @ held.fake)))


def flags_alone(kinds: Kinds) -> Weights:
    coefficients = np.zeros(len(kinds.columns))
    coefficients[kinds.place_of(FLAG_KIND)] = 1
    return Weights(kinds.column_keys, tuple(coefficients.tolist()), (0.0,) * len(coefficients), 0.0)


def _blend(weights: Weights, plain: Weights, share: float) -> Weights:
    coefficients = share * np.array(weights.coefficients) + (1 - share) * np.array(plain.coefficients)
    found = (replace(shape, pushes=tuple(share * push for push in shape.pushes)) for shape in weights.shapes)
    return replace(
        weights,
        coefficients=tuple(coefficients.tolist()),
        shapes=tuple(found),
        text_coefficient=share * weights.text_coefficient,
    )


def _field_gains(terms: Terms, pushes: Array, held: HeldOut, kinds: Kinds) -> Array:
    """By lead and field: the loss that leaving the field's terms out would add."""
    whole, gains = pushes.sum(axis=1), np.zeros((len(pushes), len(kinds.site_fields)))
    for place, field in enumerate(kinds.site_fields):
        own = [terms.places[term] for term, names in terms.title_names.items() if field.name in names]
        rest = whole - pushes[:, own].sum(axis=1)
        gains[:, place] = logistic.losses(rest, held.fake) - logistic.losses(whole, held.fake)
    return gains


def _share_earned(log_odds: Array, by_flags: Array, held: HeldOut) -> float:
    """How far to go from the flags to the weights: all the way where those win by a standard error."""
    importance = held.importance * held.judged
    gains = logistic.losses(by_flags, held.fake) - logistic.losses(log_odds, held.fake)
    gain = np.average(gains, weights=importance)
    standard_error = np.sqrt(importance**2 @ (gains - gain) ** 2) / importance.sum()
    return float(np.clip(_SHARE_AT_A_TIE + (1 - _SHARE_AT_A_TIE) * gain / (standard_error + 1e-12), 0, 1))


def _by_flags(held: HeldOut, kinds: Kinds) -> Fit:
    """The plain model needs weights only where reposts or picked labels would skew its base rate."""
    if held.is_first.all() and held.is_fair.all():
        return Fit(None, held.flag_log_odds, {})
    weights = _with_intercept(flags_alone(kinds), held.only(held.is_first), kinds)
    return Fit(weights, _pushes(weights, held, kinds).sum(axis=1), {})


def _by_all_evidence(held: HeldOut, kinds: Kinds, plain: Fit) -> Fit:
    barred = held.giveaways | {field.key for field in kinds.site_fields if not field.learned}
    text = None
    if held.tokens[0].sizes.any():
        text, text_pushes = text_fitting.fit(held.tokens, held.fake, held.rings)
        held = replace(held, text=held.text + text_pushes[:, None] / len(held.tokens))
    folds = np.lexsort((held.fake, held.is_fair)).argsort() % _FOLDS  # each with its share of each class
    log_odds, gains = np.zeros(len(folds)), np.zeros((len(kinds.site_fields), len(folds)))
    for test in (folds == fold for fold in range(_FOLDS)):
        terms, others = Terms(_weights(held.only(~test), kinds, barred), kinds), held.only(test)
        pushes = terms.pushes(others.features, others.inputs, others.text)
        log_odds[test], gains[:, test] = pushes.sum(axis=1), _field_gains(terms, pushes, others, kinds).T
    if not (share := _share_earned(log_odds, plain.log_odds, held)):
        return plain
    weights = _with_intercept(_blend(_weights(held, kinds, barred), flags_alone(kinds), share), held, kinds)
    by_field = {
        field.key: float(np.average(gain, weights=held.importance * held.judged))
        for field, gain in zip(kinds.site_fields, gains)
    }
    weights = replace(weights, text=text if weights.text_coefficient else None)
    return Fit(weights, share * log_odds + (1 - share) * plain.log_odds, by_field)


def fit(held: HeldOut, kinds: Kinds, base_log_odds: float) -> Fit:
    """The weights' offset is from this base rate, so that a new label moves it before the next fit."""
    found = _by_flags(held, kinds)
    if has_enough_for_weights(np.bincount(held.fake, minlength=2)):
        found = _by_all_evidence(held, kinds, found)
    return replace(
        found, weights=found.weights and replace(found.weights, offset=found.weights.offset - base_log_odds)
    )
