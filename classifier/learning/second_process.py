"""A second process that learns while this one is still storing, so that a large import uses two cores."""

import os
import subprocess
import sys
from typing import Self

from django.db import connection

_DRAIN = "import django; django.setup(); from classifier.learning import learner; learner.drain()"


class SecondLearner:
    """Any number of learners may run. If this one fails or is killed, the changes are still in the log."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def keep_learning(self) -> None:
        # A failed one is not started again, and none could see into an open transaction.
        if (self._process is None or self._process.poll() == 0) and not connection.in_atomic_block:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _DRAIN],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if self._process:
            if error:
                self._process.kill()
            self._process.wait()
