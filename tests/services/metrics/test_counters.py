from concurrent.futures import ThreadPoolExecutor

from classifier.services.metrics import counters
from tests.installation import kill
from tests.views.test_metrics import parsed

MODEL = ("leadcheck_requests_total", "GET", "/api/v1/model", "200")


def test_counts_are_exact_across_processes_kills_and_a_damaged_file(installation):
    installation.run("migrate")
    token = installation.run("create_token", "prometheus", "--scope", "score")
    for total in (60, 120):
        server = installation.start("--processes", 2, "--no-worker")
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(server.call, ["GET"] * 60, ["/api/v1/model"] * 60, [token] * 60))
        for _ in range(4):
            found = parsed(server.call("GET", "/metrics", token)[1])
            assert found[MODEL] == found["leadcheck_request_seconds_count", "/api/v1/model"] == total
        kill(server.process)
    files = list((installation.data / "metrics").glob("*.db"))
    assert len(files) <= 4
    for path in files:
        path.write_bytes(b"\x7f" * 100)
    server = installation.start("--processes", 1, "--no-worker")
    assert server.call("GET", "/api/v1/model", token)[0] == 200
    assert parsed(server.call("GET", "/metrics", token)[1])[MODEL] == 1


def test_a_full_disk_costs_no_answer(api, monkeypatch):
    def full():
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(counters, "_own", full)
    assert api("post", "/score", {"product": "pump"}).status_code == 200
