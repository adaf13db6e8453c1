"""Takes the manual's pictures, of made-up leads: `python manage.py test tests/browser/screenshots.py`."""

from tests import samples
from tests.browser.desk import press, settle, sit_down, start
from tests.installation import ROOT

IMAGES = ROOT / "docs/images"
CHECKED = {
    "en": ("result.png", "steel pipe", "We supply all kinds, best price click here, contact me on WhatsApp"),
    "zh-CN": ("result-zh.png", "不锈钢管", "厂家直销全网最低，诚招代理，加微信详聊"),
}


def test_take_the_pictures(installation, visit):
    waiting = samples.made_up(300, seed=1, labelled=False)
    for number, lead in enumerate(waiting):
        lead["phone"] = f"139{number % 20:08}"
    server = start(installation, samples.made_up(600) + waiting)
    for locale, (name, product, details) in CHECKED.items():
        page = visit(server, "one", locale)
        page.set_viewport_size({"width": 1200, "height": 900})
        page.fill("[name=product]", product)
        page.fill("[name=details]", details)
        for flag in ("phone_verified", "is_member"):
            page.select_option(f"[name={flag}]", "no")
        page.click("#check-form button")
        page.wait_for_selector("#waterfall")
        page.screenshot(path=IMAGES / name)

    page = sit_down(visit(server, "two"), delay="0")
    page.set_viewport_size({"width": 1200, "height": 800})
    press(page, "f")
    settle(page)
    assert page.is_visible("#groups")
    page.screenshot(path=IMAGES / "desk.png")
