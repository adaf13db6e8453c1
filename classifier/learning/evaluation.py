"""Works out the report, on the same bounded sample that the weights are fitted on."""

from collections import Counter
from itertools import combinations, product
from operator import attrgetter

import numpy as np
import pandas as pd
from django.utils import timezone

from classifier.bayes import FAKE, LABELS, REAL, Array, categorical, metrics
from classifier.bayes.logistic import probability
from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAGS
from classifier.learning import live, weights
from classifier.learning.sample import Sample, labelled_sample
from classifier.learning.telling_phrases import telling_phrases
from classifier.scoring import fitting, report
from classifier.scoring.counts import Counts, changes_for
from classifier.scoring.holding_out import HeldOut, hold_out
from classifier.scoring.model import Model, log_odds_of
from classifier.scoring.thresholds import Spread

_ENOUGH_PER_CLASS = 100
_STRONGLY_RELATED = 0.5
_EARLIER_SHARE = 0.7
_LISTED = 15
_FLATTERING = 1.15


def _quality(chances: Array, by_flags: Array, fake: Array, weights: Array) -> report.Quality:
    return report.Quality(
        metrics.log_loss(chances, fake, weights),
        metrics.log_loss(by_flags, fake, weights),
        metrics.calibration_error(chances, fake, weights),
    )


def _observed(leads: pd.DataFrame) -> metrics.Rate | None:
    return metrics.rate(leads.fake.to_numpy(), leads.weight.to_numpy())


def _mean(leads: pd.DataFrame, column: str) -> float:
    return float(np.average(leads[column], weights=leads.weight))


def _calibration(leads: pd.DataFrame) -> list[report.Point]:
    groups = [group for _, group in leads.groupby(metrics.bins(leads.p_fake.to_numpy()))]
    return [report.Point(_mean(group, "p_fake"), rate) for group in groups if (rate := _observed(group))]


def _precision_recall(leads: pd.DataFrame) -> list[report.Point]:
    fakes = leads[leads.fake == FAKE]
    cuts = np.unique(np.quantile(fakes.p_fake, np.linspace(0, 1, 21), method="lower"))[::-1]
    return [
        report.Point(float(fakes.weight[fakes.p_fake >= cut].sum() / fakes.weight.sum()), rate)
        for cut in cuts
        if (rate := _observed(leads[leads.p_fake >= cut]))
    ]


def _combinations(leads: pd.DataFrame, model: Model) -> list[report.Combination]:
    every = list(product((True, False), repeat=len(FLAGS)))
    predicted = model.score([Facts(**dict(zip(FLAGS, flags))) for flags in every]).p_fake_flags.tolist()
    groups = [leads[(leads[list(FLAGS)] == list(flags)).all(axis=1)] for flags in every]
    return [
        report.Combination(
            flags, chance, _mean(group, "p_fake_flags") if len(group) else None, _observed(group)
        )
        for flags, chance, group in zip(every, predicted, groups)
    ]


def _cautions(leads: pd.DataFrame, model: Model) -> list[report.Caution]:
    found = [report.Caution("thin")] if model.counts.leads.min() < _ENOUGH_PER_CLASS else []
    yes = categorical.likelihoods(model.counts.flags, model.alpha)[:, 1]
    known = model.counts.flags.sum(axis=1).min(axis=1) > 0
    odd = known & (yes[:, FAKE] > yes[:, REAL])
    found += [report.Caution("unexpected", (flag,)) for flag, is_odd in zip(FLAGS, odd) if is_odd]
    # Naive Bayes assumes independence within each class, so that is where to look.
    flags = leads[list(FLAGS)]
    within = (flags - flags.groupby(leads.fake).transform("mean")).corr(min_periods=30)
    return found + [
        report.Caution("related", (a, b))
        for a, b in combinations(FLAGS, 2)
        if abs(within[a][b]) >= _STRONGLY_RELATED
    ]


def _suspects(leads: pd.DataFrame) -> list[report.Suspect]:
    """Each class has its own list, and they are compared as if the classes were equally common.

    Otherwise the rarer class would fill it, and fakes that were never reported would not be seen.
    """
    share = _mean(leads, "fake")
    odds = leads.p_fake * (1 - share)
    doubt = (odds / (odds + (1 - leads.p_fake) * share) - leads.fake).abs()
    by_class = doubt[doubt > 0.5].groupby(leads.fake)
    worst = leads.loc[[key for _, group in by_class for key in group.nlargest(_LISTED).index]]
    return [report.Suspect(i, LABELS[fake], p) for i, fake, p in zip(worst.index, worst.fake, worst.p_fake)]


def _backtest(sample: Sample, held: HeldOut, weight: Array, like: Model) -> report.Backtest | None:
    """Learn from the earlier dated leads alone, counts and weights both, and score the later ones."""
    dates = sorted(date for date in sample.dates if date)
    split = dates[int(len(dates) * _EARLIER_SHARE)]
    earlier = np.array([date is not None and date < split for date in sample.dates])
    later = np.array([date is not None for date in sample.dates]) & ~earlier & held.judged
    if len(set(sample.fake[earlier])) < 2 or len(set(sample.fake[later])) < 2:
        return None

    def rows(chosen: Array) -> list[Facts]:
        return [sample.rows[index] for index in chosen.nonzero()[0]]

    counts = Counts()
    for label in (REAL, FAKE):
        counts.apply(changes_for(rows(earlier & (sample.fake == label)), label, like.kinds))
    then = hold_out(
        rows(earlier), sample.fake[earlier], counts, like.kinds, like.alpha, held.is_fair[earlier]
    )
    model = Model(
        counts, fitting.fit(then, like.kinds, log_odds_of(counts.leads)).weights, like.alpha, like.kinds
    )
    # The sample holds a larger share of the rarer class than the site does.
    model.base_log_odds += log_odds_of(
        [held.stands_for[sample.fake == label].max() for label in (REAL, FAKE)]
    )
    scores, fake = model.score(rows(later)), sample.fake[later]
    return report.Backtest(
        split_on=timezone.localtime(split).date().isoformat(),
        learned=int(earlier.sum()),
        scored=len(fake),
        quality=_quality(scores.p_fake, scores.p_fake_flags, fake, weight[later]),
        spread=Spread.of(scores.p_fake, fake, weight[later]),
    )


def _fields(
    sample: Sample, held: HeldOut, fitted: fitting.Fit, model: Model
) -> tuple[report.FieldWorth, ...]:
    sent = Counter(key for row in sample.rows for key in row.fields)
    filled = Counter(key for row in sample.rows for key, value in row.fields.items() if value)
    return tuple(
        report.FieldWorth(
            key, sent[key], filled[key] / len(sample.rows), fitted.gains.get(key, 0.0), key in held.giveaways
        )
        for key in (field.key for field in model.kinds.site_fields)
    )


def _without_flattering_reposts(leads: pd.DataFrame, is_first: Array) -> pd.DataFrame:
    """A repost is easy once its ring is known. Where that matters, the figures are for new texts alone."""

    def loss(some: pd.DataFrame) -> float:
        return metrics.log_loss(some.p_fake.to_numpy(), some.fake.to_numpy(), some.weight.to_numpy())

    firsts = leads[is_first]
    return firsts if firsts.fake.nunique() == 2 and loss(firsts) > _FLATTERING * loss(leads) else leads


def evaluate() -> report.Report | None:
    """None until each class has a label."""
    sample = labelled_sample()
    with live.current(None) as now:
        model = now.model
        if not model.can_score or len(set(sample.fake)) < 2:
            return None
        held = weights.held_out(sample, now)
        labels, (fake_words, real_words) = model.counts.leads.tolist(), telling_phrases(sample, model)
    fitted = fitting.fit(held, model.kinds, model.base_log_odds)
    everyone = pd.DataFrame(
        map(attrgetter(*FLAGS), sample.rows), sample.ids, list(FLAGS), dtype=float
    ).assign(
        fake=sample.fake,
        weight=held.stands_for * sample.speaks_for,
        p_fake=probability(fitted.log_odds),
        p_fake_flags=probability(held.flag_log_odds),
    )
    leads = _without_flattering_reposts(everyone[held.judged], held.is_first[held.judged])
    with live.current(None) as later:
        if not later.model.can_score:
            return None
        table, cautions = _combinations(everyone, later.model), _cautions(leads, later.model)
    chances, fake, weight = (leads[name].to_numpy() for name in ("p_fake", "fake", "weight"))
    has_dates = 2 * sample.dates.count(None) < len(sample.dates)
    return report.Report(
        model_version=now.version,
        labels=labels,
        sample_size=len(leads),
        decided_by="all_evidence" if fitted.weights else "flags",
        allows_for_sampling=bool((sample.speaks_for > 1).any()),
        quality=_quality(chances, leads.p_fake_flags.to_numpy(), fake, weight),
        spread=Spread.of(chances, fake, weight),
        calibration=_calibration(leads),
        precision_recall=_precision_recall(leads),
        combinations=table,
        backtest=_backtest(sample, held, everyone.weight.to_numpy(), model) if has_dates else None,
        cautions=cautions + [report.Caution("picked")] * bool((held.judged & ~held.is_fair).any()),
        fake_words=fake_words,
        real_words=real_words,
        suspects=_suspects(everyone),
        has_dates=has_dates,
        reposts=int(held.judged.sum()) - len(leads),
        picked=int((~held.judged).sum()),
        fields=_fields(sample, held, fitted, model),
    )
