import pytest
from playwright.sync_api import expect

from tests import samples
from tests.installation import PASSWORD

expect.set_options(timeout=20_000)


def check_the_all_no_lead(page):
    page.goto("/")
    page.fill("[name=product]", "pump")
    for flag in samples.ALL_NO:
        page.select_option(f"[name={flag}]", "no")
    page.dblclick("#check-form button")


def test_first_run_check_relabel_and_the_score_moves(installation, visit):
    server = installation.start()
    page = visit(server)
    page.goto(server.setup_link)
    for name, value in {"username": "boss", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    page.click("main button")
    expect(page.locator("#examples")).to_contain_text("12 made-up example leads")
    check_the_all_no_lead(page)
    expect(page.locator("#multiplication")).to_contain_text("105/113")
    first_result = page.url

    page.goto("/admin/classifier/lead/")
    expect(page.locator("#result_list tbody tr")).to_have_count(13)
    page.select_option("[name=form-0-label]", "real")
    page.click("[name=_save]")
    expect(page.locator(".messagelist")).to_contain_text("real leads without details: 1 → 2")

    check_the_all_no_lead(page)
    # Fake 6 × (3 × 4 × 7 × 5) / 8⁴ against real 7 × (5 × 3 × 3 × 3) / 9⁴.
    expect(page.locator("#verdict")).to_contain_text("81.0% likely to be fake")
    page.goto(first_result)
    page.click("text=中文")
    expect(page.locator("#verdict")).to_contain_text("虚假概率 92.9%")
    expect(page.locator("#current-score")).to_contain_text("当前评分为 81.0%")


def test_importing_a_gbk_file_through_the_preview(installation, visit, tmp_path):
    rows = [
        "采购线索导出,,,",
        ",,,",
        "线索编号,货品,是否会员,标签",
        "1,不锈钢管,会员,真实",
        ",,,",
        "2,兼职,非会员,垃圾",
    ]
    (path := tmp_path / "历史.csv").write_bytes("\r\n".join(rows).encode("gbk"))
    installation.add_users(boss="ADMIN")
    page = visit(installation.start(), "boss", "zh-CN")
    page.goto("/files/")
    page.check("[value=import]")
    page.set_input_files("[name=file]", path)
    page.click("text=上传 >> nth=1")
    expect(page.locator("#unused")).to_contain_text("货品")
    page.get_by_label("货品").select_option("product")
    expect(page.locator("#preview")).to_contain_text("不锈钢管")
    page.get_by_label("标签“垃圾”表示").select_option("fake")
    expect(page.locator("#preview")).to_contain_text("虚假")
    page.click("[name=start]")
    expect(page.locator("#summary")).to_contain_text("新增线索：2 条")
    assert "1 real and 1 fake" in installation.run("verify_model")


def held(page):
    page.wait_for_selector(".htmx-request", state="detached")
    return int(page.get_attribute("#controls", "data-lead"))


def press(page, *keys):
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press(keys[-1])
    page.wait_for_selector(".htmx-request", state="detached")


@pytest.mark.parametrize(
    ("locale", "undone", "conflict"),
    [("en", "Undone.", "Conflict"), ("zh-CN", "已撤销。", "冲突")],
    ids=["en", "zh"],
)
def test_two_reviewers_clear_the_queue_by_keyboard(installation, visit, tmp_path, locale, undone, conflict):
    installation.add_users(one="REVIEWER", two="REVIEWER")
    installation.run(
        "import_leads", samples.write_csv(tmp_path / "a.csv", samples.made_up(5, labelled=False))
    )
    server = installation.start()
    one, two = visit(server, "one", locale), visit(server, "two", locale)
    for page in (one, two):
        page.goto("/review/")
        page.evaluate("window.neverReloaded = true")
    assert (held(one), held(two)) == (1, 2)

    for composing in ({"isComposing": True}, {"keyCode": 229}):
        one.dispatch_event("body", "keydown", {"key": "r", "bubbles": True} | composing)
    press(one, "f")
    assert held(one) == 3
    press(one, "u")
    expect(one.locator("#receipt")).to_contain_text(undone)
    assert held(one) == 1
    press(one, "2", "n", *"frs", "Enter", "f")

    installation.python("Lead.objects.filter(pk=2).update(claimed_until=None, claimed_by=None)")  # it expires
    press(one, "s")
    assert held(one) == held(two) == 2
    press(one, "r")
    press(two, "f")
    expect(two.locator("#problem")).to_contain_text(conflict)

    press(one, "r")
    press(two, "f")
    press(one, "r")
    expect(one.locator("#cleared")).to_be_visible()
    assert one.evaluate("window.neverReloaded") and two.evaluate("window.neverReloaded")
    fields = "'label', 'label_action__reason', 'label_action__note'"
    stored = f"print(*Lead.objects.order_by('id').values_list({fields})[:2])"
    assert installation.python(stored) == "('fake', 'price_fishing', 'frs') ('real', '', '')"
    assert "3 real and 2 fake" in installation.run("verify_model")
