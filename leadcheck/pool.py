"""A fixed number of threads that work for an event loop."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


def _do(future: asyncio.Future[Any], work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    tell = future.get_loop().call_soon_threadsafe
    try:
        tell(future.set_result, work(*arguments))
    except BaseException as error:
        tell(future.set_exception, error)


class Pool:
    """Unlike the standard library's executor, it lets urgent work go first."""

    def __init__(self, size: int) -> None:
        self._waiting: deque[Any] = deque()
        self._tickets: SimpleQueue[None] = SimpleQueue()  # one for each piece of waiting work
        for _ in range(size):
            threading.Thread(target=self._keep_working, daemon=True).start()

    def _keep_working(self) -> None:
        while True:
            self._tickets.get()
            _do(*self._waiting.popleft())

    def run(self, work: Callable[..., T], *arguments: Any, first: bool = False) -> asyncio.Future[T]:
        future = asyncio.get_running_loop().create_future()
        (self._waiting.appendleft if first else self._waiting.append)((future, work, arguments))
        self._tickets.put(None)
        return future
