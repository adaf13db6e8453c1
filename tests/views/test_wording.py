"""Pages say what is so, and nothing else."""

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import Check, Lead


def test_a_score_that_reads_the_same_is_not_repeated(example, operator):
    url = operator.post("/", {"product": "pump"}).url
    check = Check.objects.get()
    check.result["explanation"]["p_fake"] += 1e-9
    check.save()
    assertNotContains(operator.get(url), "current-score")


def test_dates_in_the_wrong_order_are_named(operator):
    page = operator.get("/leads/", {"since": "2026-03-02", "until": "2026-03-01"})
    assertContains(page, "must not be before")
    assertNotContains(page, "No lead matches")


def test_removing_the_examples_asks_first(example, admin):
    assertContains(admin.get("/"), 'href="/examples/remove/"')
    assertContains(admin.get("/examples/remove/"), "These 12 made-up leads will be deleted")
    assert Lead.objects.count() == 12


@pytest.mark.parametrize(
    ("referrer", "page"),
    [("http://testserver/leads/7/", "/leads/7/"), ("http://other.example/", "/"), ("", "/")],
)
def test_a_form_sent_when_signed_out_leads_back_to_its_page(db, referrer, page):
    answer = Client().post("/leads/7/dispute/", headers={"Referer": referrer})
    assert answer.url == f"/sign-in/?next={page}"


def test_a_script_is_told_that_the_role_is_the_cause(operator):
    assertContains(operator.get("/overview/", headers={"HX-Request": "true"}), "Your role", status_code=403)
