"""Spreading a command's work over the cores. The children share the parent's copy of the model."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from django.db import connection

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_MOST_PROCESSES = 8


def usable_cores() -> int:
    """1 where a child could not be forked safely, or could not see what this process has written."""
    if sys.platform != "linux" or connection.in_atomic_block:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def _end_with_the_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def in_order(work: Callable[[Item], Answer], items: Iterator[Item], processes: int) -> Iterator[Answer]:
    """As `map`. The first item is done here, so that all it loads is loaded once."""
    yield from map(work, islice(items, 1 if processes > 1 else None))
    if processes > 1:
        connection.close()  # each child opens its own
        with ProcessPoolExecutor(
            processes, multiprocessing.get_context("fork"), _end_with_the_parent
        ) as pool:
            waiting: deque[Future[Answer]] = deque()
            for item in items:
                waiting.append(pool.submit(work, item))
                if len(waiting) > 2 * processes:
                    yield waiting.popleft().result()
            yield from (answer.result() for answer in waiting)
