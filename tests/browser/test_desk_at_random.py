"""Two reviewers press random keys. What is stored must be what each saw and pressed."""

import random
import re

from tests import samples
from tests.browser.desk import compose, press, settle, sit_down, start, stored

KEYS = 200
# Notes what a person would have read on the screen, just before the desk gets each key.
WITNESS = """
window.seen = [];
addEventListener("keydown", ({ key, target, isComposing, keyCode }) => {
  if (target.name === "note" || isComposing || keyCode === 229) return;
  const heading = document.querySelector("#card a[href^='/leads/']");
  const reason = document.querySelector("[name=reason]:checked")?.value ?? "";
  const note = document.querySelector("[name=note]").value;
  seen.push({ key, lead: heading && Number(heading.textContent.match(/\\d+/)[0]), reason, note });
}, true);
"""


def act(page, draw):
    key = draw.choices("rfsu123n", [10, 10, 3, 5, 1, 1, 1, 2])[0]
    press(page, key, pause=draw.choice([0, 0, 10, 70, 150]))
    if key == "n":
        press(page, *draw.choices("rfsual", k=3))
        compose(page, "fr", "夫人")
        press(page, "Enter")


def meant(seen):
    """The labels that these keys ask for, and how many of them had no lead to act on."""
    steps, idle = [], 0
    for each in seen:
        key, lead = each["key"], each["lead"]
        if key == "u" and steps:
            steps.pop()
        elif key == "u" or (key != "n" and not lead):
            idle += 1
        elif key in "rfs":
            labels = {"r": ("real", "", each["note"]), "f": ("fake", each["reason"], each["note"])}
            steps.append((lead, labels.get(key)))
    return [step for step in steps if step[1]], idle


def announced(page):
    """How many keys were said to have done nothing, and the leads that were said to be in conflict."""
    said = page.eval_on_selector_all(
        "#problem li", "items => items.map((item) => [item.textContent, Number(item.dataset.times ?? 1)])"
    )
    conflicts = {int(found[1]) for text, _ in said if (found := re.match(r"Conflict: lead (\d+)", text))}
    return sum(times for text, times in said if not text.startswith("Conflict")), conflicts


def test_the_stored_labels_are_what_each_reviewer_saw_and_pressed(installation, visit):
    server = start(installation, samples.made_up(400, labelled=False), "--processes", 2)
    installation.python("Lead.objects.update(queue_reason='disputed')")  # so that learning leaves them queued
    pages = [sit_down(visit(server, user), "Math.random() * 600") for user in ("one", "two")]
    for page in pages:
        page.evaluate(WITNESS)
    draw = random.Random(16)
    for page in draw.sample(pages * KEYS, 2 * KEYS):
        act(page, draw)

    expected = []
    for page in pages:
        settle(page)
        seen = page.evaluate("seen")
        labels, idle = meant(seen)
        nothing_done, conflicts = announced(page)
        assert page.is_hidden("#failure") and nothing_done >= idle and len(labels) > KEYS / 5
        expected += [(lead, label, lead in conflicts) for lead, label in labels]
        # Only a lead that was skipped, and then taken back, can have gone to the colleague.
        assert conflicts <= {each["lead"] for each in seen if each["key"] == "s"}
    found = set(stored(installation).items())
    assert {(lead, label) for lead, label, was_refused in expected if not was_refused} <= found
    assert found <= {(lead, label) for lead, label, _ in expected}
    installation.run("verify_model")
