import re

from classifier.evidence.batch import Facts
from classifier.evidence.kinds import FIXED_TITLES
from classifier.models import Rule
from classifier.services.feed import reasons
from classifier.services.jobs import worker
from tests.installation import ROOT
from tests.rules import add_rule

LEAD = {"external_id": "a", "product": "pump", "details": "please quote FOB, test report required"}


def test_codes_are_the_strongest_few_and_never_ask_for_what_the_lead_has():
    terms = {"words": 1, "spelling": 4, "is_member": 9, "has_details": 2, "phone": 0.5, "quantity": 0.4}
    facts = Facts(is_member=True, has_details=False)
    assert reasons.codes("fake", "", [], terms, facts) == "content no_details contact"
    assert (
        reasons.codes("real", "", [], terms, facts)
        == reasons.codes("fake", "", [], {"words": 0.1}, facts)
        == ""
    )


def test_every_code_is_documented_translated_and_reachable():
    section = (ROOT / "docs/api.md").read_text().split("| Code |")[1].split("\n## ")[0]
    documented = re.findall(
        r"`(\w+)`", " ".join(line.split("|")[1] for line in section.splitlines()[2:] if line)
    )
    assert sorted(documented) == sorted(reasons.SENTENCES)
    assert not any(reason.zh.isascii() for reason in reasons.of_verdict("fake", " ".join(documented)))
    assert set(reasons._OF_TERMS) <= set(FIXED_TITLES) and set(Rule.Starter.values) <= set(reasons._OF_HITS)


def test_answers_and_events_carry_codes_that_give_no_rule_away(trained, api):
    assert api("post", "/leads", LEAD).json()["reasons"] == []
    cursor = api("get", "/decisions", {"limit": 1000}).json()["cursor"]
    add_rule(("phrase", "test report"), reason="private")
    worker.catch_up()
    blocked = api("post", "/score", LEAD).json()["reasons"]
    assert blocked == [
        {
            "code": "not_accepted",
            "en": "We could not accept this request.",
            "zh": "我们无法接受这条采购需求。",
        }
    ]
    labelled = api("put", "/leads/by-id/a/label", {"label": "fake", "reason": "duplicate"}, "label").json()
    feed = api("get", "/decisions", {"after": cursor}).json()["decisions"]
    assert [decision["reasons"] for decision in feed] == [blocked, labelled["reasons"]]
    assert labelled["reasons"][0]["code"] == "repeated"


def test_a_rescored_lead_has_the_reasons_of_its_score(trained, api):
    rule = add_rule(("phrase", "pump"), action="review")
    api("post", "/leads", LEAD | {"details": "best price, earn money fast, we supply all kinds"})
    rule.delete()
    worker.catch_up()
    event = api("get", "/decisions", {"limit": 1000}).json()["decisions"][-1]
    assert event["reasons"] == api("get", "/leads/by-id/a").json()["reasons"]
    assert "content" in [reason["code"] for reason in event["reasons"]]
