"""Concurrent submits, relabels and an import, while each process is killed in turn."""

import http.client
import itertools
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests import samples
from tests.installation import kill, wait_for

_UPLOAD = """
from classifier.services.jobs import steps
steps.QUICK_BYTES = 10**12
with open({path!r}, "rb") as file:
    job = steps.upload("import", None, "leads.csv", 1, file)
steps.schedule(job, "import", is_quick=False)
"""
_IMPORTED = """
companies = list(Lead.objects.exclude(imported_by=None).values_list("company", flat=True))
print(len(companies), len(set(companies)))
"""
_LABELS = (
    "for pair in Lead.objects.filter(imported_by=None).values_list('external_id', 'label'): print(*pair)"
)


class Cluster:
    """Each process has a data folder of its own where the database is PostgreSQL."""

    def __init__(self, site):
        self.site, self.size = site, 2 if "DATABASE_URL" in site.environment else 1
        self.token = site.run("create_token", "load", "--scope", "label")
        self.servers = [self._server(number, None) for number in range(self.size)]
        self.workers = [self._worker(number) for number in range(self.size)]
        self.killed, self.acknowledged, self.stop = set(), {}, threading.Event()

    def _disk(self, name):
        return {"LEADCHECK_DATA_DIR": str(self.site.folder / name)} if self.size > 1 else {}

    def _server(self, number, port):
        return self.site.start(
            "--no-worker", "--processes", 2 // self.size, port=port, **self._disk(f"server{number}")
        )

    def _worker(self, number):
        return self.site.launch("worker", **self._disk(f"worker{number}"))[0]

    def call(self, turn, method, path, body):
        """Only a server that was killed may fail. The call is then sent again, as a site would."""
        for attempt in itertools.count(turn):
            server = self.servers[attempt % self.size]
            try:
                status, answer = server.call(method, "/api/v1" + path, self.token, body)
            except (OSError, http.client.HTTPException):
                assert server in self.killed
                time.sleep(0.05)
            else:
                assert status in (200, 201), answer
                return answer
        return None

    def keep_writing(self, seed):
        for turn, lead in enumerate(itertools.cycle(samples.made_up(500, seed))):
            if self.stop.is_set():
                return
            key, label = f"{seed}-{turn}", lead["label"]
            stored = self.call(turn, "POST", "/leads", lead | {"external_id": key, "label": None})
            self.call(turn + 1, "PUT", f"/leads/{stored['id']}/label", {"label": label})
            self.acknowledged[key] = label

    def kill_each(self, writes_between):
        for number in range(self.size):
            kill(self.workers[number])
            self.workers[number] = self._worker(number)
        for number, server in enumerate(self.servers):
            enough = len(self.acknowledged) + writes_between
            wait_for(lambda enough=enough: len(self.acknowledged) >= enough or self.stop.is_set(), 300)
            self.killed.add(server)
            kill(server.process)
            self.servers[number] = self._server(number, server.port)


def survive_kills(site, rows, rounds, writes_between):
    """Returns the number of leads whose submit and label were acknowledged."""
    cluster = Cluster(site)
    # Without ids, so that only the import's own resume point can prevent doubles.
    leads = [
        lead | {"external_id": "", "company": f"firm {n}"} for n, lead in enumerate(samples.made_up(rows, 9))
    ]
    site.python(_UPLOAD.format(path=str(samples.write_csv(site.folder / "leads.csv", leads))))
    progress = "import time\nwhile not Job.objects.get().rows_stored: time.sleep(0.01)"
    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(cluster.keep_writing, seed) for seed in range(3)]
        for writer in writers:
            writer.add_done_callback(lambda _: cluster.stop.set())
        try:
            site.python(progress)
            for _ in range(rounds):
                cluster.kill_each(writes_between)
            wait_for(lambda: site.python("print(Job.objects.get().is_busy)") == "False", 900)
        finally:
            cluster.stop.set()
    for writer in writers:
        writer.result()

    assert dict(line.split() for line in site.python(_LABELS).splitlines()) == cluster.acknowledged
    assert site.python(_IMPORTED) == f"{rows} {rows}"
    assert len(re.findall(r"job 1: import", site.logs())) > 1, "the import was over before the kill"
    site.run("verify_model")
    for worker in cluster.workers:
        kill(worker)
    scores = [cluster.call(turn, "POST", "/score", leads[0] | {"label": None}) for turn in range(4)]
    assert scores == scores[:1] * 4
    assert "locked" not in site.logs() and "ERROR" not in site.logs(), site.logs()
    return len(cluster.acknowledged)
