import pytest
from playwright.sync_api import expect

WORDS = {
    "en": ["No lead in the month before", "Earlier leads with this phone"],
    "zh-CN": ["此前一个月内，没有", "此前同一电话的线索"],
}


@pytest.mark.parametrize("locale", WORDS)
def test_a_result_says_how_many_came_before(installation, visit, tmp_path, locale):
    nothing, same_phone = WORDS[locale]
    installation.add_users(boss="ADMIN")
    page = visit(installation.start(), "boss", locale)
    page.set_viewport_size({"width": 375, "height": 800})
    for expected in (nothing, same_phone):
        page.goto("/")
        page.fill("[name=product]", "water pump")
        page.fill("[name=phone]", "13912345670")
        page.click("#check-form button")
        expect(page.locator("#activity")).to_contain_text(expected)
    expect(page.locator("#activity tbody tr").first.locator("td")).to_have_text(["1"] * 3)
    page.locator(".panel:has(#activity)").screenshot(path=tmp_path / "activity.png")
