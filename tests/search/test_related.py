import pytest

from classifier.models import Lead
from classifier.models.site_fields import SiteField
from classifier.search import related

pytestmark = pytest.mark.django_db


def groups(first, second):
    Lead.objects.create(**{"product": "valve"} | second)
    return [group.by for group in related.related_to(Lead.objects.create(**{"product": "pump"} | first))]


@pytest.mark.parametrize(
    ("first", "second", "by"),
    [
        ({"phone": "010-62345678 13912345678"}, {"details": "一三九一二三四五六七八"}, "phone"),
        ({"details": "a.bad[.]com"}, {"details": "https://b.bad.com/x"}, "domain"),
        ({"details": "Li@qq.com"}, {"company": "li(at)qq.com"}, "email"),
        ({"details": "➕V abc123"}, {"phone": "微信：ABC123"}, "messenger"),
        ({"company": "Acme Co., Ltd."}, {"company": "Асmе Co.,Ltd"}, "company"),
    ],
)
def test_a_shared_contact_links_leads(first, second, by):
    assert groups(first, second) == [by]


@pytest.mark.parametrize(
    "lead",
    [
        *[{"phone": phone} for phone in ("0", "1", "00000000000", "123456789")],
        *[{"company": name} for name in ("个人", "N/A", "[erased]", "无")],
        {"product": "[erased]", "details": "[erased]"},
    ],
)
def test_a_placeholder_links_nobody(lead):
    assert groups(lead, lead) == []


def test_a_shared_provider_links_nobody():
    assert groups({"details": "li@qq.com t.me/abc"}, {"details": "wang@qq.com t.me/xyz"}) == []


@pytest.mark.parametrize(
    ("kind", "value", "links"),
    [
        ("id", "7", True),
        ("ip", "203.0.113.9", True),
        ("id", "N/A", False),
        ("ip", "0.0.0.0", False),
        ("category", "AE", False),
    ],
)
def test_a_sites_linking_fields(kind, value, links):
    key = str(SiteField.objects.create(name="Buyer", type=kind).pk)
    assert groups({"fields": {key: value}}, {"fields": {key: value}}) == [f"field_{key}"] * links


def test_a_group_of_any_size_gives_its_open_leads():
    lead, _labelled, *others = Lead.objects.bulk_create(
        Lead(details="the very same long advert", phone="13912345678", label="fake" if n == 1 else None)
        for n in range(72)
    )
    ids = [other.pk for other in reversed(others)]
    assert related.members(lead, "phone") == related.members(lead, "text") == related.Members(ids, True)
    assert related.members(lead, "phone", 5) == related.Members(ids[:5], False)
    assert related.members(lead, "company").ids == []
