import pytest
from playwright.sync_api import expect

from tests import samples

WORDS = {
    "en": ["Disguised text", "Link to the same domain", "Same messenger id", "none was made"],
    "zh-CN": ["文字经过伪装", "链接指向同一域名", "相同聊天账号", "没有新建"],
}


@pytest.mark.parametrize("locale", WORDS)
def test_a_disguised_lead_is_named_related_and_found(installation, visit, tmp_path, locale):
    disguised, same_domain, same_id, no_second_token = WORDS[locale]
    leads = samples.made_up(150)
    for lead in leads[:30:3]:
        lead["details"] += " www.bad.com 微信abc123"
    installation.add_users(boss="ADMIN")
    installation.run("import_leads", samples.write_csv(tmp_path / "leads.csv", leads))
    page = visit(installation.start(), "boss", locale)
    page.fill("[name=product]", "SUS304无缝管")
    page.fill("[name=details]", "厂*家*直*销*全*网*最*低 еаrn mоnеy fаst shop.bad[.]com ➕V abc123")
    page.click("#check-form button")
    expect(page.locator("main")).to_contain_text(disguised)
    page.screenshot(path=tmp_path / "result.png", full_page=True)

    page.goto("/leads/?q=304无缝")
    expect(page.locator("#leads tbody tr")).to_have_count(1)
    page.click("#leads tbody a")
    expect(page.locator("#related h3")).to_contain_text([same_id, same_domain])
    page.screenshot(path=tmp_path / "lead.png", full_page=True)

    page.goto("/admin/classifier/token/add/")
    page.fill("[name=name]", "site")
    page.click("[name=_save]")
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    expect(page.locator(".errorlist")).to_contain_text(no_second_token)
    page.screenshot(path=tmp_path / "token.png")
