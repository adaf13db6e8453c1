import gc
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.api import parsing
from classifier.api.schemas import MAX_BATCH, LeadIn

TEXT = st.text(',[{"\\a]')
VALUES = st.recursive(
    st.none() | TEXT, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(TEXT, inner, min_size=1)
)


def values_in(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(1 + values_in(each) for each in inner)


@given(VALUES, st.integers(0, 12))
def test_values_are_counted_exactly_whatever_the_strings_hold(value, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parsing, "MAX_VALUES", limit)
        assert parsing._has_too_many_values(json.dumps(value).encode()) == (values_in(value) > limit)


@pytest.mark.parametrize(
    ("path", "make"),
    [
        ("/score", lambda: dict.fromkeys(map(str, range(500_000)), 0)),
        ("/score/batch", lambda: {"leads": [{}] * 1_000_000}),
        ("/leads", lambda: {"product": [[]] * 1_000_000}),
    ],
)
def test_a_body_of_very_many_values_is_refused_before_it_is_parsed(api, path, make):
    body = json.dumps(make())
    api("post", path, {})
    tracemalloc.start()
    answer = api("post", path, body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.status_code == 422 and "125,000 values" in answer.json()["errors"][0]["message"]
    assert peak < 15 * len(body)


def test_a_refused_batch_is_freed_without_the_collector(api):
    body = json.dumps({"leads": [dict.fromkeys(map(str, range(100)), 0)] * 100})
    api("post", "/score/batch", body)
    gc.disable()
    tracemalloc.start()
    try:
        assert api("post", "/score/batch", body).status_code == 422
        assert tracemalloc.get_traced_memory()[0] < 10 * len(body)
    finally:
        tracemalloc.stop()
        gc.enable()


def test_the_largest_batch_is_parsed(rf):
    lead = dict.fromkeys(LeadIn.model_fields, "a, b") | {"fields": dict.fromkeys(map(str, range(100)), "[")}
    batch = {"leads": [lead] * MAX_BATCH}
    assert parsing.BoundedParser().parse_body(rf.post("/", batch, "application/json")) == batch


def test_a_long_unknown_key_is_not_sent_back_whole(api):
    answer = api("post", "/score", {"product": "pump", "k" * 100_000: 1})
    assert answer.status_code == 422 and len(answer.content) < 1000


def test_errors_stay_in_english_after_a_chinese_page(api, client):
    assert "登录" in client.get("/sign-in/", headers={"Accept-Language": "zh-CN"}).text
    [error] = api("post", "/score", {"product": "pump", "quantity": -5}).json()["errors"]
    assert "quantity" in error["message"]
