"""Learning and scoring in process, beside the peers, and what hashing costs in accuracy."""

from functools import partial
from unittest.mock import patch

import numpy as np

from classifier.bayes import metrics
from classifier.evidence.kinds import text
from classifier.evidence.tables import KeyedTable
from classifier.evidence.tokens import mixed
from classifier.scoring import fitting
from classifier.scoring.explanation import explain
from classifier.scoring.holding_out import hold_out
from classifier.scoring.model import Model, log_odds_of
from tests.benchmarks import leads, timing
from tests.benchmarks.peers import PIPELINES, Peer
from tests.scoring.models import KINDS, counted

_ONE_AT_A_TIME = 300


def texts_of(rows):
    return [f"{row.product} {row.details}" for row in rows]


def trained(rows, fake):
    counts = counted(rows, fake)
    held_out = hold_out(rows[:30_000], fake[:30_000], counts, KINDS, 1)
    return Model(counts, fitting.fit(held_out, KINDS, log_odds_of(counts.leads)).weights, 1, KINDS)


def _compared(work, count, ours, theirs):
    """`theirs` takes a peer's key and the number of leads. river is slow, so it gets a twentieth of them."""
    counts = {
        (name, by): count // (20 if name == "river" else 1) for name in PIPELINES for by in (False, True)
    }
    times = timing.side_by_side(
        {"ours": ours} | {key: partial(theirs, key, n) for key, n in counts.items()}, 3
    )
    rates, own = {key: n / times[key] for key, n in counts.items()}, count / times["ours"]
    for by_language, name in ((False, "characters"), (True, "by language")):
        # One row at a time is set beside scikit-learn's pipeline alone.
        rivals = [
            key for key in rates if key[1] == by_language and (count > _ONE_AT_A_TIME or key[0] != "river")
        ]
        best = max(rivals, key=rates.get)
        yield [work, f"{own:,.0f}", f"{best[0]}, {name}", f"{rates[best]:,.0f}", f"{own / rates[best]:.1f}x"]


def compare(count=30_000):
    rows, fake = leads.facts_and_labels(leads.generate(count, seed=11))
    new, _ = leads.facts_and_labels(leads.generate(count, seed=12))
    texts, new_texts, model = texts_of(rows), texts_of(new), trained(rows, fake)
    assert model.weights
    peers = {}

    def learn(key, count):
        peers[key] = Peer(*key).fit(texts[:count], fake[:count])

    table = [
        *_compared("Learning a batch", count, partial(counted, rows, fake.tolist()), learn),
        *_compared(
            "Scoring a batch",
            count,
            partial(model.score, new),
            lambda key, n: peers[key].score(new_texts[:n]),
        ),
        *_compared(
            "Scoring one lead, explained",
            _ONE_AT_A_TIME,
            lambda: [explain(model, [row]) for row in new[:_ONE_AT_A_TIME]],
            lambda key, n: [peers[key].score([one]) for one in new_texts[:n]],
        ),
    ]
    timing.print_table(["In process", "Leads/s", "Fastest peer", "Its leads/s", "Ratio"], table)


def collisions(count):
    """Beside the same model without buckets, in which hardly any two tokens share a count."""
    rows, fake = leads.facts_and_labels(leads.generate(count, seed=11))
    new, new_fake = leads.facts_and_labels(leads.generate(100_000, seed=12))
    table = []
    for name, patches in (("As shipped", []), ("One count for each 32-bit hash", _without_buckets())):
        for patched in patches:
            patched.start()
        model = trained(rows, fake)
        loss = metrics.log_loss(model.score(new).p_fake, new_fake)
        table.append([name, f"{model.counts.tables['words'].vocabulary:,}", f"{loss:.4f}"])
        patch.stopall()
    timing.print_table(
        [f"Learned from {count:,} leads", "Word counts kept", "Log loss on 100,000 new leads"], table
    )


def _without_buckets():
    def distinct(kind, batch):
        tokens = batch.once(kind.tokens)
        keys = np.unique((tokens.fields >> 1).astype(np.int64) << 32 | mixed(tokens.hashes))
        return text.Channel.of(keys & 0xFFFFFFFF, keys.searchsorted(np.arange(batch.size + 1) << 32))

    return [
        patch.object(text.TokenKind, "new_table", lambda kind: KeyedTable()),
        patch.object(text.TokenKind, "_distinct", distinct),
    ]
