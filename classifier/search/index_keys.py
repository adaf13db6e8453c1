"""The terms under which a lead is indexed: its words, its contacts, and a sketch of its text."""

import re

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.contacts import company_key, mask_phones, phones, phones_in_text
from classifier.evidence.folding import UNSPACED, fold
from classifier.evidence.kinds.records import keys_of
from classifier.evidence.tokens import mixed

_RUNS = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]{{1,40}})")
_KEY = "§"  # starts the terms that are not words
# MinHash: texts that share 80% of their four-character runs share a band 996 times in 1,000.
_BANDS, _HASHES_PER_BAND = 8, 3
_SEEDS = mixed(np.arange(1, _BANDS * _HASHES_PER_BAND + 1, dtype=np.uint32)) | np.uint32(1)
_SHORTEST_SKETCHED = 12


def _words(text: str, is_query: bool = False) -> list[str]:
    """Chinese is indexed as single characters and overlapping pairs, so that any part of it can be found."""
    found = []
    for unspaced, word in _RUNS.findall(fold(text)):
        if word:
            found.append(word)
        else:
            found += map(str.__add__, unspaced, unspaced[1:])
            if not is_query or len(unspaced) == 1:
                found += unspaced
    return found


def query_terms(text: str) -> list[str]:
    return list(dict.fromkeys(_words(text, is_query=True)))[:60]


def phone_terms(field: str, region: str) -> list[str]:
    return [f"{_KEY}p{phone.number.replace('+', '')}" for phone in phones(field, region)]


def company_terms(name: str) -> list[str]:
    return [f"{_KEY}c{key:x}" for key in keys_of([company_key(name)]).view(np.uint64).tolist() if key]


def sketch_terms(batch: Batch) -> list[list[str]]:
    """For each lead, terms that a nearly equal text is likely to share."""
    grams = batch.text.grams
    found: list[list[str]] = [[] for _ in range(batch.size)]
    leads, starts = np.unique(grams.fields >> 1, return_index=True)
    if len(leads):
        hashes = mixed(grams.hashes)
        least = np.array([np.minimum.reduceat(hashes * seed, starts) for seed in _SEEDS], np.uint64)
        bands = np.zeros((_BANDS, len(leads)), np.uint64)
        for row in least.reshape(_HASHES_PER_BAND, _BANDS, -1):
            bands = (bands + row) * np.uint64(0x9E3779B97F4A7C15)
        for lead, keys in zip(leads.tolist(), (bands.T >> np.uint64(24)).tolist()):
            if batch.text_lengths[lead] >= _SHORTEST_SKETCHED:
                found[lead] = [f"{_KEY}t{key:x}" for key in keys]
    return found


def likeness(rows: Rows, region: str) -> list[float]:
    """For each lead, the share of four-character runs that it and the first have in common."""
    runs: list[Array] = []
    for batch in batches(rows, region):
        grams = batch.text.grams
        runs += np.split(grams.hashes, (grams.fields >> 1).searchsorted(np.arange(1, batch.size)))
    first, *_ = sets = [set(run.tolist()) for run in runs]
    return [len(first & other) / (len(first | other) or 1) for other in sets]


def index_terms(rows: Rows, region: str) -> list[set[str]]:
    found = []
    for batch in batches(rows, region):
        columns = (batch.products, batch.details, batch.phone_fields, batch.companies, sketch_terms(batch))
        for product, details, phone, company, sketch in zip(*columns):
            text = f"{product}\n{details or ''}\n{company}"
            # Whole numbers can be looked up, but their masked digits cannot be guessed piece by piece.
            masked = mask_phones(text)
            terms = {*_words(masked), *sketch, *company_terms(company), *phone_terms(phone, region)}
            if masked != text:
                terms |= {f"{_KEY}m{number.replace('+', '')}" for number in phones_in_text(text, region)}
            found.append(terms)
    return found


def number_terms(query: str, region: str) -> list[str]:
    """If the query is a phone number: the terms for having it as the phone, or in the text."""
    if not re.fullmatch(r"[\d\s+().-]{7,30}", fold(query)):
        return []
    return [term.replace("p", place, 1) for term in phone_terms(query, region) for place in "pm"]
