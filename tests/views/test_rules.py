from classifier.models import Lead
from classifier.models.rules import Condition
from classifier.services.rules import blocking
from tests.rules import own_rules


def test_phones_and_domains_are_offered_but_no_placeholder(db):
    lead = Lead(phone="123456789 / 139 1234 5678", details="see shop.bad[.]com or t.me/easy, 13912345678")
    assert blocking.offers(lead) == [
        Condition("phone", "+8613912345678"),
        Condition("domain", "shop.bad.com"),
    ]


def test_only_an_admin_blocks(admin, reviewer):
    sent = {"block": "phone:+8613912345678"}
    assert reviewer.post("/review/block/1/", sent).status_code == 403
    assert "Blocked." in admin.post("/review/block/1/", sent).text
    assert "duplicate" in admin.post("/review/block/1/", sent).text
    undo = f"/review/unblock/{own_rules().get().pk}/"
    assert reviewer.post(undo).status_code == 403
    assert "undone" in admin.post(undo).text and not own_rules()


def test_a_block_that_would_hit_real_buyers_asks_first(admin):
    Lead.objects.create(product="water pump", label="real")
    assert "Real buyers that it would hit: 1" in admin.post("/review/block/1/", {"block": "phrase:pump"}).text
    assert not own_rules()
    admin.post("/review/block/1/", {"block": "phrase:pump", "confirmed": "on"})
    assert own_rules().get().conditions == (Condition("phrase", "pump"),)


def test_too_long_a_phrase_is_refused(admin):
    assert "at most 300" in admin.post("/review/block/1/", {"block": "phrase:" + "a" * 301}).text
