import pytest
from playwright.sync_api import expect

from tests.files.made import as_csv, as_xlsx

LEADS = [
    ["一月线索"],
    ["单号", "求购货品", "采购数量", "国家", "审核结果"],
    ["a", "水泵", "2w个", "AE", "有"],
]
LEADS += [["b", "阀门", "100-200", "CN", "无"], ["合计", "", 2]]


def upload(page, path, kind):
    page.goto("/files/")
    page.check(f"[value={kind}]")
    page.set_input_files("[name=file]", path)
    page.click("form[enctype] button")


def answer(page, selector, value):
    with page.expect_response("**/preview/"):
        page.select_option(selector, value)
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_overruling_guesses_and_adding_a_field(installation, visit, tmp_path, locale):
    (path := tmp_path / "线索.xlsx").write_bytes(as_xlsx(汇总=[["产品", "数量"], ["水泵", 2]], 明细=LEADS))
    installation.add_users(boss="ADMIN")
    page = visit(installation.start(), "boss", locale)
    upload(page, path, "import")
    answer(page, "[name=sheet]", "明细")
    expect(page.locator("#raw")).to_contain_text("求购货品")
    for name, value in {
        "column_2": "product",
        "column_5": "label",
        "label_有": "fake",
        "label_无": "real",
    }.items():
        answer(page, f"[name={name}]", value)
    page.click("[name=add_field][value='4']")
    expect(page.locator("#preview")).to_contain_text("AE")
    page.reload()
    expect(page.locator("#preview")).to_contain_text("20,000")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.click("[name=start]")
    expect(page.locator("#summary")).to_be_visible()
    stored = installation.python(
        "print(*Lead.objects.order_by('id').values_list('label', 'quantity_text', 'fields'))"
    )
    assert stored == "('fake', '', {'1': 'AE'}) ('real', '100-200', {'1': 'CN'})"

    (path := tmp_path / "ru.csv").write_bytes(as_csv([["Насос водяной, двадцать штук"]], "cp1251"))
    upload(page, path, "score")
    expect(page.locator("#mapping [role=alert]")).to_contain_text("Windows-1251")
    answer(page, "[name=encoding]", "cp1251")
    page.fill("[name=header_row]", "0")
    page.press("[name=header_row]", "Enter")
    expect(page.locator("#raw .table-primary")).to_have_count(0)
    answer(page, "[name=column_1]", "product")
    expect(page.locator("#preview")).to_contain_text("Насос водяной")


def test_a_lexicon_is_previewed_imported_and_undone(installation, visit, tmp_path):
    (path := tmp_path / "terms.csv").write_bytes(as_csv([["序号", "货品"], [1, "水泵"], [2, "阀门"]], "gbk"))
    installation.add_users(boss="ADMIN")
    page = visit(installation.start(), "boss", "zh-CN")
    upload(page, path, "lexicon")
    answer(page, "[name=terms]", "2")
    expect(page.locator("#preview li")).to_have_text(["水泵", "阀门"])
    page.click("[name=start]")
    page.click("summary")
    page.click("details button")
    expect(page.locator("#summary")).to_contain_text("已移除词条：2")
