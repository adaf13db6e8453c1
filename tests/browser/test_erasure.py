import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

LEADS = """
SiteField.objects.create(name="E-mail", type="email")
Lead.objects.create(product="不锈钢管", details="304, 6 m", phone="13912345678", company="宏达钢铁")
Lead.objects.create(product="pump", details="ask 139 1234 5678 about " + "x" * 200)
from classifier.models.rules import Condition
Rule.objects.create(conditions=[Condition("phone", "13912345678 / 13711112222")], reason="made up")
"""


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_an_admin_sees_what_would_go_and_then_erases_it(installation, visit, locale):
    installation.add_users(boss="ADMIN")
    installation.python(LEADS)
    page = visit(installation.start(), "boss", locale)
    page.goto("/erase/")
    page.fill("[name=phone]", "139-1234-5678")
    page.keyboard.press("Enter")
    expect(page.locator("#job")).to_contain_text("宏达钢铁")
    assert [
        f["id"] for f in Axe().run(page).response["violations"] if f["impact"] in ("serious", "critical")
    ] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.check("[name=confirm]")
    page.click("#job button")
    expect(page.locator("#summary")).to_contain_text("2")
    assert installation.python("print(Rule.objects.get(starter='').conditions[0].value)") == "13711112222"
