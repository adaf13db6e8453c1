"""Refitting the weights as labels accumulate."""

from dataclasses import replace

import numpy as np
from django.db import transaction

from classifier.bayes import FAKE, REAL
from classifier.learning import examples, learner, live
from classifier.learning.sample import Sample, labelled_sample, unlabelled_sample
from classifier.models import FittedWeights
from classifier.scoring import fitting, origins
from classifier.scoring.holding_out import HeldOut, hold_out
from classifier.scoring.model import Model, has_enough_for_weights
from classifier.scoring.weights import Weights

# An undo at the desk goes back to the fit before.
_FITS_KEPT = 5
_UNLABELLED_SCORED = 5000


def _basis(now: live.Live) -> str:
    """Beside the counts, what a fit depends on. The base rate's counts are rounded to steps of 2%."""
    kinds = now.model.kinds
    fields = [(field.key, field.learned, field.known_on_arrival) for field in kinds.site_fields]
    base = np.rint(50 * np.log1p(now.fairness.base)).tolist() if any(now.fairness.picked) else None
    return repr([kinds.fingerprint, fields, origins.BY_HAND in now.fairness.origins, base])


def refit_is_due() -> bool:
    """When a class has grown or shrunk by 2%, or as many changes were learned as a tenth of the labels."""
    with live.current(None) as now:
        real, fake = now.model.counts.leads.tolist()
    if not has_enough_for_weights([real, fake]):
        return False
    last = FittedWeights.objects.defer("weights", "text").order_by("id").last()
    return (
        last is None
        or last.basis != _basis(now)
        or abs(real - last.real) * 50 >= real
        or abs(fake - last.fake) * 50 >= fake
        or abs(now.state.changes - last.changes_learned) * 10 >= real + fake
    )


def held_out(sample: Sample, now: live.Live) -> HeldOut:
    """Within `live.current`."""
    model, is_fair = now.model, sample.is_fair(now.fairness.origins)
    return hold_out(
        sample.rows, sample.fake, model.counts, model.kinds, model.alpha, is_fair, sample.unsampled
    )


def _held_to_the_site(weights: Weights | None) -> Weights | None:
    """Where most fair labels were volunteered, the unlabelled leads are the only check on their base rate."""
    rows, unlabelled = unlabelled_sample(_UNLABELLED_SCORED)
    with live.current(None) as now:
        model = Model(now.model.counts, weights, now.model.alpha, now.model.kinds, now.fairness.base)
        if unlabelled < sum(now.fairness.fair) or not model.can_score:
            return weights
        log_odds = model.base_log_odds + model.score(rows).pushes.sum(axis=1)
    if not (shift := origins.shift_to_the_site(log_odds, unlabelled, np.array(now.fairness.base))):
        return weights
    weights = weights or fitting.flags_alone(model.kinds)
    return replace(weights, offset=weights.offset + shift)


def refit() -> None:
    sample = labelled_sample()
    with live.current(None) as now:
        leads = now.model.counts.leads.tolist()
        if not has_enough_for_weights(leads) or len(set(sample.fake)) < 2:
            return
        held = held_out(sample, now)
    weights = fitting.fit(held, now.model.kinds, now.model.base_log_odds).weights
    if 2 * (sample.is_volunteered & held.is_fair).sum() > held.is_fair.sum():
        weights = _held_to_the_site(weights)
    with transaction.atomic():
        learner.new_version()
        fitted = FittedWeights.objects.create(
            weights=weights and weights.as_json(),
            text=weights.text.as_bytes() if weights and weights.text else None,
            columns=now.model.kinds.column_keys,
            model_version=now.version,
            changes_learned=now.state.changes,
            basis=_basis(now),
            real=leads[REAL],
            fake=leads[FAKE],
        )
        FittedWeights.objects.filter(pk__lte=fitted.pk - _FITS_KEPT).delete()


def forget() -> None:
    """Replace every stored fit, since the tokens' weights remember the texts that they were fitted on."""
    fitted_before = list(FittedWeights.objects.values_list("id", flat=True))
    refit()
    FittedWeights.objects.filter(pk__in=fitted_before).delete()


def bring_up_to_date() -> None:
    """All that an import owes the model: counts, weights that have seen every label, and a snapshot."""
    learner.drain()
    examples.settle()
    now = live.status(None)
    if not FittedWeights.objects.filter(changes_learned=now.state.changes, basis=_basis(now)).exists():
        refit()
    live.compact()
