import errno
import shutil
from types import SimpleNamespace

import pytest

from classifier import scratch


@pytest.mark.parametrize(
    ("total", "free", "status"), [(100_000, 10, 503), (100_000, 500, 200), (50, 40, 200), (50, 1, 503)]
)
def test_a_disk_with_few_megabytes_left_is_full(db, client, monkeypatch, total, free, status):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=total << 20, free=free << 20))
    answer = client.get("/health")
    assert (answer.status_code, answer.json()["status"]) == (status, {200: "ok", 503: "disk full"}[status])


def test_a_disk_that_refuses_a_write_is_full(db, client, monkeypatch):
    def refuse():
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    monkeypatch.setattr(scratch, "file", refuse)
    assert client.get("/health").status_code == 503
