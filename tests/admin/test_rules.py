import pytest

from classifier.models import Lead, Rule
from tests.rules import add_rule, own_rules

ADD = "/admin/classifier/rule/add/"


def form(*conditions, **fields):
    sent = {"name": "Pumps", "action": "block", "is_on": "on", "conditions-INITIAL_FORMS": 0} | fields
    for row, (field, value) in enumerate(conditions):
        sent |= {f"conditions-{row}-field": field, f"conditions-{row}-value": value}
    return sent | {"conditions-TOTAL_FORMS": len(conditions)}


def test_a_rule_is_saved_only_after_its_own_trial(admin):
    real, fake, recent, _other = Lead.objects.bulk_create(
        [*(Lead(product="pump", label=label) for label in ("real", "fake", None)), Lead(product="pipe")]
    )
    page = admin.post(ADD, form(("phrase", "pump")))
    assert page.context["adminform"].form.tried.examples == [real, recent, fake]
    assert "Real buyers hit: 1 of the newest 1" in page.text and "3 of the newest 4" in page.text
    seal = page.context["adminform"].form.seal
    admin.post(ADD, form(("phrase", "pipe"), tried=seal))
    assert not own_rules()
    admin.post(ADD, form(("phrase", "pump"), tried=seal))
    assert own_rules().get().added_by == admin.user


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (form(("phone", "none")), "Nothing could ever match"),
        (form(("", "pump")), "Choose what to test"),
        (form(("company", "Acme"), action="allow"), "cannot simply type"),
        (form(*[("phrase", "pump")] * 21), "at most 20"),
        ({"name": "Pumps", "action": "block"}, "Correct the conditions"),
    ],
)
def test_a_fault_is_named(admin, sent, cause):
    assert cause in admin.post(ADD, sent).text


def test_a_starter_rule_is_edited_but_never_blocks(admin):
    starter = Rule.objects.get(starter="copied_text")
    url, condition = f"/admin/classifier/rule/{starter.pk}/change/", ("activity:copies_day", "3+")
    assert "only sends leads to review" in admin.post(url, form(condition)).text
    assert admin.post(url, form(condition, action="review", name="Twins")).status_code == 302
    assert Rule.objects.get(pk=starter.pk).title == "Twins"


def test_a_duplicate_is_not_switched_on(admin):
    off = [add_rule(("phrase", word), is_on=False).pk for word in ("pump", "pipe")]
    add_rule(("phrase", "pump"))
    page = admin.post(
        "/admin/classifier/rule/", {"action": "switch_on", "_selected_action": off}, follow=True
    )
    assert "switched on: 1" in page.text and "duplicate of rule" in page.text


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("13912345678", ["phone"]),
        ("1234-56", ["phone"]),
        ("https://shop.bad.com/x", ["domain"]),
        ("代開發票", ["phrase"]),
        ("发票", ["phrase"]),
        ("invoices", ["phrase"]),
        ("advert", ["wording:advert"]),
        ("13900139000", []),
    ],
)
def test_rules_are_found_in_any_spelling(admin, query, found):
    add_rule(("phone", "010-62345678 / +86 139-1234-5678"))
    add_rule(("domain", "bad.com"))
    add_rule(("phrase", "代开发票"), reason="sells invoices")
    page = admin.get("/admin/classifier/rule/", {"q": query})
    assert [one.conditions[0].field for one in page.context["cl"].result_list] == found
