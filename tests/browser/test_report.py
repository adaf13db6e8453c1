"""The report, the cheapest thresholds and an alert, as the boss meets them."""

import pytest
from playwright.sync_api import expect

SITE = """
import random
from datetime import timedelta
from django.contrib.auth.models import User
from django.utils import timezone
from classifier.learning import weights
from classifier.services.checking import checks
from classifier.services.review import labels
from tests import samples

random.seed(0)
Lead.objects.bulk_create(Lead(**lead) for lead in samples.made_up(240))
Settings.objects.update_or_create(pk=1, defaults={"random_share": 0.3})
weights.bring_up_to_date()
key, boss = SiteField.objects.create(name="Country").field.key, User.objects.get()
for values in samples.made_up(150, seed=1):
    truth = values.pop("label")
    values |= {"external_id": None, "posted_at": None, "created_at": timezone.now() - timedelta(hours=5)}
    lead = Lead(**values, fields={key: random.choice(["CN", "AE", "DE"])})
    checks.submit(lead)
    action = LabelAction(user=boss, source="review", reason="advert" if truth == "fake" else "")
    if (queued := Lead.objects.in_queue().filter(pk=lead.pk)).exists():
        labels.relabel(queued, truth, action)
Alert.objects.create(kind="waiting", count=3, norm=24)
"""


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_the_boss_prices_prints_and_downloads_the_report(installation, visit, locale, tmp_path):
    installation.add_users(boss="ADMIN")
    installation.python(SITE)
    installation.python("from classifier.services.reports import model_report\nmodel_report.refresh_if_due()")
    page = visit(installation.start("--processes", 1, "--no-worker"), "boss", locale)
    page.click("nav a[href='/report/']")
    page.fill("[name=cost_of-fake]", "30")
    page.fill("[name=cost_of-buyer]", "200")
    page.press("[name=cost_of-buyer]", "Enter")
    expect(page.locator(".headlines > div")).to_have_count(4)
    page.screenshot(path=tmp_path / "report.png", full_page=True)
    page.click("#report form button")
    expect(page.locator(".alert-success")).to_be_visible()
    with page.expect_download() as download:
        page.click("#report a[href*=xlsx]")
    assert download.value.suggested_filename.endswith(".xlsx")
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    page.emulate_media(media="print")
    expect(page.locator("button:visible, input:visible, nav:visible")).to_have_count(0)
    page.emulate_media(media="screen")

    page.goto("/model/")
    page.fill("[name=cost_of-review]", "1000")
    page.press("[name=cost_of-review]", "Enter")
    expect(page.locator("[name=real_threshold]")).not_to_have_value("0.2")
    page.locator("#chooser").screenshot(path=tmp_path / "chooser.png")

    page.goto("/overview/")
    page.screenshot(path=tmp_path / "overview.png")
    page.click("#alerts button")
    expect(page.locator("#alerts")).to_have_count(0)

    page.goto("/admin/classifier/alertchannel/add/")
    page.fill("[name=name]", "Team")
    page.fill("[name=url]", "hello")
    page.click("[name=_save]")
    expect(page.locator(".field-url .errorlist")).to_be_visible()
    page.screenshot(path=tmp_path / "channel.png")

    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/report/")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
