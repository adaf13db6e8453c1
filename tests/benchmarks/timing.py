import statistics
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.installation import ROOT


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median(work, times):
    """`work` is given the number of the try."""
    return statistics.median(seconds(lambda number=number: work(number)) for number in range(times))


def side_by_side(works, times):
    """Each one's median, taking turns so that a busy moment falls on all alike."""
    found = [[seconds(work) for work in works.values()] for _ in range(times)]
    return dict(zip(works, map(statistics.median, zip(*found))))


def command(arguments, environment):
    """Seconds, and the most megabytes that it and its children held at once."""
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, arguments)), env=environment, cwd=ROOT, **quiet)
    peak = 0
    while process.poll() is None:
        with suppress(OSError):  # a child has just ended
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            peak = max(peak, sum(megabytes(pid, "VmRSS") for pid in (process.pid, *children)))
        time.sleep(0.01)
    assert process.returncode == 0, arguments
    return time.perf_counter() - started, peak


def megabytes(pid, measure="VmHWM"):
    """By default, the most that the process has held."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(measure)), 0)


def duration(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_table(header, rows):
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
