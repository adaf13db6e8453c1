import pytest

from classifier.models import Lead, Rule, Settings, SiteField
from classifier.services import Refusal
from classifier.services.checking import checks
from classifier.services.rules import editing, matching
from tests.models.test_lexicon import OTHER_SCRIPTS
from tests.rules import add_rule, own_rules, rule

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
        ("phrase", "easy money", {"company": "Еаsy Mоnеy Ltd"}),
        ("phrase", "💰💰", {"details": "join 💰💰 now"}),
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


def site(name, type):
    return f"field:{SiteField.objects.create(name=name, type=type).pk}"


def is_hit(made, **lead):
    return made.pk in [hit.rule for hit in result_for(**lead).hits]


@pytest.mark.parametrize(
    ("type", "value", "meeting", "others"),
    [
        ("category", "United  Arab Emirates", ["UNITED ARAB EMIRATES"], ["Arab"]),
        ("yes_no", "是", ["yes"], ["no"]),
        ("id", "u-17", ["u-17"], ["U-17", "u-170"]),
        ("number", "1,200", ["1200", "1200.0"], ["12"]),
        ("number", "-5 to 10", ["-5", "10"], ["10.5"]),
        ("number", "under 3", ["2.9"], ["3"]),
        ("email", "Li@Bad.com", ["li@bad.com"], ["wu@bad.com"]),
        ("email", "@bad.com", ["li@BAD.com", "li@mx.bad.com"], ["li@notbad.com", "bad.com@good.com"]),
        ("ip", "203.0.113.0/25", ["203.0.113.127", "::ffff:203.0.113.9"], ["203.0.113.128", "cb00:7100::"]),
        ("ip", "203.0.*", ["203.0.9.9"], ["203.1.0.0"]),
        ("ip", "2001:db8::/32", ["2001:DB8:1::7"], ["2001:db9::"]),
        ("ip", "203.0.113.9", ["203.0.113.9"], ["203.0.113.90"]),
    ],
)
def test_a_site_field_is_tested_as_its_type_says(type, value, meeting, others):
    field = site("Own", type)
    having, lacking = (add_rule((field, value, negated), action="review") for negated in (False, True))
    for text in (*meeting, *others, ""):
        found = is_hit(having, fields={"Own": text}), is_hit(lacking, fields={"Own": text})
        assert found == (text in meeting, text in others), text


def test_all_conditions_must_hold(trained):
    made = add_rule(
        ("phrase", "pump"),
        ("phrase", "seal", True),
        ("is_member", "no"),
        ("cue:link", "yes"),
        ("quantity", "100 or more"),
        ("p_fake", "0 to 100%"),
    )
    lead = {"product": "pump", "details": "www.a.com", "is_member": False, "quantity": 100}
    assert is_hit(made, **lead)
    changes = {"product": "pipe", "company": "Seal Co", "is_member": None, "details": "", "quantity": 99}
    assert not any(is_hit(made, **lead | {name: value}) for name, value in changes.items())


def test_a_provisional_p_fake_meets_no_condition(example):
    assert not is_hit(add_rule(("p_fake", "0 or more")), product="pump")


def test_a_rule_stops_when_switched_off_or_when_its_field_is_deleted():
    made = add_rule((site("Country", "category"), "AE", True), ("phrase", "pump"))
    other = add_rule(("phrase", "pump"))
    SiteField.objects.all().delete()
    assert is_hit(other, product="pump") and not is_hit(made, product="pump")
    Rule.objects.update(is_on=False)
    assert not result_for(product="pump").hits


def test_keys_follow_the_phone_region():
    made = add_rule(("phone", "020 7946 0000"))
    Settings.objects.update(phone_region="GB")
    assert is_hit(made, phone="+442079460000")
    editing.renew_keys()
    assert own_rules().get().keys == "+442079460000" and is_hit(made, phone="+442079460000")


def test_only_the_rules_that_a_lead_has_a_key_of_are_read(monkeypatch):
    Rule.objects.all().delete()
    rules = [rule(("phone", f"1391234{number:04}")) for number in range(50)]
    rules += [rule(("phrase", f"offer {number}")) for number in range(50)]
    assert not editing.faults(rules)
    Rule.objects.bulk_create(rules)
    read, criteria = [], matching.criteria
    monkeypatch.setattr(matching, "criteria", lambda one, known: read.append(one) or criteria(one, known))
    assert len(result_for(product="offer 7", phone="13912340003").hits) == len(read) == 2
