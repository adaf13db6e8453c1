import pytest
from pytest_django.asserts import assertContains, assertNotContains

from classifier.models import Check, Lead
from classifier.services.site import setup
from tests.conftest import label_counts
from tests.installation import PASSWORD

ALL_NO = dict.fromkeys(["in_lexicon", "phone_verified", "has_details", "is_member"], "no")


def test_the_result_shows_the_table_the_multiplication_and_what_would_change_it(example, operator):
    page = operator.post("/", ALL_NO, follow=True)
    for text in [
        "92.9% likely to be fake",
        "Provisional",
        "6/12 × 3/8 × 4/8 × 7/8 × 5/8",
        "105/113",
        "7/8 =&nbsp;0.875",
    ]:
        assertContains(page, text)
    assertContains(page, "with a verified phone: 92.9% → 81.4% fake")
    assertContains(page, '<tr class="chosen">', 5)


def test_a_double_click_stores_one_lead(example, operator):
    first, second, edited = (
        operator.post("/", {"product": name, "nonce": "n"}) for name in ("pump", "pump", "pipe")
    )
    assert first.url == second.url != edited.url
    assert Check.objects.count() == Lead.objects.filter(is_example=False).count() == 2


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"phone": "13800138000"}, "A lead needs a product"),
        ({"product": "pump", "quantity": "-5"}, "A quantity is a number from 0"),
        ({"product": "a\0b"}, "Null characters"),
        ({"details": "x" * 32_001}, "at most 32000"),
    ],
)
def test_bad_input_gets_its_cause(operator, sent, message):
    assertContains(operator.post("/", sent), message)
    assert not Lead.objects.exists()


def test_an_operator_cannot_send_a_label(example, operator):
    operator.post("/", {"product": "pump", "label": "fake"})
    assert label_counts() == [6, 6]


def test_with_one_class_the_page_asks_for_the_other(operator):
    Lead.objects.create(is_member=True, label="real")
    assertContains(operator.post("/", ALL_NO, follow=True), "Label or import some fake examples")


def test_a_stored_check_keeps_its_evidence_beside_the_current_score(trained, operator):
    url = operator.post("/", {"product": "pump", "details": "加微信详聊 best price click here"}).url
    before = operator.get(url)
    assertContains(before, '<mark class="fake')
    assert before.context["view"].reasons()[0].text.startswith("Words: “")
    assertNotContains(before, "The current score is")
    Lead.objects.filter(details__contains="微信").update(label="real")
    after = operator.get(url)
    assertContains(after, "The current score is")
    assert after.context["view"].waterfall() == before.context["view"].waterfall()
    *steps, result = after.context["view"].waterfall()
    assert sum(step.push for step in steps) == pytest.approx(result.push)
    assert result.running == pytest.approx(after.context["view"].explanation.p_fake)


def test_the_setup_link_works_once(client, db):
    link, form = (
        f"/setup/{setup.link_key()}/",
        {"username": "boss", "password1": PASSWORD, "password2": PASSWORD},
    )
    assert client.post("/setup/guess/", form).status_code == 404
    assertContains(client.post(link, form | {"password1": "123", "password2": "123"}), "too short")
    assertContains(client.post(link, form | {"examples": "on"}, follow=True), "12 made-up example leads")
    assert client.post(link, form | {"username": "second"}).status_code == 404
    assertNotContains(client.post("/examples/remove/", follow=True), "made-up example leads")
    assert label_counts() == [0, 0]
