import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone
from python_calamine import CalamineWorkbook

from classifier.models import Chore, Costs, Settings, SiteField
from classifier.services.reports import period_requests
from tests.conftest import run
from tests.services.reports.test_period import DRAWN, add

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")
COSTS = {"cost_of-fake": "10", "cost_of-buyer": "50"}


@pytest.fixture
def month(db):
    key = SiteField.objects.create(name="Source").field.key
    add(90, verdict="fake", fields={key: "=1+1<b>"})
    add(9, verdict="fake", label="fake", **DRAWN)
    add(1, verdict="fake", label="real", **DRAWN)
    add(20, verdict="real")


def sheet(response):
    content = b"".join(response.streaming_content)
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    return {first: [cell for cell in rest if cell != ""] for first, *rest in rows}


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_the_date_boxes_keep_the_period(reviewer, language):
    page = reviewer.get("/report/", {"until": "2026-03-30"}, headers={"Accept-Language": language}).text
    assert 'value="2026-03-01"' in page and 'name="until" value="2026-03-30"' in page


def test_estimates_come_with_intervals_and_none_is_made_up(month, reviewer):
    page = reviewer.get("/report/", COSTS).text
    assert "≈ 10</strong>95% interval: 2 to 38" in page
    assert "≈ 400</strong>95% interval: −1,243 to 844" in page
    assert page.count("No sample to estimate from") == 1
    assert "=1+1&lt;b&gt;" in page


def test_the_workbook_has_the_same_figures_as_numbers(month, reviewer):
    rows = sheet(reviewer.get("/report/", COSTS | {"format": "xlsx"}))
    assert (rows["Real buyers lost"], rows["Money saved"]) == ([10, 2, 38], [400, -1243, 844])
    assert (rows["Received"], rows["=1+1<b>"], rows["Fakes passed"]) == ([120, 9, 1, 110], [90, 0, 0, 90], [])


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ({}, "No lead is dated in this period"),
        ({"since": "1970-01-01", "until": "2099-12-31"}, "No lead is dated in this period"),
        ({"since": "2026-02-02", "until": "2026-02-01"}, "The period ends before it starts"),
        ({"since": "soon", "format": "xlsx"}, "Enter a valid date"),
        ({"until": "9999-12-31"}, "less than or equal to"),
        ({"cost_of-fake": "3"}, "Give the cost of both"),
        (COSTS | {"cost_of-fake": "-1"}, "greater than or equal to 0"),
        (COSTS | {"cost_of-review": "nan"}, "Enter a number"),
    ],
)
def test_an_empty_or_impossible_request_is_explained(reviewer, asked, answer):
    assert answer in reviewer.get("/report/", asked).text


def test_only_an_admin_saves_costs_and_operators_never_see_them(trained, admin, reviewer, operator):
    assert "Save these costs" in admin.get("/report/", COSTS).text
    assert (reviewer.post("/report/", COSTS).status_code, Costs.load().fake) == (403, None)
    assert "Save these costs" not in admin.post("/report/", COSTS, follow=True).text
    assert "Money saved" in reviewer.get("/report/").text
    run("worker", "--once")
    assert "Expected cost" in reviewer.get("/model/").text
    assert "cost_of" not in (page := operator.get("/model/").text) and "Expected cost" not in page


def test_the_chooser_suggests_the_cheapest_thresholds_and_saves_nothing(trained, admin):
    run("worker", "--once")
    shown = admin.get("/model/thresholds/", COSTS | {"cost_of-review": "1000", "cheapest": 1}).context
    assert shown["preview"].review_load == pytest.approx(0, abs=1e-5)
    assert shown["cost"] < shown["cost_now"]
    assert Settings.load().real_threshold == 0.2
    assert "Give the cost of both" in admin.get("/model/thresholds/", {"cheapest": 1}).text


def test_a_large_period_is_left_to_the_worker_and_renewed_when_old(month, reviewer, monkeypatch):
    monkeypatch.setattr(period_requests, "QUICK_ROWS", 50)
    assert "worked out in the background" in reviewer.get("/report/", {"format": "xlsx"}).text
    run("worker", "--once")
    add(5)
    assert sheet(reviewer.get("/report/", {"format": "xlsx"}))["Received"][0] == 120
    Chore.objects.update(finished_at=timezone.now() - timedelta(minutes=6))
    assert "Newer figures" in reviewer.get("/report/").text
    run("worker", "--once")
    assert sheet(reviewer.get("/report/", {"format": "xlsx"}))["Received"][0] == 125
    Chore.objects.update(finished_at=timezone.now() - timedelta(days=2))
    period_requests.forget_old_answers()
    assert not Chore.objects.filter(name__startswith="p:")
