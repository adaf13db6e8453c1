import csv

import pytest
from playwright.sync_api import expect

from tests import samples

EDIT_AND_DELETE = """
Lead.objects.filter(external_id="s0-1").update(product="changed here")
Lead.objects.filter(external_id="s0-2").delete()
"""


@pytest.mark.parametrize(("locale", "updated"), [("en", "Updated: "), ("zh-CN", "已更新：")])
def test_merging_an_edited_export(installation, visit, tmp_path, locale, updated):
    installation.add_users(boss="ADMIN")
    installation.run("import_leads", samples.write_csv(tmp_path / "a.csv", samples.made_up(6)))
    installation.run("export_leads", path := tmp_path / "export.csv")
    installation.python(EDIT_AND_DELETE)
    rows = list(csv.DictReader(path.open(encoding="utf-8-sig", newline="")))
    rows[1]["product"], rows[3]["label"], rows[4]["details"] = "changed there", "", "请报价，月底前交货"
    samples.write_csv(path, [*rows, dict.fromkeys(rows[0], "") | {"product": "new", "label": "fake"}])

    page = visit(installation.start(), "boss", locale)
    page.goto("/files/")
    page.check("[value=import]")
    page.set_input_files("[name=file]", path)
    page.click("main form.panel button")
    page.click("[name=start]")
    expect(page.locator("#conflicts")).to_contain_text("changed here")
    expect(page.locator("#missing")).to_contain_text("s0-2")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.click("[value=update]")
    expect(page.locator("#summary")).to_contain_text(updated + "2")
    page.click("[value=overwrite]")
    expect(page.locator("#summary")).to_contain_text(updated + "3")
    expect(page.locator("#conflicts")).to_have_count(0)
