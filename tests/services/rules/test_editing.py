from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.models import Rule, SiteField
from classifier.services import Refusal
from classifier.services.rules import editing
from tests.rules import add_rule, own_rules

pytestmark = pytest.mark.django_db
YESTERDAY = timezone.now() - timedelta(days=1)


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ([], "at least one"),
        ([("phone", "call me")], "Nothing could"),
        ([("company", "...")], "Nothing could"),
        ([("phrase", " ")], "Nothing could"),
        ([("is_member", "perhaps")], "Nothing could"),
        ([("p_fake", "over 80")], "Nothing could"),
        ([("quantity", "20 to 10")], "Nothing could"),
        ([("activity:phone_day", "over 100")], "Nothing could"),
        ([("activity:phone_day", "0.2 to 0.8")], "Nothing could"),
        ([("field:99", "AE")], "no longer exists"),
        ([("is_member", "yes"), ("is_member", "yes", True)], "at once"),
        ([("quantity", "under 5"), ("quantity", "over 9")], "at once"),
        ([("company", "Acme"), ("company", "Acme Two")], "at once"),
        ([("phrase", "pump", True), ("phrase", "PUMP")], "at once"),
    ],
)
def test_a_rule_that_can_never_match_is_refused(conditions, cause):
    with pytest.raises(Refusal, match=cause):
        add_rule(*conditions)
    assert not own_rules()


def test_an_expiry_in_the_past_is_refused():
    with pytest.raises(Refusal, match="in the past"):
        add_rule(("phrase", "pump"), expires_at=YESTERDAY)


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ([("phone", "13912345678 / 13711112222")], [("phone", "+86 139-1234-5678")]),
        ([("phrase", "代開發票")], [("phrase", "代开发票")]),
        ([("quantity", "5+")], [("quantity", "at least 5")]),
        ([("company", "Acme"), ("phrase", "pump")], [("phrase", "Pump"), ("company", "ACME.")]),
    ],
)
def test_a_duplicate_is_refused_until_the_first_has_expired(first, again):
    made = add_rule(*first)
    editing.save(made)
    with pytest.raises(Refusal, match=f"duplicate of rule {made.pk}"):
        add_rule(*again)
    add_rule(*again, action="review")
    add_rule(*again, ("is_member", "no"))
    Rule.objects.filter(pk=made.pk).update(expires_at=YESTERDAY)
    add_rule(*again)


@pytest.mark.parametrize(
    "condition",
    [
        ("company", "Acme"),
        ("phrase", "pump"),
        ("email", "li@good.com"),
        ("has_details", "yes"),
        ("is_member", "no"),
        ("phone", "13912345678", True),
        ("p_fake", "under 0.5"),
    ],
)
def test_allow_must_rest_on_what_cannot_be_typed(condition):
    with pytest.raises(Refusal, match="cannot simply type"):
        add_rule(condition, action="allow")
    account = SiteField.objects.create(name="Account", type="id")
    assert add_rule(condition, (f"field:{account.pk}", "u1"), action="allow").pk


def test_a_starter_rule_only_ever_reviews():
    starter = Rule.objects.get(starter="advert")
    starter.action = "block"
    with pytest.raises(Refusal, match="only sends leads to review"):
        editing.save(starter)
