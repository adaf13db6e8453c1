import pytest

from classifier.models import Lead, SiteField
from classifier.services import Refusal
from classifier.services.checking import checks
from tests.models.test_lexicon import OTHER_SCRIPTS
from tests.rules import add_rule, own_rules

pytestmark = pytest.mark.django_db


def result_for(fields=(), **lead):
    keys = {row.name: str(row.pk) for row in SiteField.objects.all()}
    return checks.score([Lead(fields={keys[name]: fields[name] for name in fields}, **lead)])[0]


def hits(kind, value, **lead):
    own_rules().delete()
    SiteField.objects.get_or_create(name="Mail", type="email")
    made = add_rule((kind, value))
    return [hit.value for hit in result_for(**lead).hits if hit.rule == made.pk]


@pytest.mark.parametrize(
    ("kind", "value", "lead"),
    [
        ("phone", "139 1234 5678", {"phone": "010-62345678 13912345678"}),
        ("phone", "13912345678", {"company": "宏达一三九一二三四五六七八"}),
        ("phone", "13912345678", {"external_id": "13912345678_20270104"}),
        ("domain", "bad.com", {"details": "see shop.bad[.]com"}),
        ("domain", "*.bad.store", {"details": "https://bad.store/x"}),
        ("domain", "bad.com", {"fields": {"Mail": "li@bad.com"}}),
        ("email", "Li@Bad.com", {"details": "li(at)bad.com"}),
        ("messenger", "@Easy_Cash", {"details": "t.me/easy_cash"}),
        ("messenger", "88886666", {"phone": "13912345678 QQ 88886666"}),
        ("messenger", "13912345678", {"details": "微信139-1234-5678"}),
        ("company", "Acme Co., Ltd.", {"company": "Асmе Co.,Ltd"}),
        ("phrase", "代开发票", {"product": "代 开 发 票"}),
        *[("phrase", word, {"details": sentence}) for word, sentence in OTHER_SCRIPTS],
    ],
)
def test_a_rule_hits_however_the_lead_writes_it(kind, value, lead):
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
    with pytest.raises(Refusal, match="Nothing could ever match"):
        hits(kind, value)
