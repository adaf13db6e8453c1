import pytest
from playwright.sync_api import expect

from tests import samples


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_a_conflict_shows_on_its_row_of_a_list_that_fits(installation, visit, tmp_path, locale):
    installation.add_users(boss="ADMIN")
    leads = samples.made_up(12) + samples.made_up(4, seed=1, labelled=False)
    leads[-1]["product"] = "Stainless_steel_seamless_pipe_304_six_metres_for_delivery"
    installation.run("import_leads", samples.write_csv(tmp_path / "a.csv", leads))
    page = visit(installation.start(), "boss", locale)
    page.goto("/admin/classifier/lead/")
    assert page.viewport_size["width"] == 1280
    assert page.eval_on_selector(".results", "list => list.scrollWidth <= list.clientWidth")

    installation.python("Lead.objects.filter(pk=15).update(label='real'); Lead.objects.create(product='new')")
    row = page.locator("#result_list tr", has=page.locator(".action-select[value='15']"))
    row.locator("select").select_option("fake")
    page.click("[name=_save]")
    expect(row.locator(".errorlist")).to_contain_text("15")
    expect(row.locator("select")).to_have_value("fake")
    page.click("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    stored = "print(*Lead.objects.filter(pk__gt=12).order_by('id').values_list('label', flat=True))"
    assert installation.python(stored) == "None None fake None None"
