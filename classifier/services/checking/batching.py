"""Answering concurrent calls as one batch, which costs little more than one of them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Batcher(Generic[Item, Answer]):
    """A batch is whichever calls are waiting when the one before it ends."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Answer]]) -> None:
        self._work, self._turn = work, threading.Lock()
        self._waiting: deque[tuple[Item, list[Answer]]] = deque()

    def __call__(self, item: Item) -> Answer:
        mine: list[Answer] = []
        self._waiting.append((item, mine))
        with self._turn:
            if not mine:
                time.sleep(0)  # lets the calls that are on their way arrive
                # If an earlier batch took this item and then failed, it is no longer waiting.
                taken = [self._waiting.popleft() for _ in range(len(self._waiting))]
                calls = [(item, mine), *[call for call in taken if call[1] is not mine]]
                for (_, reply), answer in zip(calls, self._work([call[0] for call in calls])):
                    reply.append(answer)
        return mine[0]
