import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

FIELDS = "/admin/classifier/sitefield/"
TYPES = {"国家": "category", "Account age (days)": "number", "Paid before": "yes_no", "Mail": "email"}


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.set_viewport_size({"width": 1280, "height": 800})


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_a_field_is_added_used_and_deleted_on_a_running_site(installation, visit, locale):
    installation.add_users(boss="ADMIN")
    page = visit(installation.start(), "boss", locale)
    for name, kind in TYPES.items():
        page.goto(FIELDS + "add/")
        page.fill("[name=name]", name)
        page.select_option("[name=type]", kind)
        page.click("[name=_save]")

    page.goto("/")
    page.fill("[name=product]", "pump")
    page.fill("[name=quantity]", "100-200 pcs")
    page.get_by_label("国家").fill("阿联酋")
    page.get_by_label("Account age").fill("-")
    page.get_by_label("Paid before").select_option("no")
    page.click("#check-form button")
    expect(page.locator(".facts")).to_contain_text("阿联酋")
    expect(page.locator(".facts")).to_contain_text("100-200 pcs")
    assert_accessible(page)

    page.goto("/leads/")
    page.get_by_label("国家").fill("阿联酋")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#leads tbody tr")).to_have_count(1)
    assert_accessible(page)
    lead = page.locator("#leads tbody a").first.get_attribute("href")

    page.goto(FIELDS + "1/delete/")
    expect(page.locator("#what-goes")).to_contain_text("国家")
    with page.expect_navigation():
        page.click("#content [type=submit]")
    page.goto(lead)
    expect(page.locator(".facts")).not_to_contain_text("阿联酋")
