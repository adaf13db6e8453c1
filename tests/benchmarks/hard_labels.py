"""Labels as sites really get them: `python -m tests.benchmarks.hard_labels {reposts,picked,few} FILE...`

A file has the public columns. Reposts and picked labels go through the product's commands.
"""

import io
import json
import random
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from classifier.bayes import metrics
from tests.benchmarks.accuracy import new_site, peers, read, through_commands
from tests.benchmarks.timing import print_table

_DRAWS = 3
# Twenty at a time, in the desk's own order. Once the queue is empty, the oldest leads.
_AT_THE_DESK = """
from classifier.learning import live
from classifier.services.jobs import worker
from classifier.services.review import queue
worker.catch_up()
order = queue.ORDERS["uncertain" if live.status().provisional else "oldest"]
oldest = Lead.objects.filter(label=None).order_by("id")
waiting = [*Lead.objects.in_queue().order_by(*order)[:20], *oldest[:40]]
for lead in list(dict.fromkeys(waiting))[:20]:
    Lead.objects.filter(pk=lead.pk).label_as(lead.external_id[:4], Origin.ASKED)
worker.catch_up()
"""


class Site:
    def __init__(self, installation):
        self.installation = installation

    def _file(self, table):
        table.drop(columns="fold").to_csv(path := self.installation.folder / "leads.csv", index=False)
        return path

    def learn(self, table):
        self.installation.run("import_leads", self._file(table))

    def score(self, table):
        return pd.read_csv(io.StringIO(self.installation.run("score_leads", self._file(table))))

    def loss(self, table):
        return metrics.log_loss(self.score(table).p_fake.to_numpy(), table.label.to_numpy() == "fake")


@contextmanager
def site_with(*tables):
    with new_site() as installation:
        site = Site(installation)
        for table in tables:
            site.learn(table)
        yield site


def _reposted(leads, draw, changes):
    """Each with some words, or Chinese characters, replaced by others from the same leads."""
    column = "details" if "details" in leads else "product"
    units = [re.findall(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+\s*", text) for text in leads[column]]
    known = [unit for text in units for unit in text]
    for text in units:
        for _ in range(changes if text else 0):
            text[draw.randrange(len(text))] = draw.choice(known).strip() + " "
        text += [" " + draw.choice(known)] * (not changes)
    return leads.assign(**{column: list(map("".join, units))}, external_id="")


def _reposts(table):
    ways = {
        "Each fake twice more, a word appended": lambda fakes, draw: _reposted(
            pd.concat([fakes] * 2), draw, 0
        ),
        "Each fake twice more, 2 words changed": lambda fakes, draw: _reposted(
            pd.concat([fakes] * 2), draw, 2
        ),
        "Five fakes 60 times more, 1 word changed": lambda fakes, draw: _reposted(
            pd.concat([fakes[:5]] * 60), draw, 1
        ),
    }
    found = {way: [] for way in ways}
    for seed in range(_DRAWS):
        shuffled = table.sample(frac=1, random_state=seed)
        size = max(300, round(60 / (table.label == "fake").mean()))
        train, test = shuffled[:size], shuffled[size : size + 5000]
        with site_with(train) as site:
            plain = site.loss(test)
        for way, copies in ways.items():
            with site_with(
                pd.concat([train, copies(train[train.label == "fake"], random.Random(seed))])
            ) as site:
                loss, claim = site.loss(test), json.loads(site.installation.run("evaluate", "--json"))
                found[way].append((plain, loss, claim["quality"]["log_loss"]))
    for way, figures in found.items():
        plain, loss, claim = np.mean(figures, axis=0)
        yield [way, f"{plain:.3f}", f"{loss:.3f} ({loss / plain:.2f}x)", f"{claim:.3f} ({loss / claim:.2f}x)"]


def _picked(table):
    table = table.assign(external_id=table.label + "-" + table.index.astype(str))
    share = (table.label == "fake").mean()
    for seed in range(_DRAWS):
        shuffled = table.sample(frac=1, random_state=seed)
        fakes, reals = (shuffled[shuffled.label == label] for label in ("fake", "real"))
        rest = pd.concat([fakes[400:], reals[25 : 25 + round((len(fakes) - 400) * (1 / share - 1))]])
        rest = rest.sample(frac=1, random_state=seed)
        arriving, test, rejected, trusted_after = rest[::2], rest[1::2], 0, None
        with site_with(fakes[:400], reals[:25], arriving.drop(columns="label")) as site:
            for given in range(0, 301, 20):
                if given:
                    site.installation.python(_AT_THE_DESK)
                scores = site.score(test[test.label == "real"])
                rejected = max(rejected, (scores.verdict == "fake").mean())
                trusted_after = trusted_after or (given if scores.provisional[0] == "no" else None)
            loss = site.loss(test)
        others = shuffled.drop(test.index)
        drawn = [
            others[others.label == label][: round(725 * part)]
            for label, part in (("fake", share), ("real", 1 - share))
        ]
        with site_with(pd.concat(drawn)) as site:
            yield [seed + 1, f"{rejected:.1%}", trusted_after, f"{loss:.3f}", f"{site.loss(test):.3f}"]


def _few(table):
    share = (table.label == "fake").mean()
    for size in (50, 150, 500):
        losses = []
        for seed in range(8):
            shuffled, fakes = table.sample(frac=1, random_state=seed), max(round(size * share), 2)
            train = pd.concat(
                [
                    shuffled[shuffled.label == "fake"][:fakes],
                    shuffled[shuffled.label == "real"][: size - fakes],
                ]
            )
            test = shuffled.drop(train.index)[:1500]
            chances = through_commands(train, test)["leadcheck"], peers(train, test)["TF-IDF + logistic"]
            losses.append([metrics.log_loss(found, test.label.to_numpy() == "fake") for found in chances])
        yield [size, *[f"{loss:.3f}" for loss in np.mean(losses, axis=0)]]


_TABLES = {
    "reposts": (_reposts, ["Reposts", "Log loss without", "With", "The model page's"]),
    "picked": (
        _picked,
        ["Draw", "Most real leads rejected", "Trusted after", "Log loss", "With 725 at random"],
    ),
    "few": (_few, ["Labels", "leadcheck", "TF-IDF + logistic"]),
}

if __name__ == "__main__":
    measure, header = _TABLES[sys.argv[1]]
    print_table(
        ["Set", *header], [[Path(name).stem, *row] for name in sys.argv[2:] for row in measure(read(name))]
    )
