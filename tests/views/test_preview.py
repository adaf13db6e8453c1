import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import FilePart, Job, Lead, LexiconTerm, SiteField
from classifier.services.jobs import steps, worker
from tests.conftest import label_counts
from tests.files.made import as_csv, as_xlsx
from tests.views.test_files import upload

OWN = [
    ["一月线索"],
    ["单号", "求购货品", "会员状态", "审核结果"],
    ["a", "水泵", "会员", "有"],
    ["b", "阀门", "非会员", "无"],
]
ANSWERS = {"column_2": "product", "column_4": "label", "label_有": "fake", "label_无": "real"}


def preview_of(client, data, kind="import"):
    return upload(client, data, kind) + "preview/"


def labels():
    return dict(Lead.objects.values_list("product", "label"))


def test_the_raw_top_shows_the_header_and_what_is_left_out(admin):
    page = admin.get(preview_of(admin, as_csv([*OWN, ["合计", 2]], "gbk")))
    assert [row.role for row in page.context["top"].rows] == ["left out", "header", "", "", "left out"]
    assertContains(page, "automatic: Simplified Chinese (GBK)")
    assertContains(page, "Rows of data: 2.")
    assertNotContains(page, "--column")


def test_a_built_in_spelling_can_be_given_another_meaning_which_survives_a_reload(admin):
    url = preview_of(admin, as_csv(OWN))
    admin.post(url, ANSWERS)
    assert admin.get(url).context["form"]["label_无"].value() == "real"
    admin.post(url, {"start": ""})
    assert labels() == {"水泵": "fake", "阀门": "real"}


def test_every_spelling_in_the_whole_file_is_asked_about(admin):
    rows = [["product", "label"], *[["pump", "real"]] * 3000, *[["pipe", f"Refund {n}"] for n in range(30)]]
    url = preview_of(admin, as_csv(rows))
    assert len(admin.get(url).context["form"].label_fields()) == 31
    admin.post(url, {"start": ""} | {f"label_refund {n}": "fake" for n in range(30)})
    assert label_counts() == [3000, 30]


@pytest.mark.parametrize("title", [[], [["二月"], ["线索"]]])
def test_a_mapping_is_offered_again_for_the_same_headers(admin, title):
    admin.post(preview_of(admin, as_csv(OWN)), {"start": "", **ANSWERS})
    url = preview_of(
        admin, as_xlsx(summary=[["产品", "数量"]], leads=[*title, OWN[1], ["c", "电缆", "", "无"]])
    )
    assertContains(admin.get(url), "given for an earlier file")
    admin.post(url, {"start": ""})
    assert labels()["电缆"] == "real"
    assertNotContains(admin.get(preview_of(admin, b"wanted,label\npump,1\n")), "given for an earlier file")


def test_a_header_row_that_was_chosen_is_found_again(admin):
    rows = [["what", "who", "where"], ["wanted", "buyer", "town"], ["pump", "Li", "Ningbo"]]
    admin.post(preview_of(admin, as_csv(rows)), {"start": "", "header_row": 2, "column_1": "product"})
    admin.post(preview_of(admin, as_csv([["a", "b", "c"], rows[1], ["pipe", "", ""]])), {"start": ""})
    assert set(labels()) == {"pump", "pipe"}


def test_a_reviewers_mapping_costs_an_admin_no_labels(admin, reviewer):
    reviewer.post(preview_of(reviewer, b"wanted,label\npump,fake\n"), {"start": "", "column_1": "product"})
    admin.post(preview_of(admin, b"wanted,label\npipe,fake\n"), {"start": ""})
    assert labels() == {"pump": None, "pipe": "fake"}


def test_any_sheet_can_be_chosen_and_answers_about_another_are_dropped(admin):
    url = preview_of(admin, as_xlsx(summary=[["产品", "数量"], ["水泵", 2]], leads=OWN))
    shown = admin.get(url).context["found"].key
    page = admin.post(url, {"sheet": "leads", "shown": shown, "column_1": "company", "start": ""})
    assert page.context["form"].targets == ["ignore"] * 4 and not Lead.objects.exists()
    admin.post(url, {"start": "", **ANSWERS})
    assert labels() == {"水泵": "fake", "阀门": "real"}


def test_an_uncertain_encoding_is_a_question(admin):
    url = preview_of(admin, "product;qty\nНасос водяной, двадцать штук;5\n".encode("cp1251"))
    assertContains(admin.post(url, {"start": ""}), "It may be Cyrillic")
    assertContains(admin.post(url, {"encoding": "cp1251"}), "automatic: Semicolon")
    admin.post(url, {"start": ""})
    assert list(labels()) == ["Насос водяной, двадцать штук"]


@pytest.mark.parametrize(
    "answers", [{"header_row": 9}, {"header_row": "x"}, {"encoding": "rot13"}, {"column_1": "x"}]
)
def test_an_answer_that_does_not_fit_starts_nothing(admin, answers):
    page = admin.post(preview_of(admin, b"product\npump\n"), {"start": "", **answers})
    assert page.status_code == 200 and not Lead.objects.exists()


def test_the_worker_looks_again_at_a_large_file(admin, monkeypatch):
    url = preview_of(admin, b"product\npump\npipe\n")
    monkeypatch.setattr(steps, "QUICK_BYTES", 0)
    sent = admin.post(url, {"header_row": 2}, headers={"HX-Request": "true"})
    assert sent["HX-Redirect"] == url.removesuffix("preview/")
    worker.run_a_job()
    assert admin.get(url).context["found"].names == ("pump",)


def test_an_upload_that_an_earlier_version_looked_at_opens(admin):
    url = preview_of(admin, b"product\npump\n")
    Job.objects.get().parts.filter(role=FilePart.Role.HEAD).update(
        data=b'[["", ",", [["product"], ["pump"]]]]'
    )
    assertContains(admin.get(url), "Rows of data: 1.")


def test_one_click_makes_a_site_field_of_an_unused_column(admin, reviewer):
    data = b"product,Account age,Country\npump,3,AE\n"
    assertNotContains(reviewer.get(theirs := preview_of(reviewer, data)), "Add as a field")
    assert reviewer.post(theirs, {"add_field": "2"}).status_code == 403
    assertContains(admin.get(url := preview_of(admin, data)), "Add as a field: Number")
    for _click in range(2):
        assertContains(admin.post(url, {"add_field": "2", "column_2": "ignore"}), "Not used: Country")
    admin.post(url, {"start": ""})
    field = SiteField.objects.get()
    assert (field.name, field.type, Lead.objects.get().fields) == (
        "Account age",
        "number",
        {str(field.pk): "3"},
    )


def test_what_a_preview_keeps_of_long_cells_stays_small(admin):
    url = preview_of(
        admin, as_csv([["product", *map("c{}".format, range(20))], *[["pump", *["x" * 30_000] * 20]] * 20])
    )
    worker.run_a_job()
    assertContains(admin.get(url), "Rows of data: 20.")
    assert len(FilePart.objects.get(role=FilePart.Role.HEAD).data) < 3_000_000


def test_a_lexicon_gets_a_preview_and_an_undo(admin):
    LexiconTerm.objects.create(term="水泵")
    url = preview_of(admin, as_xlsx(a=[["序号", "货品"], *enumerate(["水泵", "阀门", "电缆"])]), "lexicon")
    assertContains(admin.post(url, {"start": ""}), "which column holds the terms")
    assertContains(admin.post(url, {"terms": "2"}), "Terms in the file: 3.")
    assert LexiconTerm.objects.count() == 1
    assertContains(admin.post(url, {"start": ""}, follow=True), "Terms added: 2. Already stored: 1.")
    reworded = LexiconTerm.objects.get(term="电缆")
    reworded.term = "电力电缆"
    reworded.save()
    assertContains(admin.post(url.replace("preview", "undo"), follow=True), "Terms removed: 1.")
    assert set(LexiconTerm.objects.values_list("term", flat=True)) == {"水泵", "电力电缆"}


def test_a_mapping_outlives_the_site_field_that_it_names(admin):
    SiteField.objects.create(name="Country")
    admin.post(url := preview_of(admin, b"product,land\npump,AE\n"), {"column_2": "Country"})
    SiteField.objects.update(name="Region")
    assertContains(admin.get(url), "Not used: land")
