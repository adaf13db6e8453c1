import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import ListEntry, Token


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("13912345678", ["010-62345678 / +86 139-1234-5678"]),
        ("一三九 1234 5678", ["010-62345678 / +86 139-1234-5678"]),
        ("shop.bad[.]com", ["bad.com"]),
        ("代 開 發 票", ["代开发票"]),
        ("invoices", ["代开发票"]),
        ("13900139000", []),
    ],
)
def test_the_lists_are_searched_in_any_spelling(admin, query, found):
    ListEntry.objects.create(value="010-62345678 / +86 139-1234-5678")
    ListEntry.objects.create(kind="domain", value="bad.com")
    ListEntry.objects.create(kind="phrase", value="代开发票", reason="sells invoices")
    page = admin.get("/admin/classifier/listentry/", {"q": query})
    assert [entry.value for entry in page.context["cl"].result_list] == found


def test_reloading_a_new_api_token_makes_no_second_one(admin):
    _made, reloaded = [
        admin.post("/admin/classifier/token/add/", {"name": "site", "scope": "submit"}) for _ in "12"
    ]
    assertContains(reloaded, "none was made")
    assertNotContains(reloaded, "lc_")
    assert Token.objects.count() == 1
