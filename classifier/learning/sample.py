"""A bounded sample of the labelled leads. The same leads always give the same sample."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from classifier.bayes import LABELS, Array
from classifier.evidence.batch import Facts
from classifier.evidence.tokens import mixed
from classifier.models import Lead, QueueReason, sql
from classifier.models.lead import LEAD_DATE

MAX_PER_CLASS = 15_000
_MAX_CHARACTERS_PER_CLASS = 8_000_000


@dataclass(frozen=True)
class Sample:
    ids: list[int]
    rows: list[Facts]
    fake: Array
    dates: list[datetime]
    # How many leads each label speaks for: one drawn at random from the confident 2% speaks for fifty.
    speaks_for: Array


def draws(ids: Array) -> Array:
    """A fixed number from 0 to 1 for each id, unrelated to its neighbours'."""
    return mixed(mixed(ids.astype(np.uint32) + np.uint32(0x6A09E667))) / 2**32


def _chosen_ids(label: str) -> list[int]:
    ids = np.fromiter(
        Lead.objects.filter(label=label).values_list("id", flat=True).iterator(50_000), np.int64
    )
    return list(ids[draws(ids).argsort(kind="stable")[:MAX_PER_CLASS]].tolist())


def labelled_sample() -> Sample:
    found = []
    for label in LABELS:
        characters = 0
        for ids in sql.chunks(_chosen_ids(label), 500):
            leads = Lead.objects.filter(pk__in=ids).order_by("id")
            rows = leads.values_list("id", "label", LEAD_DATE, "queue_reason", "random_share", *Facts._fields)
            found += [row for row in rows if row[1] == label]
            characters += sum(len(row[5]) + len(row[6] or "") for row in rows)
            if characters > _MAX_CHARACTERS_PER_CLASS:
                break
    return Sample(
        ids=[row[0] for row in found],
        rows=[Facts(*row[5:]) for row in found],
        fake=np.array([LABELS.index(row[1]) for row in found], int),
        dates=[row[2] for row in found],
        speaks_for=np.array(
            [1 / row[4] if row[3] == QueueReason.RANDOM and row[4] else 1.0 for row in found]
        ),
    )
