import csv

import numpy as np
import pytest

from classifier.evidence.batch import Batch, Facts
from classifier.scoring import quoting
from classifier.scoring.explanation import FAINTEST_MARK, explain_fully
from tests import samples
from tests.scoring.models import fitted, learned


@pytest.fixture(scope="module")
def model():
    return learned(samples.made_up(400))


def test_the_phrases_share_out_every_tokens_push(model):
    batch = Batch(samples.facts(samples.made_up(30, seed=5)), "CN")
    found = filter(None, (model.token_pushes(kind, batch) for kind in model.kinds.counted))
    _phrases, pushes = quoting.phrase_pushes(model, batch)
    assert pushes.sum() == pytest.approx(sum(tokens.pushes.sum() for tokens in found))


def test_marks_are_whole_clauses_as_typed(model):
    lead = Facts("pump", "ﬁne…  ＳＡＭＰＬＥＳ needed;\n  Contact me on WhatsApp，廠家直銷全網最低。")
    marks = explain_fully(model, lead).marks
    marked = {lead.details[mark.start : mark.end]: mark.push for mark in marks if mark.field == "details"}
    assert marked["Contact me on WhatsApp"] > 0 > marked["ＳＡＭＰＬＥＳ needed"]
    assert marked["廠家直銷全網最低"] > 0


def test_each_lead_of_a_batch_gets_the_quote_for_its_own_side(model):
    texts = ["谢谢，兼职日结！", None, "Thanks. Test report required. 诚招代理"]
    rows = [Facts("", text) for text in texts]
    assert quoting.quotes(model, rows, model.score(rows)) == ["兼职日结", "", "Test report required"]


@pytest.mark.parametrize("name", ["sms_messages", "job_ads_text"])
def test_text_that_decides_has_a_phrase_that_pushes_its_way(name):
    with samples.shared(f"data/{name}.csv").open(encoding="utf-8-sig") as file:
        leads = list(csv.DictReader(file))[:1000]
    rows = [Facts(lead.get("product", ""), lead["details"]) for lead in leads]
    model = fitted(rows[200:], np.array([lead["label"] == "fake" for lead in leads[200:]], int))[0]
    sides = quoting.text_pushes(model.terms.names, model.score(rows[:200]).pushes)
    quoted = [
        any(mark.push * np.sign(side) >= FAINTEST_MARK for mark in explain_fully(model, row).marks)
        for row, side in zip(rows, sides)
        if abs(side) > 0.5
    ]
    assert len(quoted) > 50
    assert np.mean(quoted) >= 0.9
