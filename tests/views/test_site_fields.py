import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifier.models import Lead, SiteField
from classifier.services.site import site_fields

TYPES = {"Country": "category", "Age": "number", "Paid": "yes_no", "Mail": "email"}


@pytest.fixture
def keys(example):
    return {field.name: field.key for field in site_fields.add(list(TYPES.items()))}


def boxes(keys, **typed):
    return {f"field_{key}": typed.get(name, "") for name, key in keys.items()}


def listed(client, query):
    return [lead.product for lead in client.get("/leads/", query).context["page"].leads]


def test_a_blank_box_says_nothing_and_a_dash_is_an_empty_value(operator, keys):
    page = operator.post("/", {"product": "pump"} | boxes(keys, Country="-", Age="1,200"), follow=True)
    assert Lead.objects.latest("id").fields == {keys["Country"]: "", keys["Age"]: "1200"}
    assert "<dt>Country</dt><dd>left empty" in page.text and "<dt>Paid</dt>" not in page.text


def test_a_site_field_alone_can_be_checked(operator, keys):
    assert operator.post("/", boxes(keys, Paid="no")).status_code == 302
    assert operator.post("/", boxes(keys)).status_code == 200


def test_an_unreadable_value_is_shown_with_its_cause(operator, keys):
    form = operator.post("/", {"product": "pump"} | boxes(keys, Age="old")).context["form"]
    assert list(form.errors) == [f"field_{keys['Age']}"] and "Write a number" in str(form.errors)


def test_a_second_click_is_one_check_but_another_value_is_another(operator, keys):
    for country in ("AE", "AE", "CN"):
        operator.post("/", {"product": "pump", "nonce": "n"} | boxes(keys, Country=country))
    assert Lead.objects.filter(product="pump").count() == 2


def test_a_field_that_is_off_has_no_box_but_an_open_page_loses_nothing(operator, keys):
    SiteField.objects.filter(name="Country").update(is_on=False)
    assert "Country" not in operator.get("/").text
    operator.post("/", {"product": "pump"} | boxes(keys, Country="AE"))
    assert Lead.objects.latest("id").fields == {keys["Country"]: "AE"}


def test_values_and_the_typed_quantity_are_masked_for_other_operators(operator, reviewer, keys):
    own = boxes(keys, Mail="buyer77@example.com", Country="13900139000")
    result = reviewer.post("/", {"product": "pump", "quantity": "some, ask 13800138000"} | own).url
    lead = Lead.objects.latest("id")
    Lead.objects.filter(pk=lead.pk).update(queue_reason="doubtful")
    hidden = ("buyer77", "13900139000", "13800138000")
    for url in (result, lead.get_absolute_url(), "/review/"):
        assert all(text in reviewer.get(url, follow=True).text for text in hidden), url
    for url in (result, lead.get_absolute_url(), "/leads/"):
        assert not any(text in operator.get(url).text for text in hidden), url
    assert "some, ask" in operator.get(result).text


@pytest.fixture
def leads(keys):
    country, paid = keys["Country"], keys["Paid"]
    owns = {
        "pump": {country: "AE", paid: "yes"},
        "valve": {country: "AE", paid: "no"},
        "pipe": {country: "CN", paid: "yes"},
        "box": {country: "", paid: ""},
    }
    Lead.objects.bulk_create(Lead(product=product, fields=own) for product, own in owns.items())


@pytest.mark.parametrize(
    ("chosen", "words", "found"),
    [
        ({"Country": "AE"}, "", ["valve", "pump"]),
        ({"Country": "ae", "Paid": "yes"}, "", ["pump"]),
        ({"Paid": "yes"}, "pipe", ["pipe"]),
        ({"Country": "-"}, "", ["box"]),
        ({"Paid": "-"}, "", ["box"]),
        ({"Country": "yes"}, "", []),
    ],
)
def test_the_list_and_its_export_are_filtered_by_site_fields(operator, keys, leads, chosen, words, found):
    query = boxes(keys, **chosen) | {"q": words}
    assert listed(operator, query) == found
    assert len(b"".join(operator.get("/leads/export.csv", query)).splitlines()) == 1 + len(found)


def test_only_yes_no_and_category_fields_are_filters(operator, keys, leads):
    page = operator.get("/leads/")
    assert [box.label for box in page.context["form"].site_boxes()] == ["Country", "Paid"]
    assert '<option value="AE">' in page.text
    refused = operator.get("/leads/export.csv", boxes(keys, Mail="buyer@example.com"))
    assert refused.status_code == 400 and "deleted or retyped" in refused.text


def test_a_retyped_field_finds_its_old_values(operator, keys):
    Lead.objects.create(product="pump", fields={keys["Age"]: "3"})
    listed(operator, {"q": "pump"})
    row = SiteField.objects.get(name="Age")
    row.type = "category"
    site_fields.save(row)
    assert listed(operator, boxes(keys, Age="3")) == ["pump"]


def test_twenty_fields_cost_a_page_no_more_queries_than_four(operator, keys):
    def queries(keys):
        lead = Lead.objects.create(product="pump", fields=dict.fromkeys(keys, "1"))
        urls = ("/", "/leads/", lead.get_absolute_url())
        for _ in ("warming up", "counted"):
            with CaptureQueriesContext(connection) as made:
                assert {operator.get(url).status_code for url in urls} == {200}
        return len(made)

    few = queries(keys.values())
    more = site_fields.add([(f"Column {number}", "category") for number in range(16)])
    assert queries([*keys.values(), *(field.key for field in more)]) == few
