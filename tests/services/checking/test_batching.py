import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from classifier.services.checking.batching import Batcher
from tests.installation import wait_for


@pytest.mark.parametrize("fails", [False, True])
def test_calls_that_waited_share_a_batch_and_each_gets_its_own_answer(fails):
    batches, go = [], threading.Event()

    def double(numbers):
        batches.append(sorted(numbers))
        go.wait()
        if fails and len(batches) == 2:
            raise OSError
        return [2 * number for number in numbers]

    together = Batcher(double)
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(together, 0)]
        wait_for(lambda: batches)
        calls += [pool.submit(together, number) for number in (1, 2, 3)]
        wait_for(lambda: len(together._waiting) == 3)
        go.set()
    assert batches[:2] == [[0], [1, 2, 3]]
    assert [call.exception() is None and call.result() == 2 * n for n, call in enumerate(calls)].count(
        True
    ) == 4 - fails
