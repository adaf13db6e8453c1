"""Refitting the weights as labels accumulate."""

from dataclasses import asdict

from django.db import transaction

from classifier.bayes import FAKE, REAL
from classifier.learning import learner, live
from classifier.learning.sample import labelled_sample
from classifier.models import FittedWeights
from classifier.scoring import fitting
from classifier.scoring.model import COLUMNS, MIN_LABELS_FOR_WEIGHTS

_FITS_KEPT = 20


def refit_is_due() -> bool:
    """When a class has grown or shrunk by 2%, or as many changes were learned as a tenth of the labels."""
    with live.current(None) as now:
        real, fake = now.model.counts.leads.tolist()
    if min(real, fake) < MIN_LABELS_FOR_WEIGHTS:
        return False
    last = FittedWeights.objects.order_by("id").last()
    return (
        last is None
        or tuple(last.columns) != COLUMNS
        or abs(real - last.real) * 50 >= real
        or abs(fake - last.fake) * 50 >= fake
        or abs(now.state.changes - last.changes_learned) * 10 >= real + fake
    )


def refit() -> None:
    sample = labelled_sample()
    with live.current(None) as now:
        leads = now.model.counts.leads.tolist()
        if min(leads) < MIN_LABELS_FOR_WEIGHTS or len(set(sample.fake)) < 2:
            return
        held_out = fitting.hold_out(
            sample.rows, sample.fake, now.model.counts, now.model.alpha, now.model.region
        )
    weights = fitting.fit(held_out).weights
    with transaction.atomic():
        learner.new_version()
        fitted = FittedWeights.objects.create(
            weights=weights and asdict(weights),
            columns=COLUMNS,
            model_version=now.version,
            changes_learned=now.state.changes,
            real=leads[REAL],
            fake=leads[FAKE],
        )
        FittedWeights.objects.filter(pk__lte=fitted.pk - _FITS_KEPT).delete()


def bring_up_to_date() -> None:
    """All that an import owes the model: counts, weights that have seen every label, and a snapshot."""
    changes = live.status(None).state.changes
    if not FittedWeights.objects.filter(changes_learned=changes).exists():
        refit()
    live.compact()
