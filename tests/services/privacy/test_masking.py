from dataclasses import replace

import pytest

from classifier.fields import BY_NAME
from classifier.learning import weights
from classifier.models import Lead, SiteField
from classifier.scoring.explanation import Word
from classifier.services.checking import checks
from classifier.services.privacy import masking
from classifier.templatetags.leadcheck import id_seen_by
from tests import samples
from tests.rules import add_rule
from tests.services.privacy.test_erasure import erase, tables_holding


@pytest.mark.parametrize(
    ("kind", "value", "shown"),
    [
        ("email", "li.wei@example.com", "••••••@example.com"),
        ("email", "not an address", "••••••"),
        ("email", "", ""),
        ("ip", "192.0.2.1", "••••••"),
        ("id", "buyer-17", "buyer-17"),
        ("id", "13912345678", "139••••••78"),
        ("category", "AE", "AE"),
    ],
)
def test_a_site_field_is_masked_by_its_type(operator, reviewer, kind, value, shown):
    key = str(SiteField.objects.create(name="Buyer", type=kind).pk)
    lead = Lead.objects.create(product="pump", fields={key: value})
    assert masking.facts_for(operator.user, lead).fields == {key: shown}
    assert masking.facts_for(reviewer.user, lead).fields == {key: value}
    lead.submitted_by = operator.user
    assert masking.facts_for(operator.user, lead).fields == {key: value}


def test_the_value_of_a_deleted_field_is_hidden(operator):
    assert masking.facts_for(operator.user, Lead(fields={"9": "192.0.2.1"})).fields == {"9": "••••••"}


@pytest.mark.parametrize(
    ("written", "shown"),
    [("13912345678_20270104", "139••••••78_20270104"), ("RFQ-20270104-0001", "RFQ-20270104-0001")],
)
def test_an_id_is_masked_only_where_it_holds_a_phone(operator, written, shown):
    assert id_seen_by(Lead(external_id=written), operator.user) == shown


def test_a_typed_quantity_is_masked(operator):
    shown = masking.value_for(operator.user, Lead(), BY_NAME["quantity"], "ask 13912345678")
    assert shown == "ask 139••••••78"


def test_an_operator_reads_amounts_standards_and_dates(operator):
    details = "预算50000-80000元, 数量1000000个, GB/T 14976-2012, 2027-01-04"
    assert masking.facts_for(operator.user, Lead(details=details)).details == details


def test_the_table_of_words_does_not_spell_out_a_hidden_address(example, operator):
    lead = Lead(product="pump", details="write to quillon@example.com")
    [result] = checks.score([lead])
    words = tuple(Word(text, 1, 0, 1, 0, 1) for text in ("quillon", "to quillon", "pump"))
    result = replace(result, explanation=replace(result.explanation, words=words))
    assert [word.text for word in masking.result_for(operator.user, lead, result).explanation.words] == [
        "pump"
    ]


def test_no_page_or_export_shows_an_operator_what_is_personal(db, operator, reviewer):
    mail, address = (str(SiteField.objects.create(name=kind, type=kind).pk) for kind in ("email", "ip"))
    fields = {mail: "quillon@example.com", address: "203.0.113.77"}
    leads = [Lead(**lead) for lead in samples.made_up(240)]
    for lead in leads[::2]:
        lead.fields = fields if lead.label == "fake" else {mail: "a@example.org", address: "192.0.2.1"}
    Lead.objects.bulk_create(leads)
    weights.bring_up_to_date()
    lead = Lead(external_id="13912345678_1", product="pump", details="加微信 zyxwv_88", fields=fields)
    lead.quantity_text = "ask 13912345678"
    check, _ = checks.submit(lead)
    pages = ["/leads/", "/leads/export.csv", lead.get_absolute_url(), f"/checks/{check.pk}/", "/model/"]
    for client, expected in ((operator, False), (reviewer, True)):
        seen = "".join(client.get(page).getvalue().decode() for page in pages)
        for secret in ("quillon", "203.0.113", "12345678", "zyxwv"):
            assert (secret in seen) == expected, secret


@pytest.mark.parametrize("path", ["/score", "/score/batch"])
def test_a_score_token_gets_neither_other_numbers_nor_the_reason(example, api, path):
    add_rule(("phone", "13912345678 / 13711112222"), reason="cheated Acme")
    lead = {"product": "pump", "phone": "13912345678"}
    answer = api("post", path, {"leads": [lead]} if "batch" in path else lead, "score").content.decode()
    assert '"verdict":"fake"' in answer and "13912345678" in answer
    assert "13711112222" not in answer and "Acme" not in answer


def test_a_reason_that_quotes_a_site_field_is_masked_and_erased(operator, reviewer):
    key = str(SiteField.objects.create(name="Source", known_on_arrival=True).pk)
    Lead.objects.bulk_create(
        Lead(is_member=True, label=label, fields={key: value})
        for label, value in [("fake", "call 13912345678"), ("real", "x"), ("real", "x"), ("fake", "x")] * 60
    )
    weights.bring_up_to_date()
    check, _ = checks.submit(Lead(is_member=True, fields={key: "call 13912345678"}))
    pages = [f"/checks/{check.pk}/", check.lead.get_absolute_url(), "/leads/", "/model/"]
    assert "13912345678" in reviewer.get(pages[0]).context["view"].reasons()[0].text
    assert [page for page in pages if b"13912345678" in operator.get(page).content] == []
    erase("--phone", "13912345678")
    assert tables_holding("13912345678") == set() and reviewer.get(pages[0]).status_code == 200


def test_a_phone_stored_as_the_quantity_is_masked(operator, example):
    lead = Lead.objects.create(product="pump", quantity=13912345678)
    Lead.objects.create(product="pipe", quantity=12500000)
    export = b"".join(operator.get("/leads/export.csv").streaming_content).decode()
    for shown in (export, operator.get(lead.get_absolute_url()).text):
        assert "139••••••78" in shown and "13912345678" not in shown.replace(",", "")
    assert "12500000" in export


def test_a_blocked_phrase_does_not_spell_out_a_hidden_contact(operator, example):
    for phrase in ("quillon88", "代开发票"):
        add_rule(("phrase", phrase))
    lead = Lead.objects.create(product="pump", details="代开发票, 微信 quillon88")
    shown = masking.result_for(operator.user, lead, checks.score([lead])[0])
    assert {hit.value for hit in shown.hits if hit.kind == "phrase"} == {"••••••", "代开发票"}
