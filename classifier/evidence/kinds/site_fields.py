"""A site's own fields: the record of each value, among the labelled leads that had the field.

All fields share one table and one pass, so that twenty cost little more than one.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifier.bayes import FAKE, REAL, Array
from classifier.evidence import site_values
from classifier.evidence.batch import Batch
from classifier.evidence.kinds.base import Condition, Entries, Kind, Precedent, without
from classifier.evidence.ranges import telling_range
from classifier.evidence.site_values import SiteValues, field_key
from classifier.evidence.tables import KeyedTable, Table
from classifier.fields import Field, Type, gettext_noop

# A value is smoothed as if this many more leads had it, in the classes' proportions.
_SMOOTHING = 2.0
_EMPTY = site_values.EMPTY_BIN


class Aspect(NamedTuple):
    """One thing that is counted of a field."""

    field: Field
    name: str
    title: str
    #: From a value to what is counted. None: the field's own reading, in `SiteValues`.
    read: Callable[[str], str] | None = None

    @property
    def term(self) -> str:
        return term_of(self.field) + f".{self.name}" * bool(self.name)


def term_of(field: Field) -> str:
    return f"fields.{field.name}"


def _aspects(field: Field) -> list[Aspect]:
    record = Aspect(field, "", gettext_noop("This %s's record"), lambda value: value)
    match field.type:
        case Type.ID:
            return [record]
        case Type.EMAIL:
            return [
                record,
                Aspect(field, "domain", gettext_noop("The domain of this %s"), site_values.domain),
                Aspect(field, "throwaway", gettext_noop("Throwaway %s"), site_values.throwaway),
            ]
        case Type.IP:
            return [
                record,
                Aspect(field, "network", gettext_noop("The network of this %s"), site_values.network),
            ]
    return [Aspect(field, "", "%s")]


class SiteRecords(Kind):
    """Gives one log-ratio for each aspect: 0 where the field was not sent, or the value is new."""

    name = "site_fields"

    def __init__(self, values: SiteValues) -> None:
        self.values = values
        plain = [aspect for field in (*values.numbers, *values.choices) for aspect in _aspects(field)]
        self._contacts = [aspect for field in values.contacts for aspect in _aspects(field)]
        self.aspects = plain + self._contacts
        self.titles = {aspect.term: aspect.title for aspect in self.aspects}
        self.title_names = {aspect.term: (aspect.field.name,) for aspect in self.aspects}
        self.columns = tuple(self.titles)
        self._salts = np.array([site_values.key_of(key) for key in self.column_keys], np.int64)
        # The low bits are left for a number's bin, so that its bins lie together and in order.
        self._salts &= ~np.int64(site_values.BINS - 1)
        self._totals = self._salts + (site_values.BINS - 1)

    @cached_property
    def column_keys(self) -> tuple[str, ...]:
        return tuple(f"{field_key(aspect.field)}:{aspect.name}" for aspect in self.aspects)

    def new_table(self) -> Table:
        return KeyedTable()

    def _keys(self, batch: Batch) -> Array:
        """Shaped (aspects, leads), and 0 where the field was not sent."""
        read = self.values.read(batch)
        rows = [site_values.coarse_bins(read.numbers), read.choices]
        for aspect in self._contacts:
            rows.append(site_values.keys_of(read.contacts[aspect.field.key], aspect.read)[None])
        found = np.concatenate(rows)
        return (found + self._salts[:, None]) * (found != 0)

    def entries(self, batch: Batch) -> Entries:
        keys = batch.once(self._keys)
        return Entries(np.tile(np.arange(batch.size), len(keys)), keys.ravel())

    def observe(self, batch: Batch) -> Array:
        """With each field's total, and each number's fine bin, from which a reason counts any range."""
        if not self.aspects:
            return self._totals
        keys, fine = batch.once(self._keys), site_values.fine_bins(self.values.read(batch).numbers)
        parts = [
            keys,
            self._totals[:, None] * (keys != 0),
            (fine + self._salts[: len(fine), None]) * (fine != 0),
        ]
        found = np.concatenate(parts).ravel()
        return found[found != 0]

    def sent(self, batch: Batch) -> Array:
        """By lead and column."""
        return (batch.once(self._keys) != 0).T

    def features(self, batch: Batch, table: Table, alpha: float, own: Array | None) -> Array:
        if not self.aspects:
            return np.zeros((batch.size, 0))
        keys, totals = batch.once(self._keys), table.get(self._totals)[:, None]
        counts = without(table.get(keys.ravel()), own).reshape(*keys.shape, 2)
        # Each count over the count that smoothing adds to its class.
        scales = totals.sum(axis=-1, keepdims=True) / _SMOOTHING / np.maximum(totals, 1)
        lifts = 1 + counts * (scales * (totals.min(axis=-1, keepdims=True) > 0))
        return np.log(lifts[..., FAKE] / lifts[..., REAL]).T

    def _telling_range(self, place: int, table: Table, number: float, push: float) -> tuple[Array, Condition]:
        name, salt = self.aspects[place].field.name, int(self._salts[place])
        assert isinstance(table, KeyedTable)
        keys, counts = table.between(salt + site_values.FIRST_FINE_BIN, salt + site_values.LAST_FINE_BIN)
        edges, here = site_values.ranges_around(keys - salt, counts.sum(axis=1), number)
        running = np.concatenate([[[0, 0]], counts.cumsum(axis=0)])[(keys - salt).searchsorted(edges)]
        low, high = telling_range(running, here, table.get(self._totals)[place], push)
        start, end = (
            site_values.start_of(int(edges[at])) if 0 < at < len(edges) - 1 else None for at in (low, high)
        )
        return running[high] - running[low], Condition(name, None, start, end)

    def precedents(self, batch: Batch, table: Table, pushes: Mapping[str, float]) -> dict[str, Precedent]:
        found: dict[str, Precedent] = {}
        if not self.aspects:
            return found
        read, totals = self.values.read(batch), table.get(self._totals)
        for place, (aspect, counts) in enumerate(zip(self.aspects, table.get(batch.once(self._keys)[:, 0]))):
            if aspect.term not in pushes:
                continue
            field, answer = aspect.field, None
            conditions: Sequence[Condition] = [self.values.condition(batch, field)]
            if field.type == Type.NUMBER and np.isfinite(number := read.numbers[place, 0]):
                counts, condition = self._telling_range(place, table, number, pushes[aspect.term])
                conditions = [condition]
            elif aspect.read and (value := read.contacts[field.key][0]):
                # The value itself may be personal, and a stored check must not hold it twice.
                conditions, answer = [], {"yes": True, "no": False}.get(aspect.read(value))
            found[aspect.term] = Precedent.of(answer, counts, totals[place], *conditions)
        return found
