import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB

from classifier.evidence.batch import Batch, Facts
from classifier.evidence.tables import KeyedTable
from classifier.scoring.counts import changes_for
from classifier.scoring.holding_out import hold_out
from classifier.scoring.model import Model
from tests import samples
from tests.scoring.models import KINDS, counted, labels

flags = st.none() | st.booleans()
any_facts = st.builds(
    Facts,
    st.text(max_size=8),
    st.none() | st.text(max_size=30),
    st.none() | st.floats(0, 1e15),
    st.sampled_from(["", "13800138000", "+1 415", "n/a"]),
    st.text(max_size=3),
    *[flags] * 4,
)


@settings(max_examples=25)
@given(st.lists(st.tuples(any_facts, st.integers(0, 1), st.booleans()), max_size=8))
def test_learning_and_unlearning_one_at_a_time_equals_counting_what_is_left(leads):
    counts = counted([lead[0] for lead in leads], [lead[1] for lead in leads])
    for row, label, stays in leads:
        if not stays:
            counts.apply(changes_for([row], label, KINDS, sign=-1))
    recount = counted([lead[0] for lead in leads if lead[2]], [lead[1] for lead in leads if lead[2]])
    assert counts.differences(recount) == []
    for name, table in counts.tables.items():
        other = recount.tables[name]
        assert (table.vocabulary, *table.totals) == (other.vocabulary, *other.totals)


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.booleans()] * 5), min_size=2, max_size=40), st.floats(0.01, 20))
def test_the_four_flag_score_equals_categorical_nb(table, alpha):
    values, fake = np.array(table, int)[:, :4], [0, 1, *[row[4] for row in table[2:]]]
    rows = [Facts("", None, None, "", "", *row[:4]) for row in table]
    expected = CategoricalNB(alpha=alpha, min_categories=2).fit(values, fake).predict_proba(values)[:, 1]
    found = Model(counted(rows, fake), None, alpha, KINDS).score(rows).p_fake_flags
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


def test_holding_a_lead_out_gives_the_flags_cues_and_sizes_of_a_model_that_never_saw_it():
    leads = samples.made_up(40)
    rows, fake = samples.facts(leads), labels(leads)
    held_out = hold_out(rows, fake, counted(rows, fake), KINDS, 1).features[0]
    unseen = Model(counted(rows[1:], fake[1:]), None, 1, KINDS).features(Batch(rows[:1], "CN"))[0]
    np.testing.assert_allclose(held_out[[*range(4), *range(-10, 0)]], unseen[[*range(4), *range(-10, 0)]])
    # Tokens differ only in that the held-out lead still counts towards the totals used for smoothing.
    np.testing.assert_allclose(held_out, unseen, rtol=0.1, atol=0.6)


def test_a_keyed_table_keeps_many_keys_apart():
    table, keys = KeyedTable(), np.random.default_rng(0).integers(-(2**62), 2**62, 40_000)
    for part in np.array_split(keys, 7):
        table.add(1, np.sort(part), np.sort(part) % 5 + 1)
    assert (table.get(keys)[:, 1] == keys % 5 + 1).all()
    assert not table.get(keys + 1).any()
