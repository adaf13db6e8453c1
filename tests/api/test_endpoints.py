import math

import pytest

from classifier.api import schemas
from classifier.models import Lead
from tests import samples
from tests.conftest import label_counts
from tests.rules import add_rule

LEAD = {
    "external_id": "rfq-1",
    "product": "不锈钢管",
    "details": "加微信详聊",
    "quantity": "2万",
    "phone": "13800138000",
}


def test_score_gives_the_reference_value_and_stores_nothing(example, api):
    answer = api("post", "/score", samples.ALL_NO, "score").json()
    assert answer["p_fake"] == answer["p_fake_flags"] == pytest.approx(105 / 113, abs=1e-14)
    assert (answer["verdict"], answer["provisional"], Lead.objects.count()) == ("review", True, 12)


def test_the_evidence_adds_up_and_names_list_hits(trained, api):
    add_rule(("phone", "+86 13800138000"), reason="fraud")
    answer = schemas.Score.model_validate(api("post", "/score", LEAD).json())
    log_odds = answer.evidence.base_log_odds + sum(answer.evidence.terms.values())
    assert answer.p_fake == pytest.approx(1 / (1 + math.exp(-log_odds)))
    assert answer.evidence.words and answer.list_hits[0].reason == "fraud"


def test_a_batch_keeps_its_order_and_has_a_limit(trained, api):
    leads = samples.made_up(1000, seed=3, labelled=False)
    results = api("post", "/score/batch", {"leads": leads}).json()["results"]
    assert [result["external_id"] for result in results] == [lead["external_id"] for lead in leads]
    assert results[777]["p_fake"] == pytest.approx(api("post", "/score", leads[777]).json()["p_fake"])
    assert api("post", "/score/batch", {"leads": [*leads, LEAD]}).status_code == 422


def test_submitting_is_idempotent(example, api):
    first = api("post", "/leads", LEAD)
    api("put", f"/leads/{first.json()['id']}/label", {"label": "fake"}, "label")
    second, other = api("post", "/leads", LEAD), api("post", "/leads", LEAD | {"quantity": 5})
    assert (first.status_code, second.status_code, other.status_code) == (201, 200, 409)
    assert first.json() == second.json() and Lead.objects.count() == 13
    assert [error["field"] for error in other.json()["errors"]] == ["external_id", "quantity"]


def test_labelling_and_following_decisions(example, api):
    url = f"/leads/{api('post', '/leads', LEAD).json()['id']}"
    cursor = api("get", "/decisions").json()["cursor"]
    stored = schemas.StoredLead.model_validate(
        api("put", url + "/label", {"label": "fake", "reason": "advert"}, "label").json()
    )
    assert stored.current.p_fake > stored.check.p_fake and stored.quantity == 20000
    assert api("put", url + "/label", {"label": "real", "revision": 0}, "label").status_code == 409
    api("put", url + "/label", {"label": None, "revision": 1}, "label")
    feed = schemas.Decisions.model_validate(api("get", "/decisions", {"after": cursor}).json())
    assert [(d.external_id, d.label, d.reason) for d in feed.decisions] == [
        ("rfq-1", "fake", "advert"),
        ("rfq-1", None, None),
    ]
    assert api("get", "/decisions", {"after": feed.cursor}).json() == {"decisions": [], "cursor": feed.cursor}


def test_the_model_table(example, api):
    table = schemas.ModelTable.model_validate(api("get", "/model").json())
    yes = [(row.real.count, row.fake.count) for row in table.table if row.value]
    assert yes == [(3, 4), (5, 3), (5, 0), (5, 2)] and table.table[4].fake.probability == 1 / 8


@pytest.mark.parametrize(
    ("method", "path", "body", "scope"),
    [
        ("post", "/leads", LEAD | {"label": "fake"}, "submit"),
        ("post", "/score", LEAD | {"label": "fake"}, "submit"),
        ("put", "/leads/1/label", {"label": "fake"}, "submit"),
        ("post", "/leads", LEAD, "score"),
        ("get", "/leads/1", None, "score"),
        ("get", "/decisions", None, "score"),
    ],
)
def test_scopes(example, api, method, path, body, scope):
    assert api(method, path, body, scope).status_code == 403
    assert label_counts() == [6, 6]


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/score", LEAD | {"quantity": -1}, 422, "quantity"),
        ("/score", LEAD | {"is_member": "perhaps"}, 422, "is_member"),
        ("/score", LEAD | {"prodcut": "pump"}, 422, "prodcut"),
        ("/score", '{"product": "\\ud800"}', 422, "product"),
        ("/score/batch", {"leads": [LEAD, {"product": ["a"]}]}, 422, "leads.1.product"),
        ("/score", {"phone": "13800138000"}, 422, None),
        ("/score", "{not json", 400, None),
        ("/nowhere", {}, 404, None),
        ("/model", {}, 405, None),
    ],
)
def test_errors_are_json_that_names_the_field(api, path, body, status, field):
    response = api("post", path, body)
    assert (response.status_code, response.json()["errors"][0]["field"]) == (status, field)
