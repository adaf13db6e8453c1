import pytest
from playwright.sync_api import expect

from tests.browser.desk import press, settle, sit_down, start, stored
from tests.traffic import Traffic
from tests.traffic_words import CHINESE

HISTORY = 300


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_a_campaign_and_a_flood_are_each_decided_and_undone_by_one_key(installation, visit, locale, tmp_path):
    traffic = Traffic()
    server = start(installation, traffic.history(HISTORY), "--no-worker")
    token = installation.run("create_token", "site").split()[-1]
    for lead in (*traffic.campaign(12, CHINESE), *traffic.from_one_phone(8)):
        server.call("POST", "/api/v1/leads", token, lead)
    installation.run("worker", "--once")
    page = visit(server, "one", locale)
    page.goto("/overview/")
    expect(page.locator("#campaigns a")).to_have_count(2)
    page.screenshot(path=tmp_path / "overview.png")

    card = sit_down(page).locator("#card")
    expect(card).to_have_attribute("data-id", "c1")
    page.screenshot(path=tmp_path / "campaign.png")
    press(page, *"sufo")  # each before the server has answered the last
    settle(page)
    expect(page.locator("#campaign")).to_have_count(0)
    assert len(stored(installation)) == HISTORY + 12
    press(page, *"uu")
    settle(page)
    expect(card).to_have_attribute("data-id", "c1")
    assert len(stored(installation)) == HISTORY

    page.locator("[name=ticked]").first.press(" ")
    press(page, "1", "a")
    settle(page)
    expect(card).to_have_attribute("data-id", "c2")
    page.set_viewport_size({"width": 375, "height": 1100})
    page.screenshot(path=tmp_path / "flood.png")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    expect(page.locator("#problem")).to_be_hidden()
    labelled = {lead: label for lead, label in stored(installation).items() if lead > HISTORY}
    assert labelled == dict.fromkeys(range(HISTORY + 2, HISTORY + 13), ("fake", "advert", ""))
