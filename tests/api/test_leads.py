import pytest

from classifier.api import schemas
from classifier.fields import PUBLIC_FIELDS
from classifier.models import Lead, SiteField
from classifier.services.site import site_fields

TYPES = {"Country": "category", "Age": "number", "Paid": "yes_no", "Buyer": "id", "IP": "ip"}
LEAD = {"external_id": "rfq-1", "product": "pump"}


@pytest.fixture(autouse=True)
def fields(example):
    site_fields.add(list(TYPES.items()))


def faults(answer):
    return {error["field"]: error["message"] for error in answer.json()["errors"]}


def stored(api, lead):
    found = api("get", f"/leads/{api('post', '/leads', lead).json()['id']}").json()
    return schemas.StoredLead.model_validate(found)


def test_site_fields_go_in_and_come_out_by_name(api):
    sent = {"country": " AE ", "Age": 1.5, "Paid": True, "Buyer": 2**63 + 1, "IP": "2001:DB8:0::1"}
    kept = {"Country": "AE", "Age": "1.5", "Paid": "yes", "Buyer": str(2**63 + 1), "IP": "2001:db8::1"}
    assert stored(api, LEAD | {"fields": sent}).fields == kept
    assert api("post", "/leads", LEAD | {"fields": kept}).status_code == 200


def test_null_says_nothing_and_empty_is_a_value(api):
    assert stored(api, {"fields": {"Country": "", "Age": None, "Paid": "no"}}).fields == {
        "Country": "",
        "Paid": "no",
    }
    assert api("post", "/score", {"fields": {"Age": None}}).status_code == 422


def test_a_renamed_field_keeps_its_values(api):
    lead = stored(api, LEAD | {"fields": {"Country": "AE"}})
    SiteField.objects.filter(name="Country").update(name="国家", is_on=False)
    assert api("get", f"/leads/{lead.id}").json()["fields"] == {"国家": "AE"}


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"Contry": "AE"}, "Its fields are: Country, Age"),
        ({"Contry": None}, "no such field"),
        ({"Age": "old"}, "Write a number"),
        ({"Age": True}, "Write a number"),
        ({"Age": float("nan")}, "finite"),
        ({"IP": "300.1.1.1"}, "IP address"),
        ({"Paid": "perhaps"}, "yes, no"),
        ({"Country": ["AE"]}, "single value"),
        ({"Country": "x" * 301}, "300"),
        ({"Country": "\ud800"}, "surrogate"),
        ({"Country": "AE", "COUNTRY": "CN"}, "twice"),
    ],
)
def test_a_fault_names_its_field_and_its_cause(api, own, cause):
    name = list(own)[-1]
    answer = api("post", "/leads", LEAD | {"fields": own})
    assert answer.status_code == 422 and cause in faults(answer)[f"fields.{name}"]
    batch = api("post", "/score/batch", {"leads": [LEAD, {"fields": own}]})
    assert list(faults(batch)) == [f"leads.1.fields.{name}"]
    assert not Lead.objects.filter(external_id="rfq-1").exists()


@pytest.mark.parametrize(
    ("again", "different"),
    [
        ({"fields": {"Country": "CN"}}, ["fields.Country"]),
        ({"fields": {"Country": ""}}, ["fields.Country"]),
        ({"fields": {"Age": 3}}, ["fields.Age"]),
        ({"quantity": "100-300"}, ["quantity"]),
        ({"fields": {}}, []),
    ],
)
def test_a_known_id_with_another_value_is_a_conflict(api, again, different):
    first = LEAD | {"quantity": "100-200", "fields": {"Country": "AE"}}
    api("post", "/leads", first)
    answer = api("post", "/leads", first | again)
    assert answer.status_code == (409 if different else 200)
    assert not different or list(faults(answer)) == ["external_id", *different]


def test_a_quantity_that_is_not_one_number_is_kept_as_text(api):
    lead = stored(api, LEAD | {"quantity": "100-200 pcs"})
    assert (lead.quantity, lead.quantity_text) == (None, "100-200 pcs")


def test_the_description_names_every_declared_field(client):
    described = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert list(described["LeadIn"]["properties"]) == [*PUBLIC_FIELDS, "fields"]
    assert {*PUBLIC_FIELDS, "fields"} <= set(described["StoredLead"]["required"])
