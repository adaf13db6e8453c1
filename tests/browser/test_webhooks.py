import pytest
from playwright.sync_api import expect

from tests.installation import wait_for
from tests.receiver import Receiver


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_an_admin_adds_tests_replays_and_changes_the_secret(installation, visit, tmp_path, locale):
    installation.add_users(boss="ADMIN")
    installation.python("Lead.objects.create(product='pump', label='real')")
    page = visit(installation.start("--processes", 1), "boss", locale)
    with Receiver() as receiver:
        page.goto("/admin/classifier/webhook/add/")
        page.fill("[name=url]", receiver.url)
        page.click("[name=_save]")
        secret = page.inner_text("#secret")
        page.click("form[action$='/test/'] [type=submit]")
        expect(page.locator(".messagelist .success")).to_be_visible()
        assert receiver.messages[0].verified(secret)["type"] == "test"

        receiver.answer = 503
        page.fill("[name=since]", "2020-01-01")
        page.click("form[action$='/replay/'] [type=submit]")
        wait_for(lambda: len(receiver.decisions(secret)) > 1)
        page.click("form[action$='/secret/'] [type=submit]")
        expect(page.locator("#secret")).not_to_have_text(secret)
        expect(page.locator(".field-error")).to_contain_text("HTTP 503")
        page.screenshot(path=tmp_path / "webhook.png", full_page=True)
        page.set_viewport_size({"width": 375, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
