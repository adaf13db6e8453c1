"""Finding the shapes that the labels bear out: each field's own curve, and pairs that matter together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from classifier.bayes import Array, additive, logistic
from classifier.bayes.logistic import probability
from classifier.fields import Field, Type
from classifier.scoring.shapes import Axis, Inputs, Shape, cell_count, joint_cells

_BINS, _BINS_IN_A_PAIR = 48, 7
_RAREST_VALUE = 5
# A table must make the labels e^this times likelier. A pair must do more, the more pairs there are.
_LEAST_EVIDENCE, _LEAST_FOR_A_PAIR = 0.3, 1.0
_PAIRS_TRIED, _PAIRS_ADDED, _NUMBERS_IN_RATIOS = 16, 3, 8
_STEP = 0.7  # of Newton's, which overshoots where a cell has one class only


@dataclass(eq=False)
class _Table:
    axes: tuple[Axis, ...]
    cells: Array
    basis: Array
    pushes: Array
    least_evidence: float
    evidence: float = 0.0


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


class ShapeFitter:
    """Backfitting: each table in turn takes a step on what the others, and the counts, leave unexplained."""

    def __init__(self, fields: dict[str, Field], found: Inputs, fake: Array, importance: Array) -> None:
        self._fields, self._found, self._fake, self._importance = fields, found, fake, importance
        # Bins are cut so that the rarer class is spread over them too.
        self._shares = importance / np.bincount(fake, importance, 2)[fake]
        own = (self._axis(source, _BINS) for source, field in fields.items() if field.key)
        self._tables = [self._table((axis,), _LEAST_EVIDENCE) for axis in own if axis]
        coarse = (self._axis(source, _BINS_IN_A_PAIR) for source in fields)
        self._coarse = [axis for axis in coarse if axis]

    def _axis(self, source: str, bins: int, over: str = "") -> Axis | None:
        is_number = self._fields[source].type in (Type.NUMBER, Type.QUANTITY)
        values = Axis(source, (), is_number, over).values(self._found)
        known = np.isfinite(values)
        distinct, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        if is_number and len(distinct):
            running = np.bincount(places, self._shares[known]).cumsum()
            starts = running.searchsorted(np.arange(1, bins) / bins * running[-1])
            starts = np.arange(len(distinct)) if len(distinct) <= bins else np.append(starts, starts[0] + 1)
            edges = distinct.take(starts[(starts > 0) & (starts < len(distinct))]).tolist()
            edges = list(map(_rounded, edges)) if over else edges
        else:
            commonest = np.argsort(-counts, kind="stable")[: bins + 3]
            edges = distinct[commonest[counts[commonest] >= _RAREST_VALUE]].tolist()
        axis = Axis(source, tuple(sorted(set(edges))), is_number, over)
        return axis if len(set(np.unique(axis.cells(self._found)).tolist()) - {0}) > 1 else None

    def _basis(self, axis: Axis, cells: Array) -> Array:
        """For a number: steps, so that neighbours are alike, its logarithm, and the empty cell."""
        leads = np.bincount(cells, self._shares, axis.size + 1)[1:]
        basis = np.eye(axis.size)
        if axis.is_number:
            bins, values = axis.size - 1, np.nan_to_num(axis.values(self._found), posinf=0)
            logs = np.log(np.maximum(values, 1e-9)) if axis.over else np.arcsinh(values)
            means = np.bincount(cells, logs * self._shares, axis.size + 1)[1:] / np.maximum(leads, 1e-12)
            means -= np.average(means[:-1], weights=leads[:-1] + 1e-12)
            means *= (leads > 0) & (np.arange(axis.size) < bins)
            line = means / (np.sqrt(np.average(means**2, weights=leads)) or 1)
            steps = np.vstack([np.tri(bins, bins - 1, -1) - 0.5, np.zeros(bins - 1)]) * 2 / np.sqrt(bins)
            basis = np.column_stack([steps, line, basis[:, -1]])
        return basis - np.average(basis, axis=0, weights=leads)

    def _table(self, axes: tuple[Axis, ...], least_evidence: float) -> _Table:
        cells = [axis.cells(self._found) for axis in axes]
        basis = reduce(np.kron, map(self._basis, axes, cells))
        return _Table(axes, joint_cells(axes, cells), basis, np.zeros(cell_count(axes)), least_evidence)

    def _derivatives(self, log_odds: Array) -> tuple[Array, Array]:
        chances = probability(log_odds)
        residuals = self._fake - chances
        # A lead that is confidently wrong has next to no curvature, and would make any table look sure.
        curvature = np.maximum(chances * (1 - chances), residuals**2 / 2) + 1e-9
        return self._importance * residuals, self._importance * curvature

    def total(self) -> Array:
        return sum((table.pushes.take(table.cells) for table in self._tables), np.zeros(len(self._fake)))

    def sweep(self, others: Array) -> None:
        """`others` are the log-odds without any table."""
        log_odds = others + self.total()
        derivatives = self._derivatives(log_odds)
        for table in self._tables:
            pushes, table.evidence = additive.estimate(table.cells, table.basis, *derivatives, table.pushes)
            change = (
                _STEP * (pushes - table.pushes) if table.evidence > table.least_evidence else -table.pushes
            )
            if change.any():
                table.pushes = table.pushes + change
                log_odds += change.take(table.cells)
                derivatives = self._derivatives(log_odds)

    def _promising_pairs(self, residuals: Array, curvature: Array) -> list[tuple[Axis, Axis]]:
        """Every pair at once, by how well the product of two of their cuts follows the residuals."""
        blocks = []
        for axis in self._coarse:
            cells, places = axis.cells(self._found)[:, None], np.arange(1, axis.size + 1)
            cuts = cells > places[:-1] if axis.is_number else cells == places
            weights = curvature * (cells[:, 0] > 0)
            blocks.append(((cuts - weights @ cuts / weights.sum()) * (cells > 0)).astype(np.float32))
        cuts, starts = np.hstack(blocks), np.cumsum([0, *[block.shape[1] for block in blocks[:-1]]])
        sums = (cuts.T * residuals.astype(np.float32)) @ cuts
        cuts *= cuts
        scores = sums**2 / ((cuts.T * curvature.astype(np.float32)) @ cuts + 0.1)
        best = np.maximum.reduceat(np.maximum.reduceat(scores, starts), starts, axis=1)
        pairs = sorted(combinations(range(len(blocks)), 2), key=lambda pair: -best[pair])
        return [
            (self._coarse[a], self._coarse[b]) for a, b in pairs if self._fields[self._coarse[a].source].key
        ]

    def _candidates(self, residuals: Array, curvature: Array) -> Iterator[_Table]:
        taken = {table.axes for table in self._tables}
        pairs = self._promising_pairs(residuals, curvature)
        least = _LEAST_FOR_A_PAIR + np.log(len(pairs) or 1) / 2
        tried = [pair for pair in pairs if pair not in taken][:_PAIRS_TRIED]
        yield from (self._table(pair, least) for pair in tried)
        numbers = dict.fromkeys(axis.source for pair in pairs for axis in pair if axis.is_number)
        for above, below in combinations(sorted(list(numbers)[:_NUMBERS_IN_RATIOS]), 2):
            if (axis := self._axis(above, _BINS // 3, below)) and (axis,) not in taken:
                yield self._table((axis,), least)

    def add_pairs(self, others: Array) -> bool:
        """The best few, each tried on what the ones before it have left. False if none was worth adding."""
        if len(self._coarse) < 2:
            return False
        derivatives, added = self._derivatives(others + self.total()), 0
        candidates = list(self._candidates(*derivatives))
        while candidates and added < _PAIRS_ADDED:
            found = [additive.estimate(one.cells, one.basis, *derivatives, one.pushes) for one in candidates]
            best = int(np.argmax([estimate.evidence for estimate in found]))
            if found[best].evidence <= candidates[best].least_evidence:
                break
            self._tables.append(table := candidates.pop(best))
            table.pushes, added = _STEP * found[best].pushes, added + 1
            derivatives = self._derivatives(others + self.total())
        return added > 0

    def shapes(self, others: Array) -> tuple[Shape, ...]:
        """Each is shifted so that leaving it out would not move the average P(fake) of the leads it covers.

        Otherwise, that a field was sent at all would say something.
        """
        found, log_odds = [], others + self.total()
        for table in self._tables:
            if table.pushes.any():
                covered, rest = table.cells > 0, log_odds - table.pushes.take(table.cells)
                weights = self._importance * covered
                shift = logistic.shift(rest, weights, float(weights @ probability(log_odds)))
                log_odds, pushes = rest + shift * covered, np.append(0, table.pushes[1:] - shift)
                counts = np.bincount(2 * table.cells + self._fake, minlength=2 * len(pushes)).reshape(-1, 2)
                found.append(Shape(table.axes, tuple(pushes.round(4).tolist()), counts.tolist()))
        return tuple(found)
