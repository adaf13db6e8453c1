import pytest
from playwright.sync_api import expect

from tests.installation import PASSWORD


@pytest.fixture
def page(installation, visit):
    installation.add_users(one="OPERATOR", two="OPERATOR")
    return visit(installation.start(), "one")


def end_the_session(page):
    page.context.clear_cookies(name="leadcheck_session")


def sign_in_again(page, user="one"):
    page.fill("[name=username]", user)
    page.fill("[name=password]", PASSWORD)
    page.click("main button")
    page.wait_for_selector("#sign-out")


def test_typed_work_outlives_the_language_switch_and_the_session(installation, page):
    page.fill("[name=details]", "不锈钢管\n six metres")
    page.select_option("[name=is_member]", "yes")
    page.click("text=中文")
    expect(page.get_by_role("status")).to_contain_text("已保留")
    page.click("text=English")
    expect(page.get_by_role("status")).to_contain_text("has been kept")

    end_the_session(page)
    page.click("#check-form button")
    sign_in_again(page)
    expect(page.locator("[name=details]")).to_have_value("不锈钢管\n six metres")
    expect(page.locator("[name=is_member]")).to_have_value("yes")
    page.click("#check-form button")
    page.click("text=Disagree with this verdict?")
    expect(page.locator("[name=details]")).to_have_value("")

    page.fill("[name=note]", "a regular buyer")
    end_the_session(page)
    page.click("text=Send to review")
    sign_in_again(page)
    page.click("text=Send to review")
    expect(page.get_by_role("status")).to_contain_text("sent to the review queue")
    stored = "print(Lead.objects.count(), Dispute.objects.get().note)"
    assert installation.python(stored) == "1 a regular buyer"


def test_another_user_does_not_get_the_draft(page):
    page.fill("[name=phone]", "13800138000")
    end_the_session(page)
    page.click("#check-form button")
    sign_in_again(page, "two")
    page.wait_for_load_state()
    assert page.input_value("[name=phone]") == ""
    assert "138" not in page.evaluate("JSON.stringify(sessionStorage)")
