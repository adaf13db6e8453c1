"""Pages, admin and the API of a running server, over HTTP."""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

from tests.benchmarks import leads, timing
from tests.installation import PASSWORD, ROOT, wait_for

_TRIES = 21
_LOAD = """
local bodies, turn = {}, 0
for line in io.lines("%s") do bodies[#bodies + 1] = line end
request = function()
  turn = turn %% #bodies + 1
  return wrk.format("POST", nil, nil, bodies[turn])
end
"""


class Visitor(requests.Session):
    def __init__(self, server, token):
        super().__init__()
        self.url, self.trust_env = server.url, False
        self.headers["Authorization"] = f"Bearer {token}"
        self.hooks["response"].append(lambda response, **_: response.raise_for_status())
        self.open("/sign-in/")
        self.send_form("/sign-in/", username="boss", password=PASSWORD)

    def open(self, path, **query):
        return self.get(self.url + path, params=query)

    def send_form(self, path, files=None, **fields):
        return self.post(
            self.url + path, fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]}, files=files
        )


def _new_leads(count, seed):
    return [dict(zip(leads.HEADER[:-1], row)) for row in leads.generate(count, seed)]


def pages(visitor, size):
    """Median seconds for each page or call."""
    new = _new_leads(1000, seed=21)
    ids = [1 + number * size // _TRIES for number in range(_TRIES)]
    stored = [visitor.open(f"/api/v1/leads/{key}").json() for key in ids]
    desk = [visitor.open("/review/")]

    def as_form(lead):
        return {name: ("no", "yes")[value] if type(value) is bool else value for name, value in lead.items()}

    def label_at_the_desk(number):
        held = re.search(r'name="leads" value="(\d+:\d+)"', desk[0].text)[1]
        desk[0] = visitor.send_form("/review/label/", leads=held, label="real")

    def save_in_admin(number):
        lead = {name: stored[number][name] for name in leads.HEADER[:-2]}
        label = "real" if stored[number]["label"] == "fake" else "fake"
        saved = visitor.send_form(
            f"/admin/classifier/lead/{ids[number]}/change/", **as_form(lead), label=label
        )
        assert saved.history

    def page(path, **query):
        return lambda number: visitor.open(path, **query)

    def call(path, body):
        return lambda number: visitor.post(f"{visitor.url}/api/v1{path}", json=body(number))

    works = {
        "Check form, with its result": lambda number: visitor.send_form("/", **as_form(new[number])),
        "Lead list": page("/leads/"),
        "Lead list, filtered": page("/leads/", label="none", verdict="fake"),
        "Lead list, one past week": page("/leads/", since="2026-03-01", until="2026-03-07"),
        "Search, a product": lambda number: visitor.open("/leads/", q=stored[number]["product"]),
        "Search, a common word": page("/leads/", q="ltd"),
        "Search, no match": page("/leads/", q="nowhere"),
        "Search, a phone": lambda number: visitor.open("/leads/", q=stored[number]["phone"]),
        "Queue": page("/review/", order="uncertain"),
        "Label at the desk, to the next lead": label_at_the_desk,
        "Lead with its related leads": lambda number: visitor.open(f"/leads/{ids[number]}/"),
        "Overview": page("/overview/"),
        "Model page": page("/model/"),
        "Admin list": page("/admin/classifier/lead/"),
        "Admin list, filtered": page("/admin/classifier/lead/", label="fake", is_member__exact=1),
        "Admin search": page("/admin/classifier/lead/", q="ltd"),
        "Admin save": save_in_admin,
        "Label history": page("/admin/classifier/labelevent/"),
        "API: score": call("/score", lambda number: new[number]),
        "API: score 1,000": call("/score/batch", lambda number: {"leads": new}),
        "API: store a lead": call("/leads", lambda number: new[-1 - number]),
        "API: 100 decisions": page("/api/v1/decisions", after=size // 2),
    }
    return {name: timing.median(work, _TRIES) for name, work in works.items()}


def score_a_file(visitor, path):
    """From the upload, through the preview, to the downloaded result."""

    def wait_for_link(link):
        wait_for(lambda: link in visitor.get(job).text or time.sleep(0.2), 600)

    with path.open("rb") as file:
        job = visitor.send_form("/files/", {"file": file}, kind="score").url.removesuffix("preview/")
    wait_for_link('name="start"')
    visitor.send_form(job.removeprefix(visitor.url) + "preview/", start="")
    wait_for_link("/result/")
    visitor.get(job + "result/")


def export(visitor):
    for _ in visitor.get(f"{visitor.url}/leads/export.csv", stream=True).iter_content(2**20):
        pass


def request_rates(server, token):
    """Requests a second to the score endpoint and to the bare one's two addresses, by wrk."""
    with tempfile.TemporaryDirectory() as folder:
        bodies, script = Path(folder, "bodies"), Path(folder, "load.lua")
        bodies.write_text("\n".join(map(json.dumps, _new_leads(20_000, seed=22))))
        script.write_text(_LOAD % bodies)

        def rate(path):
            options = ["-t1", "-c16", "-d4s", "-s", script, "-H", f"Authorization: Bearer {token}"]
            report = subprocess.check_output(["wrk", *options, server.url + path], text=True)
            assert "Non-2xx" not in report and "errors" not in report, report
            return float(re.search(r"Requests/sec:\s+(\S+)", report)[1])

        found = [[rate("/api/v1/score"), rate("/api/v1/bare/call"), rate("/bare/call")] for _ in range(3)]
    return [sorted(rates)[1] for rates in zip(*found)]


def start(site):
    usual, site.command = site.command, [sys.executable, "-m", "tests.benchmarks.bare"]
    try:
        return site.start(PYTHONPATH=str(ROOT))
    finally:
        site.command = usual


def peak_megabytes(server):
    """Of the largest serving process, and of the worker."""

    def found(*pattern):
        return set(
            subprocess.check_output(["pgrep", "-g", str(server.process.pid), *pattern], text=True).split()
        )

    workers = found("-f", "leadcheck worker")
    return [max(map(timing.megabytes, group)) for group in (found() - workers, workers)]
