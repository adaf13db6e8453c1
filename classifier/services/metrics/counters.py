"""Requests and verdicts, counted by each process in files of its own that are mapped into memory.

A process takes the lowest free slot and counts on from what its last holder left. So the sum over the
files is exact at any moment, survives kills and restarts, and needs no more files than there are processes.
"""

import os
import struct
import threading
from contextlib import ExitStack, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings

from classifier import locks

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_FILE_BYTES = 2**19
_opening = threading.Lock()


@cache
def folder() -> Path:
    return Path(settings.DATA_DIR) / "metrics"


def _is_sound(path: Path) -> bool:
    """A power cut can damage a file. Its counts then start again, which Prometheus takes as a restart."""
    from prometheus_client.mmap_dict import MmapedDict

    try:
        list(MmapedDict.read_all_values_from_file(str(path)))
    except (FileNotFoundError, RuntimeError, ValueError, struct.error):
        return False
    return path.stat().st_size >= _FILE_BYTES


def _prepare(path: Path) -> None:
    """Write the file out in full, as a write to a mapped hole kills the process once the disk is full."""
    if not _is_sound(path):
        draft = path.with_suffix(".new")
        draft.write_bytes(bytes(_FILE_BYTES))
        draft.replace(path)


class _Counters:
    def __init__(self) -> None:
        from prometheus_client import Counter, Histogram, values  # slow to import, and commands count nothing

        folder().mkdir(exist_ok=True)
        for slot in count():
            with ExitStack() as stack:
                if stack.enter_context(locks.held(folder(), f"slot-{slot}", wait=False)):
                    for kind in ("counter", "histogram"):
                        _prepare(folder() / f"{kind}_{slot}.db")
                    self._slot = stack.pop_all()  # held until the process ends
                    break
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder())
        values.ValueClass = values.MultiProcessValue(lambda: slot)
        self.requests = Counter(
            "leadcheck_requests", "Requests answered.", ["route", "method", "status"], registry=None
        )
        self.seconds = Histogram(
            "leadcheck_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=None
        )
        self.verdicts = Counter("leadcheck_verdicts", "Verdicts given.", ["verdict", "stored"], registry=None)


_by_process: dict[int, _Counters] = {}


def _own() -> _Counters:
    if (process := os.getpid()) not in _by_process:
        with _opening:
            if process not in _by_process:
                _by_process[process] = _Counters()
    return _by_process[process]


def count_request(route: str, method: str | None, status: int, seconds: float) -> None:
    """`route` is a pattern and never a path, so that clients cannot add series without end."""
    with suppress(OSError):  # a full disk must not cost the answer
        own = _own()
        own.requests.labels(route, method if method in _METHODS else "other", status).inc()
        own.seconds.labels(route).observe(seconds)


def count_verdict(verdict: str, stored: bool) -> None:
    with suppress(OSError):
        _own().verdicts.labels(verdict, "true" if stored else "false").inc()


def collected() -> list[Any]:
    """The sums over every process that has served from this data folder."""
    from prometheus_client.multiprocess import MultiProcessCollector

    return list(MultiProcessCollector.merge([str(path) for path in folder().glob("*.db") if _is_sound(path)]))
