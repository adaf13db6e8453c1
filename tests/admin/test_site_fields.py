import pytest

from classifier.learning import weights
from classifier.models import Lead, SiteField
from classifier.services.jobs import worker
from classifier.services.site import site_fields
from tests import samples
from tests.conftest import run

FIELDS = "/admin/classifier/sitefield/"


@pytest.fixture
def lead(db):
    [age] = site_fields.add([("Age", "category")])
    Lead.objects.create(product="valve")
    return Lead.objects.create(product="pump", label="real", fields={age.key: "brand\nnew"})


def change(admin, **changes):
    data = {"name": "Age", "type": "category", "is_on": "on"} | changes
    return admin.post(f"{FIELDS}{SiteField.objects.get().pk}/change/", data, follow=True)


def edit(admin, lead, **changes):
    """Sends admin's lead form back as it was shown, but for `changes`."""
    url = f"/admin/classifier/lead/{lead.pk}/change/"
    page = admin.get(url)
    form = page.context["adminform"].form
    assert all(f'name="{name}"' in page.text for name in form.site_boxes)
    data = {box.name: box.value() for box in form if box.value() is not None and box.name != "posted_at"}
    answer = admin.post(url, {name: value for name, value in (data | changes).items() if value is not None})
    lead.refresh_from_db()
    return answer


def test_a_new_field_is_on_the_check_form_at_once(admin):
    admin.post(FIELDS + "add/", {"name": "<b>Country</b>", "type": "category", "is_on": "on"})
    page = admin.get("/").text
    assert "&lt;b&gt;Country" in page and "<b>Country" not in page


def test_only_admins_manage_fields(reviewer):
    reviewer.post(FIELDS + "add/", {"name": "Country", "type": "category"})
    assert not SiteField.objects.exists()


@pytest.mark.parametrize(("name", "cause"), [("a g e", "too like"), ("Qty", "stands for “quantity”")])
def test_a_clash_is_shown_on_the_form(admin, lead, name, cause):
    assert cause in admin.post(FIELDS + "add/", {"name": name, "type": "number"}).text
    assert SiteField.objects.count() == 1


@pytest.mark.parametrize(
    "changes", [{"name": "AGE (days)"}, {"is_on": ""}, *({"type": t} for t in SiteField.TYPES)]
)
def test_no_change_of_a_field_loses_a_value(admin, lead, changes):
    before = lead.fields
    answer = change(admin, **changes)
    assert "was changed successfully" in answer.text
    assert ("do not fit the new type" in answer.text) == (changes.get("type") in ("yes_no", "number", "ip"))
    assert "brand" in admin.get(lead.get_absolute_url()).text
    assert edit(admin, lead, company="Made-up Ltd").status_code == 302
    assert (lead.fields, lead.company) == (before, "Made-up Ltd")


def test_deleting_first_says_what_goes(admin, lead):
    url = f"{FIELDS}{SiteField.objects.get().pk}/delete/"
    assert "its value on 1 of 2 leads (1 labelled)" in admin.get(url).text
    assert Lead.objects.get(pk=lead.pk).fields
    admin.post(url, {"post": "yes"})
    assert Lead.objects.get(pk=lead.pk).fields == {} and not SiteField.objects.exists()


@pytest.mark.parametrize(
    ("typed", "stored"), [("old", ["old"]), ("-", [""]), ("", []), (None, ["brand\nnew"])]
)
def test_a_value_is_edited_on_the_leads_page(admin, lead, typed, stored):
    edit(admin, lead, **{f"field_{SiteField.objects.get().pk}": typed})
    assert list(lead.fields.values()) == stored


def test_a_quantity_in_words_outlives_other_edits_and_gives_way_to_a_number(admin, lead):
    edit(admin, lead, quantity="100-200 pcs")
    edit(admin, lead, company="Made-up Ltd")
    assert (lead.quantity, lead.quantity_text) == (None, "100-200 pcs")
    edit(admin, lead, quantity="150")
    assert (lead.quantity, lead.quantity_text) == (150, "")


def test_old_checks_open_and_counts_hold_as_a_learned_field_is_retyped_and_deleted(admin):
    [age] = site_fields.add([("Age", "category")])
    Lead.objects.bulk_create(
        Lead(is_member=True, label=lead["label"], fields={age.key: lead["label"] if place % 4 else "nan"})
        for place, lead in enumerate(samples.made_up(240))
    )
    change(admin, known_on_arrival="on")
    weights.bring_up_to_date()
    result = admin.post("/", {"product": "pump", f"field_{age.key}": "fake"}).url
    assert admin.get(result).text.count("Age") > 2  # its box, its value and its reason
    pages = (result, Lead.objects.latest("id").get_absolute_url(), "/model/")
    for kind in ("number", "ip", "yes_no", None):
        if kind:
            change(admin, type=kind)
        else:
            admin.post(f"{FIELDS}{age.key}/delete/", {"post": "yes"})
        assert [admin.get(url).status_code for url in pages] == [200] * 3
        worker.catch_up()
        assert "equals a recount" in run("verify_model")[0]
    assert "Age" not in admin.get(pages[1]).text
