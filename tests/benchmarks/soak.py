"""Bursts and pauses against one site, whose connections, open files and memory must stay flat.

DATABASE_URL=postgresql://... python -m tests.benchmarks.soak [MINUTES]
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from tests import samples
from tests.benchmarks import served, timing
from tests.installation import Installation

_PAUSE_SECONDS = 36  # longer than servers usually keep an idle thread
_CLIENTS = 24
_PAGES = ("/leads/", "/review/", "/model/", "/overview/", "/leads/export.csv", "/health")


def burst(server, token, visitor, numbers):
    """Each client stores a lead, labels it, scores five more, and opens a page."""

    def client(number):
        [lead] = samples.made_up(1, seed=number)
        label = lead.pop("label")
        status, stored = server.call("POST", "/api/v1/leads", token, lead)
        statuses = [
            status,
            server.call("PUT", f"/api/v1/leads/{stored['id']}/label", token, {"label": label})[0],
            *[server.call("POST", "/api/v1/score", token, lead)[0] for _ in range(5)],
            visitor.open(_PAGES[number % len(_PAGES)]).status_code,
        ]
        assert max(statuses) < 300, statuses
        return len(statuses)

    with ThreadPoolExecutor(_CLIENTS) as pool:
        return sum(pool.map(client, [next(numbers) for _ in range(_CLIENTS)]))


def held(site, server):
    processes = server.processes()
    return (
        site.database_connections(),
        sum(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in processes),
        round(sum(timing.megabytes(pid, "VmRSS") for pid in processes)),
    )


def main(minutes=30):
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.add_users(boss="ADMIN")
        site.run("import_leads", samples.write_csv(Path(folder, "leads.csv"), samples.made_up(2000)))
        token = site.run("create_token", "soak", "--scope", "label")
        server = site.start("--processes", 4)
        visitor, numbers = served.Visitor(server, token), count(1000)
        started, requests, minute = time.monotonic(), 0, 0
        timing.print_table(("Minute", "Requests", "Database connections", "Open files", "Memory, MB"), [])
        while minute < float(minutes):
            requests += burst(server, token, visitor, numbers)
            visitor.close()
            time.sleep(_PAUSE_SECONDS)
            minute = (time.monotonic() - started) / 60
            print(
                "|", " | ".join(map(str, (f"{minute:.1f}", requests, *held(site, server)))), "|", flush=True
            )
        assert "Traceback" not in site.logs(), site.logs()


if __name__ == "__main__":
    main(*sys.argv[1:])
