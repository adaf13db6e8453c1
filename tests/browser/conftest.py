import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import program
from tests.installation import PASSWORD

expect.set_options(timeout=20_000)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def visit():
    """Opens a window. A script error, a policy breach or a call to another host fails the test."""
    chromium, faults = program("chromium", "chromium-browser", "google-chrome"), []

    def opened(server, user=None, locale="en"):
        page = browser.new_context(base_url=server.url, locale=locale).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((server.url, "data:")) or faults.append(sent.url))
        if user:
            page.goto("/sign-in/")
            page.fill("[name=username]", user)
            page.fill("[name=password]", PASSWORD)
            page.click("main button")
            page.wait_for_selector("#check-form")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield opened
        browser.close()
    assert faults == []
