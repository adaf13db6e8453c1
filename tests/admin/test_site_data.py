from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import Token


def test_reloading_a_new_api_token_makes_no_second_one(admin):
    _made, reloaded = [
        admin.post("/admin/classifier/token/add/", {"name": "site", "scope": "submit"}) for _ in "12"
    ]
    assertContains(reloaded, "none was made")
    assertNotContains(reloaded, "lc_")
    assert Token.objects.count() == 1
