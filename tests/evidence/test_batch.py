import tracemalloc

import pytest

from classifier.evidence.batch import Batched, Facts, batches


def test_the_readings_of_many_long_leads_are_not_all_held_at_once():
    rows = Batched([Facts(product="pump", details="x" * 32_000)] * 200, "CN")
    tracemalloc.start()
    try:
        characters = sum(batch.text_lengths.sum() for batch in batches(rows, "CN"))
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert characters == 200 * 32_004
    assert peak < 20 * 2**20


@pytest.mark.parametrize("length", [10, 32_000])
def test_activity_reaches_the_batches_whether_or_not_they_are_kept(length):
    rows = Batched([Facts(product="pump", details="x" * length)] * 200, "CN")
    rows.set_activity(activity := list(map(str, range(200))))
    assert [text for batch in batches(rows, "CN") for text in batch.columns["activity"]] == activity
