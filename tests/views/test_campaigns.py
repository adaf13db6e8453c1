import re

import pytest

from classifier.models import Campaign, Lead, Member
from classifier.services.campaigns import summaries
from tests.services.campaigns.site import Site
from tests.traffic_words import ENGLISH


@pytest.fixture
def site(api):
    return Site(api)


@pytest.fixture
def ids(site):
    return site.send(site.traffic.campaign(12, ENGLISH))


def form(client, unticked=()):
    """What the card on the desk's page would send."""
    page = client.get("/review/").text
    sent = dict(re.findall(r'name="(leads|newest|listed)" value="([^"]*)"', page))
    ticked = re.findall(r'name="ticked" value="(\d+)"', page)
    return sent | {"ticked": [one for one in ticked if int(one) not in unticked], "key": "step"}


def decide(client, label, unticked=()):
    return client.post("/review/label/", form(client, unticked) | {"label": label}).text


def undo(client):
    return client.post("/review/undo/", {"step": "step"}).text


def column(ids, name):
    return list(Lead.objects.filter(pk__in=ids).order_by("id").values_list(name, flat=True))


def test_the_desk_and_the_overview_show_one_item(ids, reviewer):
    page = reviewer.get("/review/").text
    assert "Leads: 12" in page and "Passed before it was noticed" in page
    assert all(re.sub(r"<[^>]+>", "", one) for one in re.findall(r"<li><mark.*?</li>", page))
    assert len(re.findall("<li><mark", page)) == 4
    campaign = Campaign.objects.get()
    assert [card["id"] for card in reviewer.post("/review/steps/").json()["cards"]] == [f"c{campaign.pk}"]
    assert campaign.get_absolute_url() in reviewer.get("/overview/").text


def test_one_step_labels_all_but_the_unticked_and_one_undoes_it(ids, reviewer, monkeypatch):
    monkeypatch.setattr(summaries.summary, "__defaults__", (4,))  # the unlisted are labelled too
    page = decide(reviewer, "fake", unticked=ids[:1])
    assert "11 leads labelled" in page and f'data-id="{ids[0]}"' in page
    assert column(ids, "label") == [None] + ["fake"] * 11
    assert 'id="campaigns"' not in reviewer.get("/overview/").text
    assert "Leads: 12" in undo(reviewer)
    assert column(ids, "label") == [None] * 12


def test_leads_that_came_after_the_card_was_shown_are_left_for_another_look(site, ids, reviewer):
    seen = form(reviewer)
    later = site.send(site.traffic.campaign(3, ENGLISH))
    assert "Leads: 3" in reviewer.post("/review/label/", seen | {"label": "fake"}).text
    assert column(later, "label") == [None] * 3


def test_fine_releases_them_and_stops_the_alarm_until_it_is_undone(site, reviewer):
    fee = " A registration fee must be paid by the supplier before the contract is signed."
    leads = [lead | {"details": lead["details"] + fee} for lead in site.traffic.campaign(25, ENGLISH)]
    ids = site.send(leads[:12])
    assert set(site.codes(leads[-1])) == {"advance_fee", "campaign"}

    assert "11 leads released" in decide(reviewer, "fine", unticked=ids[:1])
    assert site.codes(leads[-1]) == []
    assert "real" in column(ids, "verdict") and column(ids, "label") == [None] * 12
    assert column(ids[:1], "queue_reason") == ["disputed"]
    site.send(leads[12:])
    assert not Campaign.objects.filter(is_open=True).exists()

    undo(reviewer)
    assert "campaign" in site.codes(leads[-1])
    assert "real" not in column(ids, "verdict") and "disputed" not in column(ids, "queue_reason")


@pytest.mark.parametrize("label", ["fine", "real"])
def test_a_flood_found_honest_stops_only_its_own_alarm(site, reviewer, label):
    one, other = site.traffic.from_one_phone(9), site.traffic.from_one_phone(9)
    site.send(one[:8] + other[:8])
    assert one[0]["phone"] in re.search('id="shared".*', reviewer.get("/review/").text)[0]
    decide(reviewer, label)
    assert (site.codes(one[8]), site.codes(other[8])) == ([], ["flood"])


def test_a_campaign_is_with_one_reviewer(ids, reviewer, admin):
    seen = form(reviewer)
    assert 'id="card"' not in admin.get("/review/").text
    assert "Conflict" in admin.post("/review/label/", seen | {"label": "fake"}).text
    assert column(ids, "label") == [None] * 12
    reviewer.post("/review/skip/", seen)
    assert "Leads: 12" in admin.get("/review/").text


def test_with_nothing_ticked_nothing_is_saved(ids, reviewer):
    assert "No lead is ticked" in decide(reviewer, "fake", unticked=ids)
    assert not Member.objects.filter(is_unticked=True).exists()


def test_an_operator_decides_nothing(ids, reviewer, operator):
    assert operator.post("/review/label/", form(reviewer) | {"label": "fine"}).status_code == 403
