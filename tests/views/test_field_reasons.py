"""What the pages say of a site's own fields. The leads are made up."""

import random

import pytest

from classifier.models import Lead, SiteField
from classifier.services.jobs import worker
from tests import samples
from tests.conftest import run


@pytest.fixture
def history(db, tmp_path):
    draw = random.Random(0)
    leads = [
        {
            "product": "pump",
            "Account age": draw.choice([0, 1] if (draw.random() < 0.8) == is_fake else [30, 90, 400]),
            "Refund reason": "unreachable" if is_fake else "",
            "label": "fake" if is_fake else "real",
        }
        for is_fake in [True, False, False] * 60
    ]
    run("import_leads", samples.write_csv(tmp_path / "history.csv", leads), "--add-fields")
    return [lead["label"] for lead in leads if lead["Account age"] < 2]


def terms(api):
    lead = {"product": "pump", "fields": {"Account age": 1, "Refund reason": ""}}
    return api("post", "/score", lead).json()["evidence"]["terms"]


def test_a_field_is_a_reason_with_its_counts(history, api, operator):
    stored = api("post", "/leads", {"product": "pump", "fields": {"Account age": 1}}).json()
    reason = f"Account age under 2: {history.count('fake')} of 60 fakes, {history.count('real')} of 120 real"
    assert reason in operator.get(f"/leads/{stored['id']}/").text


def test_a_giveaway_is_learned_once_it_is_confirmed(history, api, operator):
    assert "fields.Refund reason" not in terms(api) and "gives the label away" in operator.get("/model/").text
    SiteField.objects.filter(name="Refund reason").update(known_on_arrival=True)
    worker.catch_up()
    assert (
        terms(api)["fields.Refund reason"] < -1 and "gives the label away" not in operator.get("/model/").text
    )


def test_the_model_page_says_what_a_field_adds_and_when_it_stops_coming(history, operator):
    [age, _] = operator.get("/model/").context["fields"]
    assert (age.state, age.sent) == ("Learned", 1) and age.share > 0.1
    Lead.objects.bulk_create(Lead(product="pump") for _ in range(100))
    assert "New leads have stopped sending it" in operator.get("/model/").text


def test_evaluate_says_the_same_of_each_field(history):
    text = run("evaluate")[0]
    assert "Account age: +" in text and "Refund reason: Not learned" in text
