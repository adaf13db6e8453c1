"""The tokens' pushes, summed over the phrases that a reader sees."""

from collections.abc import Sequence

import numpy as np

from classifier.bayes import Array
from classifier.evidence import clauses
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.kinds import REASONS
from classifier.scoring.model import Model, Scores


def phrase_pushes(model: Model, batch: Batch) -> tuple[clauses.Phrases, Array]:
    """A token that lies across two phrases goes to the one that has its middle."""
    phrases = batch.once(clauses.phrases)
    count = len(phrases.starts)
    # Place 0 is for what stands before the first phrase.
    at = np.arange(count + 1).repeat(np.diff(phrases.starts, prepend=0, append=len(batch.text.codes)))
    pushes = np.zeros(count + 1)
    for kind in model.kinds.counted if model.weights else ():
        if found := model.token_pushes(kind, batch):
            middles = (found.tokens.starts + found.tokens.ends) >> 1
            pushes += np.bincount(at.take(middles), found.pushes, count + 1)
    return phrases, pushes[1:]


def text_pushes(terms: Sequence[str], pushes: Array) -> Array:
    """For each lead, all that its text's tokens say."""
    summed: Array = pushes[:, [term in REASONS for term in terms]].sum(axis=1)
    return summed


def _quotes(model: Model, batch: Batch, sides: Array) -> list[str]:
    phrases, pushes = phrase_pushes(model, batch)
    quotes, leads = [""] * batch.size, phrases.fields >> 1
    if len(leads):
        pushes *= sides.take(leads)
        firsts = np.diff(leads, prepend=-1).nonzero()[0]
        best = np.maximum.reduceat(pushes, firsts).repeat(np.diff(firsts, append=len(leads)))
        chosen, typed = (pushes == best).nonzero()[0], batch.text.typed
        for lead, start, end in zip(leads[chosen].tolist(), *phrases.typed_spans(batch.text, chosen)):
            quotes[lead] = clauses.trimmed(typed[start:end])
    return quotes


def quotes(model: Model, rows: Rows, scores: Scores) -> list[str]:
    """Each lead's phrase that leans furthest the way that its text pushes, or "" if there is none.

    Rows that have kept their batches are not read a second time.
    """
    found: list[str] = []
    every = np.sign(text_pushes(scores.terms.names, scores.pushes))
    for batch in batches(rows, model.region):
        sides = every[len(found) : len(found) + batch.size]
        found += _quotes(model, batch, sides) if sides.any() else [""] * batch.size
    return found
