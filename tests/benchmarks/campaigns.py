"""Floods and a campaign among ordinary leads: `python -m tests.benchmarks.campaigns [--help]`

A site with default settings imports a labelled history. It is then sent 1,000 leads through the API, and a
reviewer clears the floods and the campaign in Chromium. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests import samples
from tests.benchmarks.timing import print_table
from tests.browser.desk import settle, stored
from tests.installation import PASSWORD, Installation
from tests.traffic import Traffic

ORDINARY, SURGE = 800, 60
# The share that must be held on arrival, at least and at most.
TARGETS = {"one phone": (0.8, 1), "copies": (0.8, 1), "campaign": (0.6, 1), "ordinary": (0, 0.05)}
MOST_KEYS = 9
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def _reworded(leads, path, seed):
    """Give the honest leads the text of a file's real rows, as far as those go."""
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] == "real"]
    random.Random(seed).shuffle(rows)
    honest = [lead for lead in leads if lead.get("label") != "fake"]
    for lead, row in zip(random.Random(seed).sample(honest, len(honest)), rows):
        lead.update(product=row.get("product", ""), details=row["details"])


def _traffic(options):
    traffic = Traffic(options.seed)
    history, ordinary = traffic.history(options.history), traffic.ordinary(ORDINARY - SURGE)
    if options.text:
        _reworded(history + ordinary, options.text, options.seed)
    streams = {
        "ordinary": (ordinary, 0, 1),
        "surge": (traffic.surge(SURGE), 0.4, 0.6),
        "one phone": (traffic.from_one_phone(50), 0.1, 0.4),
        "copies": (traffic.copies(50), 0.25, 0.55),
        "campaign": (traffic.campaign(100), 0.5, 0.9),
    }
    return history, [(name.replace("surge", "ordinary"), lead) for name, lead in traffic.mixed(streams)]


def _send(site, server, arrivals, options):
    token = site.run("create_token", "simulation").split()[-1]
    for count, (_name, lead) in enumerate(arrivals, 1):
        status, answer = server.call("POST", "/api/v1/leads", token, lead)
        assert status == 201, answer
        yield answer
        if not options.batch:
            time.sleep(options.pause)
        elif count % options.batch == 0:
            site.run("worker", "--once")
    site.run("worker", "--once")


def _clear(server, names):
    """Press F on each item of the desk, or O if its examples are mostly ordinary. Returns the keys."""
    keys = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(base_url=server.url)
        page.goto("/sign-in/?next=/review/")
        page.fill("[name=username]", "reviewer")
        page.fill("[name=password]", PASSWORD)
        page.click("main button")
        settle(page)
        while page.locator("#campaign").count():
            shown = page.locator("[name=ticked]").evaluate_all("boxes => boxes.map(box => +box.value)")
            [(name, _count)] = Counter(names[lead_id] for lead_id in shown).most_common(1)
            keys.append("o" if name == "ordinary" else "f")
            page.keyboard.press(keys[-1])
            settle(page)
        browser.close()
    return keys


def simulate(options):
    history, arrivals = _traffic(options)
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.add_users(reviewer="REVIEWER")
        site.run("import_leads", "--complete", samples.write_csv(site.folder / "history.csv", history))
        site.run("worker", "--once")
        server = site.start(*["--no-worker"] * bool(options.batch))
        answers = list(_send(site, server, arrivals, options))
        names = {answer["id"]: name for answer, (name, _lead) in zip(answers, arrivals)}
        keys = _clear(server, names)
        labelled = Counter(names.get(lead_id) for lead_id in stored(site))
    rows, is_met = [], len(keys) <= MOST_KEYS
    for name, (least, most) in TARGETS.items():
        own = [answer for answer in answers if names[answer["id"]] == name]
        held = [answer for answer in own if answer["verdict"] != "real"]
        causes = Counter(code for one in held for code in [h["code"] for h in one["list_hits"]] or ["model"])
        share, said = len(held) / len(own), ", ".join(f"{code} {n}" for code, n in causes.most_common())
        rows.append([name, len(own), f"{share:.1%}", said, labelled[name]])
        is_met &= least <= share <= most
    print_table(["Leads", "Sent", "Held on arrival", "By", "Labelled fake at the desk"], rows)
    print(f"\nKeys at the desk: {' '.join(keys).upper()}")
    return is_met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--history", type=int, default=1000, help="how many labelled leads are imported")
    parser.add_argument("--text", type=Path, help="a CSV file whose real rows give the ordinary text")
    parser.add_argument("--batch", type=int, help="run `worker --once` after so many, with no other worker")
    parser.add_argument("--pause", type=float, default=0.05, help="seconds between leads, without --batch")
    sys.exit(not simulate(parser.parse_args()))
