import pytest
from playwright.sync_api import expect

from tests import samples
from tests.browser.desk import start


@pytest.mark.parametrize(
    ("locale", "details", "quote"),
    [
        ("en", "Hello, Best Price click here. www.example.com", "Best Price click here"),
        ("zh-CN", "你好，厂家直销全网最低。电话13812345678", "厂家直销全网最低"),
    ],
)
def test_a_result_quotes_the_text_and_folds_the_jargon(installation, visit, locale, details, quote):
    page = visit(start(installation, samples.made_up(200)), "one", locale)
    page.set_viewport_size({"width": 375, "height": 800})
    page.fill("[name=details]", details)
    page.click("#check-form button")
    expect(page.locator(".reasons li").first).to_contain_text(f"“{quote}”")
    expect(page.locator(".details mark.fake.strong")).to_have_text(quote)
    expect(page.locator("#similar a")).to_have_count(3)
    expect(page.locator("#multiplication")).to_be_visible()
    expect(page.locator("#addends table").first).to_be_hidden()
    page.press("#addends summary", "Enter")
    expect(page.locator("#addends table").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
