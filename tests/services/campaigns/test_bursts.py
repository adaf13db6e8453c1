from datetime import UTC, datetime, timedelta

import pytest

from classifier.services.campaigns import bursts, wording
from tests import samples
from tests.traffic import Traffic
from tests.traffic_words import CHINESE, ENGLISH

START = datetime(2027, 1, 1, tzinfo=UTC)


def found(leads, history, apart=timedelta(minutes=1)):
    """The places of each burst's leads."""
    present, past = (wording.read([lead["details"] for lead in some]) for some in (leads, history))
    posts = [
        bursts.Post(place, lead["phone"], START + place * apart, lead["product"], words)
        for place, (lead, words) in enumerate(zip(leads, present))
    ]
    return [sorted(burst.lead_ids) for burst in bursts.find(posts, past)]


@pytest.fixture(params=range(3))
def traffic(request):
    return Traffic(request.param)


def test_two_campaigns_at_once_are_told_apart(traffic):
    leads = [*traffic.ordinary(60), *traffic.campaign(20, ENGLISH), *traffic.campaign(20, CHINESE)]
    assert found(leads, traffic.history(500)) == [list(range(60, 80)), list(range(80, 100))]


def test_a_campaign_may_be_all_that_arrives(traffic):
    for language in (ENGLISH, CHINESE):
        [burst] = found(traffic.campaign(12, language), traffic.history(300))
        assert len(burst) >= 10


@pytest.mark.parametrize("past", ["like the traffic", "worded otherwise"])
def test_attacks_that_crowd_the_first_arrivals_do_not_hide_each_other(traffic, past):
    history = traffic.history(400) if past == "like the traffic" else samples.made_up(300)
    streams = {
        "ordinary": (traffic.ordinary(120), 0, 1),
        "copies": (traffic.copies(30), 0, 1),
        "campaign": (traffic.campaign(40, CHINESE), 0, 1),
    }
    names, leads = zip(*traffic.mixed(streams))
    early, late = ([names[at] for burst in found(leads[:n], history) for at in burst] for n in (60, 190))
    assert early.count("campaign") >= 0.8 * names[:60].count("campaign")
    assert "ordinary" not in early + late


def test_a_template_that_bunches_by_luck_is_no_campaign(traffic):
    form = "Kindly let us have your terms for the goods named above, with lead time and packing."
    leads = traffic.ordinary(80)
    for place in (57, 59, 61, 63, 68, 73):
        leads[place] |= {"details": form}
    assert found(leads, []) == []


def test_a_new_site_has_no_past_until_leads_have_come(traffic):
    assert found(traffic.campaign(30, ENGLISH), []) == []
    assert found(traffic.ordinary(200) + traffic.campaign(30, ENGLISH), []) == [list(range(200, 230))]


def test_a_history_worded_otherwise_does_not_make_everyday_wording_new(traffic):
    leads = traffic.ordinary(300)
    assert [found(leads[:count], samples.made_up(300)) for count in (20, 50, 300)] == [[], [], []]


def test_a_surge_of_one_product_is_honest(traffic):
    assert found(traffic.ordinary(60) + traffic.surge(60), traffic.history(500)) == []


def test_it_takes_many_contacts_within_a_day_and_wording_that_is_new(traffic):
    history, leads = traffic.history(500), traffic.campaign(20, CHINESE)
    assert found([lead | {"phone": str(place % 4)} for place, lead in enumerate(leads)], history) == []
    assert found(leads, history, apart=timedelta(hours=7)) == []
    assert found(leads, history + traffic.campaign(100, CHINESE)) == []
