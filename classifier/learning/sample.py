"""A bounded sample of the leads. The same leads always give the same sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

import numpy as np

from classifier.bayes import LABELS, Array
from classifier.evidence.batch import Facts, Rows
from classifier.evidence.tokens import mixed
from classifier.models import Lead, QueueReason, sql
from classifier.models.lead import facts_from_sql

MAX_PER_CLASS = 15_000
_MAX_CHARACTERS_PER_CLASS = 8_000_000
_PAGE = 30_000
_READ = (
    "id",
    "label",
    "label_origin",
    "posted_at",
    "created_at",
    "imported_by",
    "queue_reason",
    "random_share",
)
_ASKED_FOR = (QueueReason.DOUBTFUL, QueueReason.RANDOM, QueueReason.DISPUTED)
_facts_of = attrgetter(*Facts._fields)


@dataclass(frozen=True)
class Sample:
    """Oldest first."""

    ids: list[int]
    rows: list[Facts]
    fake: Array
    origins: list[str | None]
    # None for a lead that was imported without one: when it was stored says nothing.
    dates: list[datetime | None]
    # How many leads each label speaks for: one drawn at random from the confident 2% speaks for fifty.
    speaks_for: Array
    # Labelled by hand, without having been sent to review.
    is_volunteered: Array

    def is_fair(self, origins: frozenset[str | None]) -> Array:
        return np.array([origin in origins for origin in self.origins], bool)

    def unsampled(self, label: int) -> Iterator[Rows]:
        """The other leads of a class, a page at a time."""
        sampled = set(self.ids)
        for page in sql.raw_pages("classifier_lead", ("label", *Facts._fields), _PAGE):
            if rows := [row for key, name, *row in page if name == LABELS[label] and key not in sampled]:
                yield facts_from_sql(rows)


def draws(ids: Array) -> Array:
    """A fixed number from 0 to 1 for each id, unrelated to its neighbours'."""
    return mixed(mixed(ids.astype(np.uint32) + np.uint32(0x6A09E667))) / 2**32


def _drawn(label: str | None, most: int) -> tuple[list[Any], int]:
    """Some leads with this label, and how many there are in all."""
    leads, characters = Lead.objects.filter(label=label), 0
    ids = np.fromiter(leads.values_list("id", flat=True).iterator(50_000), np.int64)
    found: list[Any] = []
    for chosen in sql.chunks(ids[draws(ids).argsort(kind="stable")[:most]].tolist(), 500):
        rows: Any = Lead.objects.filter(pk__in=chosen).values_list(*_READ, *Facts._fields, named=True)
        found += [row for row in rows if row.label == label]
        characters += sum(len(row.product) + len(row.details or "") for row in rows)
        if characters > _MAX_CHARACTERS_PER_CLASS:
            break
    return found, len(ids)


def labelled_sample() -> Sample:
    found = sorted(
        (lead for label in LABELS for lead in _drawn(label, MAX_PER_CLASS)[0]), key=attrgetter("id")
    )
    shares = [lead.random_share if lead.queue_reason == QueueReason.RANDOM else None for lead in found]
    return Sample(
        ids=[lead.id for lead in found],
        rows=[Facts._make(_facts_of(lead)) for lead in found],
        fake=np.array([LABELS.index(lead.label) for lead in found], int),
        origins=[lead.label_origin for lead in found],
        dates=[lead.posted_at or (None if lead.imported_by else lead.created_at) for lead in found],
        speaks_for=np.array([1 / (share or 1) for share in shares]),
        is_volunteered=np.array(
            [not lead.label_origin and lead.queue_reason not in _ASKED_FOR for lead in found], bool
        ),
    )


def unlabelled_sample(most: int) -> tuple[Rows, int]:
    """With how many there are in all."""
    found, count = _drawn(None, most)
    return list(map(_facts_of, found)), count
