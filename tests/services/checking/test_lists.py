import pytest
from django.core.exceptions import ValidationError

from classifier.evidence.batch import Facts
from classifier.fields import site_field
from classifier.models import ListEntry
from classifier.services.checking.lists import Lists
from tests.models.test_lexicon import OTHER_SCRIPTS

pytestmark = pytest.mark.django_db


def hits(kind, value, external_id=None, **lead):
    ListEntry.objects.all().delete()
    entry = ListEntry(kind=kind, value=value, reason="why")
    entry.full_clean()
    entry.save()
    return [
        hit.value for hit in Lists("CN").hits(Facts(**lead), external_id, [site_field("1", "Mail", "email")])
    ]


@pytest.mark.parametrize(
    ("kind", "value", "lead"),
    [
        ("phone", "139 1234 5678", {"phone": "010-62345678 13912345678"}),
        ("phone", "13912345678", {"company": "宏达一三九一二三四五六七八"}),
        ("phone", "13912345678", {"external_id": "13912345678_20270104"}),
        ("domain", "bad.com", {"details": "see shop.bad[.]com"}),
        ("domain", "*.bad.store", {"details": "https://bad.store/x"}),
        ("domain", "bad.com", {"fields": {"1": "li@bad.com"}}),
        ("email", "Li@Bad.com", {"details": "li(at)bad.com"}),
        ("messenger", "@Easy_Cash", {"details": "t.me/easy_cash"}),
        ("messenger", "88886666", {"phone": "13912345678 QQ 88886666"}),
        ("messenger", "13912345678", {"details": "微信139-1234-5678"}),
        ("company", "Acme Co., Ltd.", {"company": "Асmе Co.,Ltd"}),
        ("phrase", "代开发票", {"product": "代 开 发 票"}),
        *[("phrase", word, {"details": sentence}) for word, sentence in OTHER_SCRIPTS],
    ],
)
def test_an_entry_hits_however_the_lead_writes_it(kind, value, lead):
    assert hits(kind, value, **lead) == [value]
    assert hits(kind, value, product="pump", details="notbad.com li@bad.org 微信easy_cash2") == []


def test_a_blocked_host_does_not_block_its_neighbours():
    assert hits("domain", "https://forms.example.com/x", details="drive.example.com") == []


def test_a_hit_names_only_the_number_that_hit():
    assert hits("phone", "13900139000 / 139-1234-5678", phone="13912345678") == ["139-1234-5678"]


@pytest.mark.parametrize(
    ("kind", "value"), [("domain", "bad"), ("email", "bad.com"), ("messenger", "two words")]
)
def test_a_value_that_is_not_of_its_kind_is_refused(kind, value):
    with pytest.raises(ValidationError, match="Nothing could ever match"):
        hits(kind, value)
