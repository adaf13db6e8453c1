"""The maths, on numpy alone.

All state is integer counts whose last axis is the class, real then fake. A log-ratio is
log P(evidence | fake) - log P(evidence | real), so a positive one points to fake.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

REAL, FAKE = 0, 1
LABELS = ("real", "fake")
