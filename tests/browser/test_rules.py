import pytest
from playwright.sync_api import expect

from tests import samples
from tests.browser import desk

WORDS = {
    "en": ["Real buyers hit: 1 of", "Blocked by a rule", "Blocked.", "The block is undone"],
    "zh-CN": ["命中真实买家", "被规则拦截", "已拦截", "已撤销拦截"],
}


@pytest.mark.parametrize("locale", WORDS)
def test_an_admin_builds_a_rule_and_blocks_from_the_desk(installation, visit, tmp_path, locale):
    tried, named, blocked, undone = WORDS[locale]
    leads = samples.made_up(150)
    next(lead for lead in leads if lead["label"] == "real").update(product="zircon sand", quantity=500)
    installation.add_users(boss="ADMIN")
    installation.run("import_leads", samples.write_csv(tmp_path / "leads.csv", leads))
    page = visit(installation.start(), "boss", locale)

    page.goto("/admin/classifier/rule/add/")
    page.fill("[name=name]", "Zircon")
    page.click("#add-condition")
    for row, field, value in [(0, "phrase", "zircon"), (2, "quantity", "100+")]:
        page.select_option(f"[name=conditions-{row}-field]", field)
        page.fill(f"[name=conditions-{row}-value]", value)
    expect(page.locator(".condition .help").last).to_contain_text("20")
    page.click("[name=_try]")
    expect(page.locator("#trial")).to_contain_text(tried)
    page.screenshot(path=tmp_path / "trial.png", full_page=True)
    page.click("[name=_save]")
    expect(page.locator("#result_list")).to_contain_text("Zircon")
    page.screenshot(path=tmp_path / "rules.png", full_page=True)

    page.goto("/")
    page.fill("[name=product]", "zircon flour")
    page.fill("[name=quantity]", "200")
    page.click("#check-form button")
    expect(page.locator("#verdict")).to_contain_text(named)

    installation.python("Lead.objects.filter(label=None).delete()")
    installation.python("Lead.objects.create(product='Quillon', details='代开发票', phone='13912345678')")
    installation.python("Lead.objects.filter(label=None).update(queue_reason='disputed')")
    desk.sit_down(page, delay="0")
    desk.press(page, "b")
    expect(page.locator("#blocked")).to_contain_text(blocked)
    page.screenshot(path=tmp_path / "desk.png", full_page=True)
    page.click("#blocked button")
    expect(page.locator("#blocked")).to_contain_text(undone)
    page.locator("#card").get_by_text("代开发票").first.select_text()
    desk.press(page, "b")
    expect(page.locator("#blocked")).to_contain_text("代开发票")
    desk.press(page, "f")
    desk.settle(page)
    assert installation.python("print(Lead.objects.get(product='Quillon').label)") == "fake"
    assert installation.python("print(Rule.objects.latest('id').conditions[0].value)") == "代开发票"
