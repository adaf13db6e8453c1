import re

import pytest
from django.contrib.auth.models import User
from pytest_django.asserts import assertContains

from classifier.models import LabelEvent, Lead, Settings, Token
from classifier.services.checking import checks
from classifier.services.site.roles import Role, role_of
from tests import samples
from tests.conftest import label_counts
from tests.installation import PASSWORD

LIST = "/admin/classifier/lead/"


@pytest.fixture
def lead(example):
    return Lead.objects.create(product="pump", details="3 kW", label="real")


def edit(admin, lead, **changes):
    form = admin.get(f"{LIST}{lead.pk}/change/").context["adminform"].form
    sent = {name: form[name].value() for name in form.fields if form[name].value() is not None}
    return lambda: admin.post(f"{LIST}{lead.pk}/change/", sent | changes, follow=True)


def row_of(lead, **fields):
    return {
        "form-TOTAL_FORMS": 1,
        "form-INITIAL_FORMS": 1,
        "form-0-id": lead.pk,
        "initial-form-0-label": "real",
    } | fields


def test_relabelling_says_what_moved_and_who_did_it(admin, lead):
    assertContains(edit(admin, lead, label="fake")(), "fake leads with details: 0 → 1")
    assertContains(admin.get(f"{LIST}{lead.pk}/history/"), "Admin · admin")
    assert Lead.objects.values_list("has_details_given", "revision").get(pk=lead.pk) == (False, 1)


def test_editing_the_text_keeps_the_label_and_derives_the_flag_again(admin, lead):
    assertContains(edit(admin, lead, details="")(), "real leads with details: 6 → 5")
    assert label_counts() == [7, 6]


def test_the_label_is_editable_in_the_list(admin, lead):
    assertContains(admin.get(LIST), 'name="initial-form-0-label"')
    assertContains(
        admin.post(LIST, row_of(lead, **{"form-0-label": "fake", "_save": ""}), follow=True),
        "fake leads: 6 → 7",
    )


@pytest.mark.parametrize(
    ("action", "counts"), [("mark_real", [8, 4]), ("clear_label", [6, 4]), ("delete_selected", [6, 4])]
)
def test_bulk_actions_move_the_model_and_leave_a_history(example, admin, action, counts):
    chosen = list(Lead.objects.filter(label="fake").values_list("id", flat=True)[:2])
    page = admin.post(LIST, {"action": action, "_selected_action": chosen, "post": "yes"}, follow=True)
    assertContains(page, "fake leads: 6 → 4")
    assert label_counts() == counts
    events = LabelEvent.objects.filter(old="fake")
    assert [event.action and event.action.user for event in events] == [admin.user] * 2
    assertContains(admin.get("/admin/classifier/labelevent/"), f">{chosen[0]}<")


@pytest.mark.parametrize("way", ["form", "list", "action"])
def test_a_stale_save_shows_a_conflict(admin, lead, way):
    saves = {
        "form": edit(admin, lead, label="fake"),
        "list": lambda: admin.post(LIST, row_of(lead, **{"form-0-label": "fake", "_save": ""})),
        "action": lambda: admin.post(
            LIST, row_of(lead, action="mark_fake", _selected_action=lead.pk), follow=True
        ),
    }
    Lead.objects.filter(pk=lead.pk).update(label=None)
    assertContains(saves[way](), "Conflict")
    assert label_counts() == [6, 6]


def test_an_untouched_row_of_the_list_does_not_undo_someone_elses_label(admin, lead):
    Lead.objects.filter(pk=lead.pk).update(label="fake")
    admin.post(LIST, row_of(lead, **{"form-0-label": "real", "_save": ""}))
    assert label_counts() == [6, 7]


def test_search_and_filters(admin, lead):
    assert list(admin.get(LIST, {"q": "PUMP"}).context["cl"].result_list) == [lead]
    assert admin.get(LIST, {"label": "fake", "is_member__exact": 1}).context["cl"].result_count == 2
    assert admin.get(LIST, {"label": "none"}).context["cl"].result_count == 0


def save_settings(admin, **changes):
    sent = {
        "real_threshold": 0.2,
        "fake_threshold": 0.8,
        "alpha": 1,
        "random_share": 0.02,
        "phone_region": "CN",
    }
    return admin.post("/admin/classifier/settings/1/change/", sent | changes)


@pytest.mark.parametrize(
    "change",
    [
        {"alpha": 0},
        {"alpha": -1},
        {"alpha": "NaN"},
        {"real_threshold": 0.9},
        {"fake_threshold": 2},
        {"phone_region": "ZZ"},
    ],
)
def test_bad_settings_are_refused(admin, change):
    assertContains(save_settings(admin, **change), "errorlist")
    assert (Settings.load().alpha, Settings.load().real_threshold) == (1, 0.2)


def test_settings_take_effect_at_once(example, admin):
    [before] = checks.score([Lead(**samples.ALL_NO)])
    save_settings(admin, alpha=2, fake_threshold=0.95)
    [after] = checks.score([Lead(**samples.ALL_NO)])
    assert after.explanation.p_fake == pytest.approx(4 * 5 * 8 * 6 / (4 * 5 * 8 * 6 + 5 * 3 * 3 * 3))
    assert after.verdict == "review" and after.model_version > before.model_version


def test_a_token_is_shown_once_stored_hashed_and_revocable(admin, client):
    page = admin.post("/admin/classifier/token/add/", {"name": "site", "scope": "submit"})
    secret = re.search(r"lc_[\w-]+", page.text)[0]
    assert secret not in repr(list(Token.objects.values()))
    assert client.get("/api/v1/model", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
    admin.post("/admin/classifier/token/", {"action": "revoke", "_selected_action": Token.objects.get().pk})
    assert client.get("/api/v1/model", headers={"Authorization": f"Bearer {secret}"}).status_code == 401


def test_users_get_a_role_and_the_last_admin_stays(admin):
    admin.post(
        "/admin/auth/user/add/", {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "role": 2}
    )
    assert role_of(User.objects.get(username="new")) == Role.REVIEWER
    page = admin.post(
        f"/admin/auth/user/{admin.user.pk}/change/", {"username": "admin", "role": 1, "is_active": "on"}
    )
    assertContains(page, "at least one active administrator")
