"""Finding texts that are nearly the same."""

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch, Rows, batches
from classifier.evidence.tokens import mixed

# MinHash: texts that share 80% of their four-character runs share a band 996 times in 1,000.
_BANDS, _HASHES_PER_BAND = 8, 3
_SEEDS = mixed(np.arange(1, _BANDS * _HASHES_PER_BAND + 1, dtype=np.uint32)) | np.uint32(1)
_SHORTEST_SKETCHED = 12


def sketch_keys(batch: Batch) -> list[list[str]]:
    """For each lead, keys that a nearly equal text is likely to share."""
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
                found[lead] = [f"§t{key:x}" for key in keys]
    return found


def likeness(rows: Rows, region: str) -> list[float]:
    """For each lead, the share of four-character runs that it and the first have in common."""
    runs: list[Array] = []
    for batch in batches(rows, region):
        grams = batch.text.grams
        runs += np.split(grams.hashes, (grams.fields >> 1).searchsorted(np.arange(1, batch.size)))
    first, *_ = sets = [set(run.tolist()) for run in runs]
    return [len(first & other) / (len(first | other) or 1) for other in sets]
