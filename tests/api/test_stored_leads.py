from urllib.parse import quote

import pytest

from classifier.api import schemas
from classifier.learning import learner
from classifier.models import Check, Lead, SiteField
from classifier.services.jobs import worker
from classifier.services.review import queue
from tests.conftest import label_counts
from tests.rules import add_rule

HONEST = {"external_id": "a", "product": "steel pipe", "details": "please quote FOB, test report required"}
PHISHING = {"details": "best price click here, earn money fast, contact me on WhatsApp"}
URL = "/leads/by-id/a"


@pytest.fixture
def decisions(trained, api):
    """A lead has passed. Gives what the feed has said since."""
    assert api("post", "/leads", HONEST).json()["verdict"] == "real"
    cursor = api("get", "/decisions", {"limit": 1000}).json()["cursor"]

    def since():
        found = api("get", "/decisions", {"after": cursor}).json()["decisions"]
        return [(one["kind"], one["outcome"], one["source"]) for one in found]

    return since


@pytest.mark.parametrize(
    "key", ["13", "询盘/2026 #1?a=b&c", "100%2F", "x/label", "label", "a\nb", "/a//b/", "🙂\\"]
)
def test_any_id_can_be_read_edited_and_labelled(example, api, key):
    api("post", "/leads", {"external_id": "x", "product": "another"})
    number = api("post", "/leads", {"external_id": key, "product": "pump"}).json()["id"]
    url = f"/leads/by-id/{quote(key, safe='')}"
    assert api("patch", url, {"product": "valve"}).json()["id"] == number
    assert api("put", f"{url}/label", {"label": "fake"}, "label").json()["id"] == number
    lead = schemas.StoredLead.model_validate(api("get", url).json())
    assert (lead.external_id, lead.product, lead.outcome) == (key, "valve", "fake")


def test_an_edit_is_checked_afresh_and_keeps_the_earlier_check(decisions, api):
    edited = schemas.Edited.model_validate(api("patch", URL, PHISHING).json())
    assert (edited.check.verdict, edited.verdict, edited.outcome) == ("real", "fake", "fake")
    assert edited.product == "steel pipe" and decisions() == [("verdict", "fake", "model")]
    assert api("patch", URL, PHISHING | {"revision": 0}).json()["verdict"] == "fake"
    assert api("post", "/leads", HONEST | PHISHING).json()["verdict"] == "fake"
    assert Check.objects.count() == 2


def test_put_replaces_every_field_and_patch_only_those_sent(example, api):
    SiteField.objects.bulk_create([SiteField(name="Country"), SiteField(name="Channel")])
    own = {"Country": "AE", "Channel": "web"}
    api("post", "/leads", HONEST | {"quantity": "1-2", "is_member": True, "fields": own})
    lead = api("patch", URL, {"details": None, "quantity": 5, "fields": {"Channel": None}}).json()
    shown = ("details", "has_details", "quantity", "quantity_text", "is_member", "fields")
    assert [lead[name] for name in shown] == [None, None, 5, "", True, {"Country": "AE"}]
    lead = api("put", f"/leads/{lead['id']}", {"details": "3 kW, for a well"}).json()
    assert [lead[name] for name in shown] == ["3 kW, for a well", True, None, "", None, {}]


def test_new_text_on_a_real_lead_waits_for_a_person_and_is_not_learned(decisions, api, operator):
    before = label_counts()
    api("put", URL + "/label", {"label": "real"}, "label")
    edited = api("patch", URL, {"details": HONEST["details"] + ", samples needed first"}).json()
    assert edited["p_fake"] < 0.1 and [reason["code"] for reason in edited["reasons"]] == ["edited"]
    queue.dispute(Lead.objects.get(external_id="a"), operator.user, "")
    api("patch", URL, {"quantity": 5})
    worker.catch_up()
    assert decisions() == [("label", "real", "api"), ("label", "review", "edit")]
    assert Lead.objects.in_queue().filter(external_id="a").exists()
    assert label_counts() == before and learner.differences() == []
    add_rule(("phrase", "samples needed"))
    assert api("get", URL).json()["outcome"] == "fake"


@pytest.mark.parametrize("kind", ["category", "id"])
@pytest.mark.parametrize(
    ("value", "outcome"),
    [("Dubai", "real"), ("log in at http://pay.example.com/x", "review"), ("加微信 abc12345", "review")],
)
def test_a_link_or_contact_in_any_field_reopens_a_real_lead(example, api, kind, value, outcome):
    SiteField.objects.create(name="Port", type=kind)
    api("post", "/leads", HONEST | {"label": "real", "fields": {"Port": "Ningbo"}}, "label")
    assert api("patch", URL, {"fields": {"Port": value}}).json()["outcome"] == outcome


@pytest.mark.parametrize(
    ("label", "edit"),
    [
        ("real", {"phone_verified": True, "quantity": 9}),
        ("real", {"product": "steel  pipe"}),
        ("fake", PHISHING),
    ],
)
def test_other_edits_leave_a_label(decisions, api, label, edit):
    api("put", URL + "/label", {"label": label}, "label")
    assert api("patch", URL, edit).json()["outcome"] == label and len(decisions()) == 1
    assert Check.objects.count() == 2


@pytest.mark.parametrize(
    ("url", "edit", "scope", "status", "field"),
    [
        (URL, {"external_id": "b"}, "submit", 422, "external_id"),
        (URL, {"label": "real"}, "label", 422, "label"),
        (URL, {"fields": {"Nothing": 1}}, "submit", 422, "fields.Nothing"),
        (URL, {"product": None, "details": ""}, "submit", 422, None),
        (URL, {"product": "valve", "revision": 7}, "submit", 409, "revision"),
        (URL, {"product": "valve"}, "score", 403, None),
        (URL + "b", {"product": "valve"}, "submit", 404, "external_id"),
        (URL + "%00", {"product": "valve"}, "submit", 404, "external_id"),
    ],
)
def test_a_refused_edit_changes_nothing(example, api, url, edit, scope, status, field):
    api("post", "/leads", HONEST)
    answer = api("patch", url, edit, scope)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (status, field)
    assert (Lead.objects.get(external_id="a").revision, Check.objects.count()) == (0, 1)


def test_reading_a_lead_before_the_worker_has_agrees_with_the_feed(decisions, api):
    add_rule(("phrase", "steel pipe"))
    lead = api("get", URL).json()
    assert (lead["outcome"], lead["current"]["verdict"]) == ("fake", "fake")
    worker.catch_up()
    assert decisions() == [("verdict", "fake", "model")]


def test_an_imported_lead_is_followed_only_once_it_has_been_submitted(decisions, api):
    leads = [{"external_id": key, "product": "pump", "details": HONEST["details"]} for key in "bc"]
    Lead.objects.bulk_create(Lead(**lead) for lead in leads)
    assert api("post", "/leads", leads[0]).json()["verdict"] == "real"
    worker.catch_up()
    add_rule(("phrase", "pump"))
    worker.catch_up()
    assert Lead.objects.filter(label=None, verdict="fake").count() == 2
    assert decisions() == [("verdict", "fake", "model")]
