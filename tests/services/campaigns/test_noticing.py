from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.evidence.batch import Batch, Facts
from classifier.learning import store
from classifier.models import Campaign, Chore, Lead, Member, Signature
from classifier.services.campaigns import matching, wording
from classifier.services.jobs import worker
from tests import samples
from tests.conftest import run
from tests.rules import add_rule
from tests.traffic_words import CHINESE, ENGLISH


def members():
    return sorted(Member.objects.values_list("lead_id", flat=True))


@pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_a_campaign_holds_those_that_passed_and_those_that_follow(site, language):
    site.send(site.traffic.ordinary(20))
    first = site.send(site.traffic.campaign(12, language))
    assert (Campaign.objects.get().kind, members()) == ("wording", first)
    assert Member.objects.filter(had_passed=True).exists()
    assert not Lead.objects.filter(pk__in=first, verdict="real").exists()

    assert all("campaign" in site.codes(lead) for lead in site.traffic.campaign(5, language))
    assert not any(site.codes(lead) for lead in site.traffic.ordinary(16))
    later = site.send(site.traffic.campaign(5, language))
    assert (Campaign.objects.count(), members()) == (1, first + later)


def test_the_worker_keeps_watch(site):
    for lead in site.traffic.campaign(12, ENGLISH):
        site.api("post", "/leads", lead)
    worker.catch_up()
    assert Campaign.objects.get().members.count() == 12


def test_an_imported_history_is_no_campaign(site, tmp_path):
    run("import_leads", samples.write_csv(tmp_path / "leads.csv", site.traffic.campaign(30, ENGLISH)))
    site.send(site.traffic.ordinary(8))
    assert not Campaign.objects.exists()


def test_a_flood_includes_the_leads_from_before_its_rule_held_any(site):
    site.send(site.traffic.ordinary(8))
    flood = site.send(site.traffic.from_one_phone(8))
    assert (Campaign.objects.get().kind, members()) == ("contact", flood)


def test_an_allowed_buyer_whose_text_is_copied_is_no_member(site):
    buyer, *copies = site.traffic.copies(9)
    add_rule(("phone", buyer["phone"]), action="allow")
    ids = site.send([buyer | {"phone_verified": True}, *copies])
    assert members() == ids[1:]


def test_copies_of_old_wording_are_a_flood(site):
    details = (
        "Please send your best price. We need samples before the bulk order. Payment by letter of credit."
    )
    copies = site.send([site.traffic.request(product="gate valves", details=details) for _ in range(7)])
    assert (Campaign.objects.get().kind, members()) == ("copies", copies)


def test_a_campaign_takes_in_a_flood_that_is_part_of_it(site):
    flood = site.send([lead | {"phone": "13912345678"} for lead in site.traffic.campaign(7, ENGLISH)])
    others = site.send(site.traffic.campaign(10, ENGLISH))
    campaign = Campaign.objects.get(is_open=True)
    assert (campaign.kind, campaign.members.count()) == ("wording", len(flood + others))


def test_looking_again_changes_nothing(site):
    site.send(site.traffic.campaign(12, CHINESE))
    before = list(Member.objects.values_list())
    Chore.objects.all().delete()
    site.watch()
    assert list(Member.objects.values_list()) == before


def test_a_quiet_campaign_ends_only_once_its_leads_are_labelled(site):
    ids = site.send(site.traffic.campaign(12, ENGLISH))
    Campaign.objects.update(grown_at=timezone.now() - timedelta(days=8))
    for label, signatures in ((None, 1), ("fake", 0)):
        Lead.objects.filter(pk__in=ids).update(label=label)
        Chore.objects.filter(name="end campaigns").delete()
        site.watch()
        assert Signature.objects.count() == Campaign.objects.filter(is_open=True).count() == signatures


def test_scoring_asks_nothing_more_of_the_database(site, django_assert_num_queries):
    state, batch = store.poll(), Batch([Facts("valves")], "CN")
    matching.adjusted(state, batch, {})
    with django_assert_num_queries(0):
        assert matching.adjusted(state, batch, {}) == {}


def test_erasure_reaches_a_name_in_the_wording_and_a_floods_phone(site):
    signed = " Yours faithfully Quentin Oyelaran Vasquez Holdings"
    site.send([lead | {"details": lead["details"] + signed} for lead in site.traffic.campaign(12, ENGLISH)])
    site.send([site.traffic.request(phone="13912345678") for _ in range(7)])
    [name] = wording.read([signed])
    assert name.keys <= set(Signature.objects.get(campaign__kind="wording").keys)

    run("erase_contact", "--name", "Quentin Oyelaran Vasquez Holdings", "--phone", "13912345678", "--yes")
    assert name.keys.isdisjoint(Signature.objects.get(campaign__kind="wording").keys)
    assert Signature.objects.get(campaign__kind="contact").keys == []
    assert "campaign" in site.codes(*site.traffic.campaign(1, ENGLISH))
