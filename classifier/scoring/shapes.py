"""Fitted evidence: a table of pushes over one of the site's fields, over two, or over their ratio."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifier.bayes import Array
from classifier.evidence.batch import Batch
from classifier.evidence.flags import FLAGS, UNKNOWN
from classifier.evidence.kinds import Kinds
from classifier.evidence.kinds.base import Condition, Precedent
from classifier.evidence.site_values import EMPTY, field_key
from classifier.fields import BY_NAME, Field, Type

Inputs = Mapping[str, Array]


def sources(kinds: Kinds) -> dict[str, Field]:
    """The fields that a shape may be over. The fixed ones come only as partners of the site's."""
    own = (*kinds.site.values.numbers, *kinds.site.values.choices)
    return {field_key(field): field for field in own if field.learned} | {
        name: BY_NAME[name] for name in (*FLAGS, "quantity")
    }


def inputs(batch: Batch, kinds: Kinds) -> Inputs:
    """Each source's values as floats, with NaN where it was not sent."""
    values = kinds.site.values
    read = values.read(batch)
    choices = np.where(read.choices == 0, np.nan, read.choices)
    flags = np.where(batch.flags == UNKNOWN, np.nan, batch.flags).T
    keys = (*map(field_key, (*values.numbers, *values.choices)), *FLAGS, "quantity")
    return dict(zip(keys, (*read.numbers, *choices, *flags, batch.quantities)))


def ratios(above: Array, below: Array) -> Array:
    """Of two counts, each plus one, so that none is zero."""
    known = (above >= 0) & (above < EMPTY) & (below >= 0) & (below < EMPTY)
    return np.divide(above + 1, below + 1, out=np.full(len(above), np.nan), where=known)


@dataclass(frozen=True)
class Axis:
    source: str
    #: In order. For a number, where each bin after the first starts; otherwise the values that have a cell.
    edges: tuple[float, ...]
    is_number: bool
    over: str = ""  # a second source, for a ratio

    @property
    def size(self) -> int:
        """A number has a last cell for an empty value."""
        return len(self.edges) + 2 * self.is_number

    @cached_property
    def _edges(self) -> Array:
        return np.array([*self.edges, EMPTY])

    def values(self, found: Inputs) -> Array:
        return ratios(found[self.source], found[self.over]) if self.over else found[self.source]

    def cells(self, found: Inputs) -> Array:
        """From 1 on. 0 is for a value that was not sent, or has no cell."""
        values = self.values(found)
        places = self._edges.searchsorted(values, "right")
        if self.is_number:
            return (places + 1) * (values == values)
        return places * (self._edges.take(places - 1) == values)

    def condition(self, cell: int, batch: Batch, kinds: Kinds) -> Condition:
        fields = sources(kinds)
        field = fields[self.source]
        if self.is_number and cell < self.size:
            low, high = (None, *self.edges, None)[cell - 1 : cell + 1]
            return Condition(field.title, None, low, high, fields[self.over].title if self.over else "")
        if field.key:
            return kinds.site.values.condition(batch, field)
        return Condition(field.title, batch.columns[field.name][0] if field.type == Type.YES_NO else "")


def joint_cells(axes: tuple[Axis, ...], cells: list[Array]) -> Array:
    if len(axes) == 1:
        return cells[0]
    first, second = cells
    return ((first - 1) * axes[1].size + second) * (first * second > 0)


@dataclass(frozen=True)
class Shape:
    axes: tuple[Axis, ...]
    pushes: tuple[float, ...]  # by cell
    counts: Sequence[Sequence[int]]  # the fitted leads by cell and class

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return tuple(source for axis in self.axes for source in (axis.source, axis.over) if source)

    @cached_property
    def _pushes(self) -> Array:
        return np.array(self.pushes)

    def cells(self, found: Inputs) -> Array:
        return joint_cells(self.axes, [axis.cells(found) for axis in self.axes])

    def pushes_on(self, found: Inputs) -> Array:
        return self._pushes.take(self.cells(found))

    def precedent(self, batch: Batch, kinds: Kinds) -> Precedent:
        """For the first lead."""
        found, counts = inputs(batch, kinds), np.array(self.counts)
        conditions = [axis.condition(int(axis.cells(found)[0]), batch, kinds) for axis in self.axes]
        return Precedent.of(None, counts[self.cells(found)[0]], counts[1:].sum(axis=0), *conditions)


def cell_count(axes: tuple[Axis, ...]) -> int:
    return 1 + math.prod(axis.size for axis in axes)
