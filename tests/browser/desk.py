"""Working at the desk over a slow line."""

import json

from tests import samples

# Half of the delay comes before the server acts, and half after. `line.loses` drops requests or answers.
_SLOW_LINE = """
window.line = { delay: () => %s, loses: null };
const send = window.fetch, wait = (time) => new Promise((done) => setTimeout(done, time));
window.fetch = async (url, options) => {
  if (options.keepalive) return send(url, options);
  const { loses } = line, half = line.delay() / 2;
  await wait(half);
  if (loses === "requests") throw new TypeError("lost");
  const answer = await send(url, options);
  await wait(half);
  if (loses === "answers") throw new TypeError("lost");
  return answer;
};
"""


def start(installation, leads, *options):
    installation.add_users(one="REVIEWER", two="REVIEWER")
    installation.run("import_leads", samples.write_csv(installation.folder / "leads.csv", leads))
    return installation.start(*options)


def sit_down(page, delay="300"):
    page.add_init_script(_SLOW_LINE % delay)
    page.goto("/review/?order=oldest")
    settle(page)
    return page


def settle(page):
    page.wait_for_selector("#desk:not([data-sending])")


def shown(page):
    return page.evaluate("Number(document.querySelector('#card')?.dataset.id) || null")


def press(page, *keys, pause=0):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(pause)


def compose(page, letters, text):
    """Type as an input method does: Chromium's own composition, with keys that report code 229."""
    browser = page.context.new_cdp_session(page)
    for count, key in enumerate([*letters, "Enter"], 1):
        browser.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        )
        if key != "Enter":
            typed = {"text": letters[:count], "selectionStart": count, "selectionEnd": count}
            browser.send("Input.imeSetComposition", typed)
    browser.send("Input.insertText", {"text": text})
    browser.detach()


def stored(installation):
    """The label, reason and note of each labelled lead."""
    columns = ("id", "label", "label_action__reason", "label_action__note")
    rows = f"Lead.objects.exclude(label=None).values_list{columns}"
    found = json.loads(installation.python(f"import json; print(json.dumps(list({rows})))"))
    return {lead_id: tuple(rest) for lead_id, *rest in found}
