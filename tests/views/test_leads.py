import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import FilePart, Job, Lead, LexiconTerm, Settings
from classifier.services.jobs import worker
from classifier.views import leads
from tests import samples


def listed(client, url="/leads/", **filters):
    return [lead.external_id for lead in client.get(url, filters or None).context["page"].leads]


@pytest.mark.parametrize(
    ("query", "found"),
    {
        "锈钢": "a",
        "不鏽鋼管": "a",
        "管": "a",
        "PUMP water": "b",
        "wat": "b",
        "+86 138-0013-8000": "ba",
        "Example": "b",
        "b": "b",
        "pump 钢管": "",
        "\" OR * % \\ '": "",
    }.items(),
)
def test_search(operator, query, found):
    Lead.objects.create(external_id="a", product="304不锈钢管", phone="13800138000")
    Lead.objects.create(
        external_id="b", product="Water pump", details="call 138 0013 8000", company="Example Ltd"
    )
    assert listed(operator, q=query) == list(found)


def test_search_follows_edits(operator):
    Lead.objects.create(external_id="a", product="pump")
    assert listed(operator, q="pump") == ["a"]
    Lead.objects.update(product="valve")
    assert (listed(operator, q="pump"), listed(operator, q="valve")) == ([], ["a"])


@pytest.mark.parametrize(
    "filters", [{"label": "fake"}, {"q": "thanks"}, {"since": "2026-03-01", "until": "2026-10-31"}]
)
def test_paging_a_filtered_list_gives_every_match_once(trained, operator, filters):
    worker.catch_up()
    wanted = {
        "label": lambda lead: lead["label"] == "fake",
        "q": lambda lead: "thanks" in lead["details"],
        "since": lambda lead: "2026-03" < lead["posted_at"] < "2026-11",
    }[next(iter(filters))]
    found, before = [], ""
    while before is not None:
        page = operator.get("/leads/", filters | {"before": before}).context["page"]
        found, before = found + [lead.external_id for lead in page.leads], page.next_before
    leads = sorted(samples.made_up(240), key=lambda lead: "since" in filters and lead["posted_at"])
    assert found == [lead["external_id"] for lead in reversed(leads) if wanted(lead)]
    assert b"".join(operator.get("/leads/export.csv", filters)).count(b"\r\n") == len(found) + 1


def test_a_large_workbook_is_made_in_the_background(trained, operator, monkeypatch):
    monkeypatch.setattr(leads, "_QUICK_WORKBOOK_ROWS", 10)
    url = operator.get("/leads/export.xlsx", {"label": "fake"}).url
    worker.run_a_job()
    assertContains(operator.get(url), "Rows written: 80.")
    assert b"".join(operator.get(url + "result/")) == bytes(FilePart.objects.get(job=Job.objects.get()).data)


def test_pages_make_a_fixed_number_of_queries(trained, admin):
    def queries(more):
        Lead.objects.bulk_create(
            Lead(**lead | {"phone": "13800138000"}) for lead in samples.made_up(more, more, False)
        )
        Lead.objects.filter(label=None).update(queue_reason="disputed")
        worker.catch_up()
        counts = []
        for url in ("/", "/leads/", "/leads/?q=thanks", "/review/", "/model/", "/admin/classifier/lead/"):
            admin.get(url)
            with CaptureQueriesContext(connection) as made:
                assert admin.get(url).status_code == 200
            counts.append(len(made))
        return counts

    assert all(later <= earlier for earlier, later in zip(queries(300), queries(900)))


def test_the_overview_links_to_what_it_counts(db, operator, reviewer):
    Lead.objects.bulk_create(
        Lead(**dict.fromkeys(samples.ALL_NO, label == "real"), label=label) for label in ["real", "fake"] * 20
    )
    for flags in ("no", "no", "yes"):
        operator.post("/", dict.fromkeys(samples.ALL_NO, flags) | {"product": "Odd valve"})
    for lead, label in zip(Lead.objects.filter(label=None).order_by("id"), ("real", "fake", "real")):
        reviewer.post("/review/label/", {"leads": f"{lead.pk}:0", "label": label, "reason": "advert"})
    page = reviewer.get("/overview/")
    parts = [
        *page.context["view"].days(),
        *page.context["view"].overturned(),
        *page.context["view"].reasons(),
    ]
    assert (
        [part.count for part in parts]
        == [len(listed(reviewer, part.url)) for part in parts]
        == [1, 2, 40, 0, 1, 1]
    )
    assert page.context["suggestions"] == [("Odd valve", 2)]
    assert reviewer.post("/lexicon/add/", {"term": "Odd valve"}, follow=True).context["suggestions"] == []
    assert LexiconTerm.objects.get().key == "odd valve"


def test_the_model_page_warns_of_thin_data_and_an_odd_direction(example, operator):
    page = operator.get("/model/")
    assertContains(page, "Thin data")
    assertContains(page, "leads with a product in the lexicon are more likely to be fake")


def test_the_model_page_warns_of_related_flags(db, operator):
    Lead.objects.bulk_create(
        Lead(**lead | {"is_member": lead["has_details"]}) for lead in samples.made_up(90)
    )
    assertContains(operator.get("/model/"), "“Has details” and “Member” are strongly related")


def test_thresholds_are_previewed_before_they_are_saved(trained, admin):
    assertContains(admin.get("/model/"), "being worked out")
    worker.catch_up()
    assertNotContains(admin.get("/model/"), "being worked out")
    chosen = {"real_threshold": 0.01, "fake_threshold": 0.99}
    page = admin.get("/model/thresholds/", chosen)
    assert page.context["preview"].review_load > page.context["view"].outcome.review_load
    suggested = admin.get("/model/thresholds/", {"suggest": 1, "real_rejected": 1, "fakes_passed": 5})
    assert suggested.context["preview"].real_rejected.value <= 0.01
    assertContains(admin.post("/model/thresholds/", chosen | {"fake_threshold": 0.005}), "must be below")
    assert Settings.load().fake_threshold == 0.8
    admin.post("/model/thresholds/", chosen)
    assert Settings.load().fake_threshold == 0.99
