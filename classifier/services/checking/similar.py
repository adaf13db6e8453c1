"""The labelled leads that are most like one. A bounded number are compared, so the cost stays flat."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from classifier.bayes import LABELS, Array
from classifier.evidence.batch import Batch, Facts
from classifier.evidence.flags import UNKNOWN
from classifier.evidence.kinds.text import WORDS
from classifier.evidence.site_values import coarse_bins
from classifier.learning import live
from classifier.models import Lead, sql
from classifier.scoring.model import Model
from classifier.search import index, sketches
from classifier.search.pieces import keys_of_piece
from classifier.search.queries import Query, either, every

SHOWN = 3
_WORDS_ASKED, _MATCHES_READ = 8, 100
_COMPARED = 40
_CHARACTERS_READ = 600
_SHARE_OF_TEXT = 0.9
_LEAST_BY_TEXT, _LEAST_BY_VALUES = 0.1, 0.5


@dataclass(frozen=True)
class Similar:
    lead: Lead
    likeness: float  # from 0 to 1


def _opening(lead: Lead) -> Facts:
    facts: Facts = lead.facts._replace(details=(lead.details or "")[:_CHARACTERS_READ])
    return facts


def _telling_words(model: Model, lead: Lead) -> list[Query | None]:
    """Its rarest words, or pairs of Chinese characters, that another labelled lead has."""
    text = Batch([_opening(lead)], model.region).text
    tokens = text.words
    counts = model.counts.tables[WORDS.name].get(WORDS.buckets(tokens)).sum(axis=1) - bool(lead.label)
    spans = zip(counts.tolist(), tokens.starts.tolist(), tokens.ends.tolist())
    words = sorted({(count, text.string[start:end]) for count, start, end in spans if count > 0})
    plain = [word for _count, word in words if len(word) > 1 and word.isalpha()]
    # The rarest find a twin; the others are there for when it is too old to be read, or no twin.
    chosen = plain[: _WORDS_ASKED // 2] + plain[_WORDS_ASKED // 2 :][::3][: _WORDS_ASKED // 2]
    return [every(*keys_of_piece(word)) for word in chosen]


def _most_matching(lead: Lead, queries: list[Query]) -> list[int]:
    """Labelled leads, by how many of the queries they match; a rarer match counts for more."""
    parts = [index.matching(query, newest=_MATCHES_READ) for query in queries]
    # The label is looked at here, or the database might walk through its index instead.
    selects = [
        f"SELECT {at}, id, label FROM classifier_lead WHERE id IN ({p.sql})" for at, p in enumerate(parts)
    ]
    found = sql.rows(" UNION ALL ".join(selects), *(value for part in parts for value in part.params))
    matches = [(at, key) for at, key, label in found if label and key != lead.pk]
    sizes, votes = Counter(at for at, _key in matches), defaultdict[int, float](float)
    for at, key in matches:
        votes[key] += 1 + 1 / sizes[at]
    return sorted(votes, key=lambda key: (votes[key], key), reverse=True)


def _candidates(lead: Lead, queries: list[Query]) -> list[Lead]:
    """Filled up with the newest labelled leads."""
    labelled = Lead.objects.exclude(pk=lead.pk).order_by("-id").values_list("id", flat=True)
    newest = sorted(
        (key for label in LABELS for key in labelled.filter(label=label)[:_COMPARED]), reverse=True
    )
    chosen = list(dict.fromkeys([*(_most_matching(lead, queries) if queries else ()), *newest]))[:_COMPARED]
    return [other for other in Lead.objects.filter(pk__in=chosen).order_by("-id") if other.label]


def _by_text(model: Model, batch: Batch) -> Array:
    """The cosine with the first lead, in which a word weighs more the fewer labelled leads have it."""
    leads, buckets, _amounts = WORDS.entries(batch)
    having = model.counts.tables[WORDS.name].get(buckets).sum(axis=1)
    squares = np.log((model.counts.leads.sum() + 2) / (having + 1)) ** 2
    lengths = np.sqrt(np.bincount(leads, squares, batch.size))
    shared = np.bincount(leads, squares * np.isin(buckets, buckets[leads == 0]), batch.size)
    cosines: Array = shared / np.maximum(lengths * lengths[0], 1e-9)
    return cosines


def _by_values(model: Model, batch: Batch) -> Array:
    """The share of the first lead's flags, quantity and site fields in which each agrees with it."""
    fields = model.kinds.site.entries(batch).keys.reshape(-1, batch.size)
    values = np.vstack([batch.flags.T - UNKNOWN, coarse_bins(batch.quantities), fields])
    known = values[values[:, 0] != 0]
    shares: Array = (known == known[:, :1]).mean(axis=0) if len(known) else np.ones(batch.size)
    return shares


def similar_to(lead: Lead) -> list[Similar]:
    """The most alike first. Without a text, a lead is compared by its other values."""
    index.catch_up()
    with live.current() as now:
        words = _telling_words(now.model, lead)
    [sketch] = sketches.sketch_keys(Batch([lead.facts], now.model.region))
    others = _candidates(lead, list(filter(None, [either(*sketch), *words])))
    batch = Batch(list(map(_opening, (lead, *others))), now.model.region)
    with live.current() as now:
        by_text, by_values = _by_text(now.model, batch)[1:], _by_values(now.model, batch)[1:]
    if batch.text_lengths[0]:
        likeness = (_SHARE_OF_TEXT * by_text + (1 - _SHARE_OF_TEXT) * by_values) * (by_text >= _LEAST_BY_TEXT)
    else:
        likeness = by_values * (by_values >= _LEAST_BY_VALUES)
    best = np.argsort(-likeness, kind="stable")[:SHOWN].tolist()
    return [Similar(others[at], min(float(likeness[at]), 1.0)) for at in best if likeness[at]]
