"""A range of numbers as people write one."""

import math
import re

from classifier.evidence.folding import fold

_NUMBER = r"([-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)? ?%?)"
_SPELLINGS = {
    "exactly": "=? ?N",
    "between": "(?:from |between )?N ?(?:\\.\\.|to|and|[-–—~到至]) ?N",
    "from": "(?:>=|≥|at least|至少|不少于|不低于) ?N|N ?(?:\\+|\\.\\.|or more|及?以上)",
    "up to": "(?:<=|≤|\\.\\.|at most|up to|至多|最多|不超过) ?N|N ?(?:or less|or fewer|及?以下)",
    "above": "(?:>|above|over|more than|大于|超过) ?N",
    "below": "(?:<|below|under|less than|fewer than|小于|低于) ?N",
}


def _number(text: str, percent: float) -> float:
    return float(re.sub("[, %]", "", text)) / (percent if text.endswith("%") else 1)


def read_range(text: str, percent: float = 1) -> tuple[float, float] | None:
    """Its ends, both included. A number with a per cent sign is divided by `percent`.

    >>> [read_range(text) for text in ("1,200", "10 to 20", "-5..-1", "5以上", "many")]
    [(1200.0, 1200.0), (10.0, 20.0), (-5.0, -1.0), (5.0, inf), None]
    """
    for meaning, spelling in _SPELLINGS.items():
        if match := re.fullmatch(spelling.replace("N", _NUMBER), fold(text)):
            numbers = [_number(found.strip(), percent) for found in match.groups() if found]
            low, high = numbers[0], numbers[-1]
            return {
                "from": (low, math.inf),
                "up to": (-math.inf, high),
                "above": (math.nextafter(low, math.inf), math.inf),
                "below": (-math.inf, math.nextafter(high, -math.inf)),
            }.get(meaning, (low, high))
    return None
