import random

import numpy as np
import pytest

from classifier.bayes import metrics
from classifier.evidence.batch import Batch, Facts
from classifier.evidence.kinds.text import WORDS
from classifier.learning import live, weights
from classifier.models import FittedWeights, Lead
from classifier.scoring import fitting
from classifier.scoring.text_weights import TextWeights, slots
from tests import samples
from tests.scoring.models import fitted, learned
from tests.scoring.test_reposts import WORDS as VOCABULARY

# Twelve words that always come together and say little, and single words that say much.
SIGNATURE, TELLING = " ".join(VOCABULARY[:12]), VOCABULARY[12:18]


def made_up(count, seed):
    draw, fake = random.Random(seed), np.arange(count) % 2
    texts = [
        [
            *draw.sample(VOCABULARY[20:], 25),
            SIGNATURE * (draw.random() < (0.25, 0.7)[label]),
            draw.choice(TELLING) * (draw.random() < (0.1, 0.7)[label]),
        ]
        for label in fake
    ]
    return [Facts(details=" ".join(words)) for words in texts], fake


def test_tokens_that_say_the_same_thing_are_not_counted_twice(monkeypatch):
    new, new_fake = made_up(1000, 2)

    def loss():
        return metrics.log_loss(fitted(*made_up(800, 1))[0].score(new).p_fake, new_fake)

    with_fitted_text = loss()
    monkeypatch.setattr(fitting.text_fitting, "fit", lambda tokens, fake, rings: (None, np.zeros(len(fake))))
    assert with_fitted_text < 0.93 * loss()


def test_the_tokens_pushes_add_up_to_their_term():
    model = fitted(*made_up(300, 1))[0]
    assert model.weights.text

    def term_and_tokens(word):
        batch = Batch([Facts(details=f"{VOCABULARY[40]} {word}")], "CN")
        return model.score_batch(batch)[2][0, model.terms.places["words"]], model.token_pushes(
            WORDS, batch
        ).pushes.sum()

    # The rest of the term is for the number of tokens, which is the same in both.
    (first, its_tokens), (second, other_tokens) = term_and_tokens(TELLING[0]), term_and_tokens(VOCABULARY[50])
    assert first - second == pytest.approx(its_tokens - other_tokens) and first > second


def test_the_weights_are_stored_to_three_digits():
    text = learned(samples.made_up(100)).weights.text
    np.testing.assert_allclose(
        TextWeights.from_bytes(text.as_bytes()).values, text.values, rtol=1e-3, atol=1e-7
    )


def test_a_rare_class_is_learned_from_a_few_labels():
    leads = samples.made_up(90)
    few = [lead for lead in leads if lead["label"] == "real"] + [
        lead for lead in leads if lead["label"] == "fake"
    ][:6]
    assert learned(few).weights and not learned(leads[:20]).weights


def test_no_stored_fit_remembers_a_text_that_is_gone(db):
    rows, fake = made_up(200, 1)
    Lead.objects.bulk_create(
        Lead(details=row.details, label=("real", "fake")[label]) for row, label in zip(rows, fake)
    )
    lead = Lead.objects.create(details="zyxwv", label="fake")
    weights.bring_up_to_date()
    [slot] = slots(WORDS.channel(Batch([lead.facts], "CN")).buckets)
    assert live.status().model.weights.text.values[0, slot] > 0
    lead.delete()
    weights.forget()
    assert [TextWeights.from_bytes(fit.text).values[0, slot] for fit in FittedWeights.objects.all()] == [0]
