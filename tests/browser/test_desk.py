import pytest
from playwright.sync_api import expect

from tests.browser.desk import compose, press, settle, shown, sit_down, start, stored
from tests.installation import PASSWORD

REAL, FAKE = ("real", "", ""), ("fake", "", "")


def unrelated(count):
    return [{"product": f"item {n}", "details": "", "phone": ""} for n in range(count)]


@pytest.fixture
def page(installation, visit):
    return sit_down(visit(start(installation, unrelated(30)), "one"))


def test_each_key_acts_on_the_lead_on_screen(installation, page):
    page.evaluate("line.delay = () => 3000")
    page.keyboard.press("r")
    assert shown(page) == 2  # with no answer yet
    page.evaluate("line.delay = () => 300")
    press(page, "n", *"far usual")
    compose(page, "fr", "夫人")
    press(page, "Enter", "2", "f", "r", "f", "r", pause=70)
    press(page, "r", "s", "u")
    assert shown(page) == 7
    press(page, "u")
    assert shown(page) == 6
    press(page, "f")
    page.dblclick("[data-key=r]")
    settle(page)
    expect(page.locator("#problem li")).to_have_text(["A double click counts once."])
    noted = ("fake", "price_fishing", "far usual夫人")
    assert stored(installation) == {1: REAL, 2: noted, 3: REAL, 4: FAKE, 5: REAL, 6: FAKE, 7: REAL}


def test_keys_that_outrun_the_loaded_leads_are_announced(installation, page):
    page.evaluate("line.delay = () => 4000")
    press(page, *"r" * 11, "n")
    expect(page.locator("#problem li")).to_contain_text("still loading")
    expect(page.locator("#problem li")).to_have_attribute("data-times", "2")
    page.evaluate("line.delay = () => 0")
    page.wait_for_selector("#card")
    press(page, *"fur")
    settle(page)
    assert stored(installation) == dict.fromkeys(range(1, 10), REAL)


def test_a_failed_save_is_shown_and_can_be_tried_again(installation, page):
    for loses in ("requests", "answers"):
        page.evaluate("loses => { line.loses = loses }", loses)
        press(page, *"ruf")
        expect(page.locator("#failure")).to_be_visible()
        expect(page.locator("#unsaved")).to_have_text("3")
        page.evaluate("line.loses = null")
        press(page, "t")
        expect(page.locator("#failure")).to_be_hidden()

    page.context.clear_cookies(name="leadcheck_session")
    press(page, "r")
    with page.context.expect_page() as opened:
        page.click("#sign-in")
    opened.value.fill("[name=username]", "one")
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.click("main button")
    opened.value.wait_for_selector("#check-form")
    page.click("#retry")
    expect(page.locator("#failure")).to_be_hidden()
    expect(page.locator("#problem")).to_be_hidden()
    assert stored(installation) == {1: FAKE, 2: FAKE, 3: REAL}

    installation.python("from django.contrib.auth.models import Group; Group.objects.get().user_set.clear()")
    press(page, "r")
    expect(page.locator("#failure")).to_contain_text("Your role no longer allows this")


def test_leaving_loses_no_step_and_back_shows_an_open_lead(installation, page):
    page.evaluate("line.delay = () => 20000")
    press(page, "r", "f")
    page.click("nav >> text=Model")
    page.wait_for_url("**/model/")
    assert stored(installation) == {1: REAL, 2: FAKE}
    page.go_back()
    settle(page)
    assert shown(page) == 3
    press(page, "u")
    expect(page.locator("#controls")).to_have_attribute("data-lead", "2")
    settle(page)
    assert stored(installation) == {1: REAL}
    press(page, "r", "f")
    page.click("#sign-out button")
    page.wait_for_url("**/sign-in/")
    assert stored(installation) == {1: REAL, 2: REAL, 3: FAKE}


@pytest.mark.parametrize(("locale", "conflict"), [("en", "Conflict"), ("zh-CN", "冲突")], ids=["en", "zh"])
def test_two_reviewers_clear_a_ring_and_the_rest(installation, visit, locale, conflict):
    ring = [{"product": f"{n}", "details": "", "phone": "13800138000"} for n in range(70)]
    server = start(installation, ring + unrelated(4))
    one, two = (sit_down(visit(server, user, locale)) for user in ("one", "two"))
    assert (shown(one), shown(two)) == (1, 10)
    press(one, "a")
    settle(one)
    assert stored(installation) == dict.fromkeys([*range(1, 10), *range(19, 71)], FAKE)
    press(one, "u")
    settle(one)
    assert (shown(one), stored(installation)) == (1, {})
    press(one, "l")
    settle(one)

    installation.python("Lead.objects.filter(pk=10).update(label='real')")
    press(two, "n", *"rang", "Enter", "f")
    expect(two.locator("#problem")).to_contain_text(conflict)
    expect(two.locator("#problem")).to_contain_text("rang")
    press(two, "Escape", "a")
    for page in (one, two):
        while settle(page) or shown(page):
            press(page, "r")
        expect(page.locator("#cleared")).to_be_visible()
        expect(page.locator("#problem")).to_be_hidden()
    assert "66 real and 8 fake" in installation.run("verify_model")


def test_undo_gives_back_the_note_and_a_lead_that_was_skipped_before_its_group(installation, visit):
    ring = [{"product": f"{n}", "details": "", "phone": "13800138000"} for n in range(3)]
    page = sit_down(visit(start(installation, ring + unrelated(4)), "one"), delay="0")
    for key in "sauu":
        press(page, key)
        settle(page)
    expect(page.locator("#overtaken")).to_be_hidden()
    press(page, "n", *"rang", "Enter", *"ruf")
    settle(page)
    assert stored(installation) == {1: ("fake", "", "rang")}


def test_the_lead_stays_in_one_place_and_in_sight_of_its_buttons(installation, visit):
    ring = [{"product": f"{n}", "details": "please quote", "phone": "13800138000"} for n in range(2)]
    page = sit_down(visit(start(installation, unrelated(1) + ring), "one", "zh-CN"), delay="0")
    product = page.locator("#card .lead-text").first
    for width in (1280, 375):
        page.set_viewport_size({"width": width, "height": 667})
        top = product.bounding_box()["y"]
        page.click("[data-key=r]")
        settle(page)
        assert page.is_visible("#groups") and product.bounding_box()["y"] == pytest.approx(top, abs=3)
        expect(page.locator("#card .details")).to_be_in_viewport(ratio=1)
        page.locator("#card .details").click(trial=True)  # nothing covers it
        expect(page.locator("[data-key=f]")).to_be_in_viewport(ratio=1)
        press(page, "u")
        settle(page)
