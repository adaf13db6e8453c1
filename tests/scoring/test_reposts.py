import itertools
import random

import numpy as np
import pytest

from classifier.bayes import logistic, metrics
from classifier.evidence.batch import Facts
from classifier.scoring import fitting, reposts
from classifier.scoring.holding_out import hold_out
from classifier.scoring.model import Model, log_odds_of
from tests.scoring.models import KINDS, counted, fitted

PHONES = itertools.count(12_345_678, 7919)
HAN = [chr(code) for code in range(0x4E00, 0x4E00 + 600)]
WORDS = [a + b + c + "x" for a in "bcdfghklmnpr" for b in "aeiou" for c in "lmnprstvwz"]


def made_up(count, seed, units, length):
    """Texts of random words, of which fakes favour a few."""
    draw = random.Random(seed)
    fake = np.array([number % 3 == 0 for number in range(count)], int)
    weights = [[1.0] * len(units), [2.5 if at % 5 == 0 else 1 for at in range(len(units))]]
    return [draw.choices(units, weights[label], k=length) for label in fake], fake


def reposted(draw, words, units):
    words = list(words)
    for _ in range(max(len(words) // 12, 1)):
        words[draw.randrange(len(words))] = draw.choice(units)
    return words


def as_facts(texts, units, quantities=(None,)):
    joiner, draw = "" if units is HAN else " ", random.Random(len(texts))
    return [
        Facts(details=joiner.join(words), phone=f"139{next(PHONES):08}", quantity=draw.choice(quantities))
        for words in texts
    ]


@pytest.mark.parametrize("units", [WORDS, HAN], ids=["English", "Chinese"])
@pytest.mark.parametrize(("length", "quantities"), [(9, [None]), (9, range(1, 999)), (60, [None])])
def test_reposts_neither_wreck_the_model_nor_flatter_it(units, length, quantities):
    (texts, fake), (new, new_fake) = made_up(400, 1, units, length), made_up(1500, 2, units, length)
    draw = random.Random(3)
    copies = [reposted(draw, words, units) for words, label in zip(texts * 2, [*fake, *fake]) if label]

    def losses(texts, fake):
        model, held, fit = fitted(as_facts(texts, units, quantities), fake)
        claimed = metrics.log_loss(logistic.probability(fit.log_odds), fake, held.is_first)
        return metrics.log_loss(model.score(as_facts(new, units, quantities)).p_fake, new_fake), claimed

    (without, _), (loss, claimed) = (
        losses(texts, fake),
        losses(texts + copies, np.append(fake, [1] * len(copies))),
    )
    assert loss < 1.15 * without and loss < 1.5 * claimed


def test_reposts_outside_the_sample_are_held_out_too():
    (texts, fake), (new, new_fake) = made_up(400, 1, WORDS, 60), made_up(900, 2, WORDS, 60)
    draw, rows = random.Random(3), as_facts(texts, WORDS)
    fakes = [words for words, label in zip(texts, fake) if label]
    copies = as_facts([reposted(draw, words, WORDS) for words in fakes * 3], WORDS)
    counts = counted(rows + copies, [*fake, *[1] * len(copies)])

    def loss(outside):
        sample, labels = rows + copies[:20], np.append(fake, [1] * 20)
        held = hold_out(sample, labels, counts, KINDS, 1, unsampled=lambda label: [outside] * bool(outside))
        model = Model(counts, fitting.fit(held, KINDS, log_odds_of(counts.leads)).weights, 1, KINDS)
        return metrics.log_loss(model.score(as_facts(new, WORDS)).p_fake, new_fake)

    clean = metrics.log_loss(fitted(rows, fake)[0].score(as_facts(new, WORDS)).p_fake, new_fake)
    assert loss(copies[20:]) < 1.15 * clean < loss([])


def test_a_template_or_a_bare_title_that_both_classes_use_is_no_ring():
    template = "Hello, I am interested in your product. Please send me the price and the delivery time for "
    rows = [Facts("pump"), Facts(details=template + "it")] * 20
    assert reposts.rings(reposts.sketches(rows, KINDS), np.arange(40) // 20).tolist() == list(range(40))


def test_real_leads_short_texts_are_a_ring_only_if_their_other_facts_agree():
    rows = [Facts("cheap steel pipe", quantity=5, phone=phone) for phone in ("13900000001", "13900000002")]
    rows += [Facts("cheap steel pipe", quantity=70), Facts(), Facts()]
    assert reposts.rings(reposts.sketches(rows, KINDS), np.zeros(5, int)).tolist() == [0, 0, 2, 3, 4]


def test_one_mislabelled_repost_does_not_undo_the_text():
    (texts, fake), (new, new_fake) = made_up(400, 1, WORDS, 60), made_up(900, 2, WORDS, 60)

    def loss(texts, fake):
        return metrics.log_loss(
            fitted(as_facts(texts, WORDS), fake)[0].score(as_facts(new, WORDS)).p_fake, new_fake
        )

    assert loss(texts + texts[:1] * 12, np.append(fake, [1] * 10 + [0] * 2)) < 1.1 * loss(texts, fake)
