"""The phrases that push hardest. Hashed counts cannot name them, so some labelled leads are read."""

from dataclasses import dataclass, field

import numpy as np

from classifier.bayes import FAKE, REAL
from classifier.evidence import clauses
from classifier.evidence.batch import Facts, batches
from classifier.evidence.masks import mask_phones
from classifier.learning.sample import Sample
from classifier.scoring.model import Model
from classifier.scoring.quoting import phrase_pushes
from classifier.scoring.report import TellingWord

_LISTED = 15
_LEADS_READ = 4000
_TELLING = 2  # times as common in one class as in the other


@dataclass
class _Phrase:
    """Where it was first met, and all its pushes, counted once in a lead."""

    lead: int
    in_details: bool
    start: int
    end: int
    push: float = 0.0
    leads: set[int] = field(default_factory=set)


def _read(rows: list[Facts], model: Model) -> list[_Phrase]:
    found: dict[str, _Phrase] = {}
    first = 0
    for batch in batches(rows, model.region):
        text, (phrases, pushes) = batch.text, phrase_pushes(model, batch)
        columns = (phrases.fields, phrases.starts, phrases.ends, pushes, text.raw_breaks[phrases.fields] + 1)
        for place, start, end, push, offset, typed_start, typed_end in zip(
            *[column.tolist() for column in columns], *phrases.typed_spans(text)
        ):
            folded, lead = clauses.trimmed(text.string[start:end]), first + place // 2
            if folded not in found:
                if sum(map(str.isalpha, folded)) < 2:
                    continue
                found[folded] = _Phrase(lead, place % 2 == 1, typed_start - offset, typed_end - offset)
            if lead not in (phrase := found[folded]).leads:
                phrase.leads.add(lead)
                phrase.push += push
        first += batch.size
    return list(found.values())


def _as_shown(phrase: _Phrase, facts: Facts, region: str) -> str:
    """Operators see the model page. The whole field is masked, since a phrase may hold part of a contact."""
    typed = facts.details if phrase.in_details else facts.product
    return clauses.trimmed(mask_phones(typed, region)[phrase.start : phrase.end])


def telling_phrases(sample: Sample, model: Model) -> tuple[list[TellingWord], list[TellingWord]]:
    """Those that push to fake, and to real. One that several leads share goes before any that is met once."""
    step = len(sample.rows) // _LEADS_READ + 1
    rows, ids, fake = sample.rows[::step], sample.ids[::step], sample.fake[::step].tolist()
    reals, fakes = np.bincount(fake, minlength=2).tolist()
    listed: tuple[list[TellingWord], list[TellingWord]] = [], []
    # While the flags decide alone nothing pushes, and the counts must do.
    found = [phrase for phrase in _read(rows, model) if phrase.push or len(phrase.leads) > 1]
    for phrase in sorted(found, key=lambda one: (len(one.leads) == 1, -abs(one.push), -len(one.leads))):
        in_fakes = sum(fake[lead] for lead in phrase.leads)
        in_reals = len(phrase.leads) - in_fakes
        rates = in_reals * fakes, in_fakes * reals
        side = FAKE if rates[FAKE] > rates[REAL] else REAL
        agrees = not phrase.push or (phrase.push > 0) == (side == FAKE)
        if agrees and max(rates) > _TELLING * min(rates) and len(listed[side]) < _LISTED:
            text = _as_shown(phrase, rows[phrase.lead], model.region)
            listed[side].append(TellingWord(text, in_reals, in_fakes, ids[phrase.lead]))
    return listed[FAKE], listed[REAL]
