import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import samples

PAGES = [
    "/",
    "/checks/1/",
    "/leads/",
    "/leads/1/",
    "/review/",
    "/overview/",
    "/model/",
    "/files/",
    "/files/1/",
    "/erase/",
]


@pytest.fixture
def server(installation, tmp_path):
    installation.add_users(boss="ADMIN")
    leads = samples.made_up(150) + samples.made_up(60, seed=1, labelled=False)
    installation.run("import_leads", samples.write_csv(tmp_path / "leads.csv", leads))
    return installation.start()


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_pages_pass_axe_and_fit_a_phone(server, visit, locale):
    page = visit(server, "boss", locale)
    page.fill("[name=details]", "加微信详聊, samples needed first")
    page.click("#check-form button")
    page.wait_for_selector("#waterfall")
    for url in [*PAGES, "/sign-in/"]:
        assert page.goto(url).ok
        page.set_viewport_size({"width": 1280, "height": 800})
        found = Axe().run(page).response["violations"]
        serious = [
            (fault["id"], fault["nodes"][0]["html"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]
        assert serious == [], url
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, url


def test_on_a_phone_the_result_comes_first_and_the_table_says_that_it_scrolls(server, visit):
    page = visit(server, "boss")
    page.fill("[name=product]", "pump")
    page.click("#check-form button")
    page.wait_for_selector("#verdict")
    expect(page.locator(".scroll-hint p")).to_be_hidden()
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".scroll-hint p")).to_be_visible()
    page.focus("#sign-out button")
    page.keyboard.press("Tab")
    assert page.locator("main :focus").count() == 1 and page.locator("#check-form :focus").count() == 0


def test_the_overviews_bars_are_links(server, visit):
    page = visit(server, "boss")
    page.goto("/overview/")
    page.locator(".bars .bar").first.click()
    page.wait_for_url("**/leads/?show=overturned_random")


def test_the_threshold_chooser_previews_and_suggests(installation, server, visit):
    page = visit(server, "boss")
    page.goto("/model/")
    before = page.inner_text("#preview")
    page.fill("[name=fake_threshold]", "0.999")
    expect(page.locator("#preview")).not_to_have_text(before, use_inner_text=True)
    page.fill("[name=real_threshold]", "10")
    page.fill("[name=fake_threshold]", "90")
    expect(page.locator("#preview .alert")).to_have_count(2)
    expect(page.locator("#preview .figures")).to_have_count(0)
    page.fill("[name=real_threshold]", "0.1")
    page.fill("[name=fake_threshold]", "0.999")
    for field in ("fake_threshold", "real_rejected"):
        page.press(f"[name={field}]", "Enter")
    expect(page.locator("[name=fake_threshold]")).not_to_have_value("0.999")
    assert installation.python("print(Settings.load().fake_threshold)") == "0.8"
    page.click("text=Save these thresholds")
    expect(page.get_by_role("status")).to_contain_text("saved")


def test_the_api_docs_work_offline(installation, visit):
    page = visit(installation.start())
    page.goto("/api/v1/docs")
    expect(page.locator(".opblock")).to_have_count(13)
