"""From the text that a lead holds in a site's own fields to numbers and keys.

A field may have been given another type since its values were stored, so any text can turn up anywhere.
"""

import ipaddress
import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.evidence.folding import fold
from classifier.evidence.kinds.base import Condition
from classifier.evidence.placeholders import is_placeholder
from classifier.fields import Field, Type

# Among numbers, an empty cell is this, and a field that was not sent is NaN.
EMPTY = math.inf
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "是", "有"), "yes")
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0", "否", "无"), "no")
_MOST_REMEMBERED = 20_000

# A number's coarse bin runs from 1 to 2, 2 to 5 or 5 to 10 of its power of ten; its fine bin is its first
# three digits. Bin 0 is "not sent".
_STEPS = [float(f"{step}e{power}") for power in range(-4, 16) for step in (1, 2, 5)]
_COARSE_EDGES = np.array([*(-step for step in reversed(_STEPS)), 0, 1e-300, *_STEPS, EMPTY, math.nan])
BINS, FIRST_FINE_BIN, LAST_FINE_BIN = 2**16, 2**8, 2**16 - 2
EMPTY_BIN = len(_COARSE_EDGES)


@lru_cache(maxsize=1)
def _fine_edges() -> Array:
    steps = np.array([float(f"{digits}e{power}") for power in range(-6, 14) for digits in range(100, 1000)])
    return np.concatenate([[-EMPTY], -steps[::-1], [0], steps])


def coarse_bins(numbers: Array) -> Array:
    return (_COARSE_EDGES.searchsorted(numbers, "right") + 1) * (numbers == numbers)


def fine_bins(numbers: Array) -> Array:
    """0 where there is no number."""
    if not numbers.size:
        return numbers.astype(np.int64)
    return (_fine_edges().searchsorted(numbers, "right") + FIRST_FINE_BIN - 1) * np.isfinite(numbers)


def start_of(fine_bin: int) -> float:
    return float(_fine_edges()[fine_bin - FIRST_FINE_BIN])


def ranges_around(bins: Array, leads: Array, number: float) -> tuple[Array, int]:
    """Fine bins at which a range may start or end, and how many of them are not above the number.

    Round numbers are offered, and only where those cannot part the labelled leads, their deciles too.
    """
    edges = fine_bins(np.array([0, *_STEPS], float))
    if len(bins):
        edges = edges[(edges > bins[0]) & (edges <= bins[-1])]
        if len(edges) < 4:
            deciles = leads.cumsum().searchsorted(np.arange(1, 10) / 10 * leads.sum(), "right")
            edges = np.append(edges, bins.take(deciles[deciles > 0], mode="clip"))
    edges = np.unique([0, *edges, BINS])
    return edges, int(edges.searchsorted(fine_bins(np.array([number]))[0], "right"))


def field_key(field: Field) -> str:
    """Stays when a field is renamed, and changes when it is retyped."""
    return f"{field.key}:{field.type}"


def key_of(text: str) -> int:
    """Never 0, and small enough for a float to hold."""
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 12 | 1


def keys_of(values: Iterable[str | None], read: Any) -> Array:
    """An empty cell has a key of its own, and a value that was not sent has 0."""
    texts = [value and read(value) for value in values] if read else list(values)
    keys = {text: 0 if text is None else key_of(text) for text in set(texts)}
    return np.fromiter(map(keys.__getitem__, texts), np.int64, len(texts))


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def canonical(field: Field, text: str) -> str:
    """The spelling under which a value is counted.

    >>> from classifier.fields import site_field
    >>> canonical(site_field("1", "IP", "ip"), "::FFFF:10.0.0.1")
    '10.0.0.1'
    """
    if field.type == Type.ID:
        return text.strip()
    text = fold(text)
    if field.type == Type.IP and ":" in text:
        return str(_address(text) or text)
    return _ANSWERS.get(text, text) if field.type == Type.YES_NO else text


def _contact(field: Field, text: str) -> str:
    """A placeholder is as good as an empty cell, but for its domain: test@mailinator.com tells much."""
    if field.type == Type.IP and not text.strip("0123456789."):
        return text if text.strip("0.") else ""
    if not is_placeholder(text):
        return canonical(field, text)
    return "@" + domain(canonical(field, text)) if field.type == Type.EMAIL and "@" in text else ""


def domain(address: str) -> str:
    return address.rpartition("@")[2].strip(". >")


def throwaway(address: str) -> str:
    """
    >>> throwaway("a@x.mailinator.com"), throwaway("a@qq.com")
    ('yes', 'no')
    """
    return _is_throwaway(domain(address))


@lru_cache(maxsize=4096)
def _is_throwaway(host: str) -> str:
    from disposable_email_domains import blocklist  # only sites with an e-mail field need it

    parts = host.split(".")
    return "no" if blocklist.isdisjoint(".".join(parts[at:]) for at in range(len(parts))) else "yes"


def network(address: str) -> str:
    """
    >>> network("203.0.113.9"), network("2001:db8:1:2::7")
    ('203.0.113', '20010db80001')
    """
    if ":" in address and (parsed := _address(address)):
        return parsed.packed[:6].hex()
    return address.rpartition(".")[0] or address


def _number(text: str | None) -> float:
    try:
        number = float(text) if text else math.nan
    except ValueError:
        return math.nan
    return EMPTY if text == "" else number if math.isfinite(number) else math.nan


class _Remembered(dict[str | None, Any]):
    """Most values come again and again."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read = read

    def __missing__(self, text: str | None) -> Any:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[text] = self._read(None if text is None else str(text))
        return found


class Reading(NamedTuple):
    numbers: Array  # by number field and lead
    choices: Array  # keys, by yes/no or category field and lead
    contacts: dict[str, list[str | None]]  # by the key of an id, e-mail or IP field


class SiteValues:
    """Reads a site's fields, a batch at a time."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.numbers = [field for field in fields if field.type == Type.NUMBER]
        self.choices = [field for field in fields if field.type in (Type.YES_NO, Type.CATEGORY)]
        self.contacts = [field for field in fields if field.links]
        self._keys = [field.key for field in (*self.numbers, *self.choices, *self.contacts)]
        self._number = _Remembered(_number).__getitem__
        self._choice = [_Remembered(self._choice_reader(field)).__getitem__ for field in self.choices]

    @staticmethod
    def _choice_reader(field: Field) -> Callable[[str | None], int]:
        return lambda text: 0 if text is None else key_of(canonical(field, text))

    def read(self, batch: Batch) -> Reading:
        return batch.once(self._read)

    def _texts(self, batch: Batch) -> list[tuple[Any, ...]]:
        sent = batch.columns["fields"]
        try:
            rows = list(map(itemgetter(*self._keys, self._keys[0]), sent))  # the last keeps it a tuple
        except (KeyError, IndexError):
            rows = [tuple(map(values.get, self._keys)) for values in sent]
        return list(zip(*rows))

    def _read(self, batch: Batch) -> Reading:
        texts, first, last = self._texts(batch), len(self.numbers), len(self.numbers) + len(self.choices)
        numbers = np.fromiter(map(self._number, chain(*texts[:first])), float, first * batch.size)
        choices = np.fromiter(chain(*map(map, self._choice, texts[first:last])), np.int64)
        contacts = {
            field.key: [text and _contact(field, str(text)) for text in column]
            for field, column in zip(self.contacts, texts[last:])
        }
        return Reading(numbers.reshape(-1, batch.size), choices.reshape(-1, batch.size), contacts)

    def condition(self, batch: Batch, field: Field) -> Condition:
        """The first lead's value."""
        text = str(batch.columns["fields"][0].get(field.key, ""))
        answer = {"yes": True, "no": False}.get(canonical(field, text)) if field.type == Type.YES_NO else None
        return Condition(field.name, text if answer is None else answer)
