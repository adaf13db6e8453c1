from playwright.sync_api import expect

from tests import samples
from tests.installation import PASSWORD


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
