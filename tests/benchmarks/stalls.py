"""What slow clients and refused bodies cost a running server: `python -m tests.benchmarks.stalls`."""

import json
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests import samples
from tests.benchmarks import served, timing
from tests.installation import Installation

_CONNECTIONS = 200
_WATCHED_SECONDS = 10


def megabytes(server, measure="VmRSS"):
    return round(max(timing.megabytes(pid, measure) for pid in server.processes()))


def slowest_health(server, connect):
    """From the moment that the connections are opened."""

    def ask():
        assert server.call("GET", "/health")[0] == 200

    with ExitStack() as stack:
        for _ in range(_CONNECTIONS):
            stack.enter_context(connect())
        found, end = [], time.monotonic() + _WATCHED_SECONDS
        while time.monotonic() < end:
            found.append(timing.seconds(ask))
            time.sleep(0.1)
        return timing.duration(max(found)), megabytes(server)


def refused(visitor, server, path, body, times):
    def send(number):
        assert (
            visitor.post(server.url + path, text, hooks={"response": lambda *_, **__: None}).status_code
            == 422
        )

    text = json.dumps(body, separators=(",", ":")).encode()
    return timing.duration(timing.median(send, times)), megabytes(server, "VmHWM")


def main():
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.add_users(boss="ADMIN")
        leads = samples.made_up(50_000, labelled=False)
        site.run("import_leads", samples.write_csv(Path(folder, "leads.csv"), leads))
        server = site.start("--processes", 1, "--no-worker")
        visitor = served.Visitor(server, site.run("create_token", "stalls"))
        batch = {"leads": [{"misspelt": "a" * 30_000}] * 1000}
        misspelt = {"leads": [dict.fromkeys(map(str, range(120)), 0)] * 1000}
        batches = "/api/v1/score/batch"
        keys = dict.fromkeys(map(str, range(2_500_000)), 0)

        def download():
            return server.leave_unread("/leads/export.csv", visitor.cookies)

        rows = [
            ("At rest", "", megabytes(server)),
            ("`/health`, 200 half-sent forms", *slowest_health(server, server.send_half_a_form)),
            ("30 refused batches of 30 MB", *refused(visitor, server, batches, batch, 30)),
            ("30 batches with 120,000 unknown keys", *refused(visitor, server, batches, misspelt, 30)),
            ("2.5 million unknown keys", *refused(visitor, server, "/api/v1/score", keys, 3)),
            ("`/health`, 200 unread exports", *slowest_health(server, download)),
        ]
        timing.print_table(("Load", "Time", "Memory, MB"), rows)


if __name__ == "__main__":
    main()
