import re
from datetime import timedelta

from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.utils.html import strip_tags
from pytest_django.asserts import assertContains, assertNotContains

from classifier.services.site import setup
from classifier.services.site.roles import Role
from tests.installation import PASSWORD

CHINESE = {"Accept-Language": "zh-CN"}


def test_tries_during_a_lockout_do_not_extend_it(operator):
    def attempt(password):
        return Client().post("/sign-in/", {"username": "operator", "password": password}).status_code

    def wait(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    assert [attempt("wrong") for _ in range(5)][-1] == 429
    wait(10)
    assert attempt("wrong") == attempt(PASSWORD) == 429
    wait(6)
    assert attempt(PASSWORD) == 302


def test_before_set_up_the_page_points_to_the_link_without_giving_it(client, sign_in):
    assertContains(page := client.get("/", follow=True), "open the link")
    assertNotContains(page, setup.link_key())
    sign_in(Role.ADMIN)
    assertNotContains(client.get("/sign-in/"), "open the link")


def test_the_password_rules_are_in_chinese(client, sign_in):
    form = dict.fromkeys(["username", "password1", "password2", "new_password1", "new_password2"], "1234")
    pages = [client.post(f"/setup/{setup.link_key()}/", form, headers=CHINESE)]
    admin = sign_in(Role.ADMIN)
    for url in ("/password/", "/admin/auth/user/add/", f"/admin/auth/user/{admin.user.pk}/password/"):
        pages.append(admin.post(url, form, headers=CHINESE))
    for page in pages:
        assertContains(page, "密码太短")
        assert not re.search(r"(?i)\bpassword\b", strip_tags(page.text))
