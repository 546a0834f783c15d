"""A space in which every point stands for a setting that obeys the constraints."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from evo.core.arrays import Bools, Columns, Floats
from evo.problem.constraints.parsing import ConstraintError, Parser
from evo.problem.constraints.region import MARGIN, Region
from evo.problem.parameters import Parameter
from evo.problem.space import Limits, Space

MOST_CELLS = 2_000_000  # rows × comparisons × numbers that are worked on at once
ANCHORS = 64
TRIES = 8  # each with so many random points, before constraints count as impossible
RESTARTS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)  # the share of an anchor's values in each


class ConstrainedSpace(Space):
    """A point that breaks a constraint stands for a near one that does not.

    So every tuner obeys them without knowing of them, and can reach their boundary. If no near
    point is found, more and more values are taken from an anchor, which is known to be legal.
    A constraint does not apply while `when` switches off a parameter that it names.
    """

    def __init__(
        self, parameters: Mapping[str, Parameter], texts: Sequence[str], fixed: Mapping[str, Any]
    ) -> None:
        super().__init__(parameters)
        self._texts, self._fixed, self._plain = list(texts), fixed, Space(parameters)
        parser = Parser(texts, self._plain, fixed)
        self._numbers = numbers = parser.numbers
        self._region = Region(numbers, parser.comparisons, parser.rules)
        self._named = [[numbers.spans[name].start for name in names] for names in parser.names]
        self._chunk = max(1, MOST_CELLS // (len(parser.comparisons) * len(numbers.axes)))

    def decode(self, points: Floats) -> Columns:
        return self._plain.decode(self.legal(points))

    def legal(self, points: Floats) -> Floats:
        points, free = super().legal(points), np.isnan(self._held)
        for start in range(0, len(points), self._chunk):
            self._mend(points[start : start + self._chunk], free[self._numbers.axes])
        return points

    def broken(self, columns: Columns) -> list[str | None]:
        rows, applies = self._read(columns)
        found: list[str | None] = [None] * len(rows)
        for start in range(0, len(rows), self._chunk):
            part = slice(start, start + self._chunk)
            is_legal = self._region.standing(rows[part], applies[part]).is_legal
            for row in start + np.flatnonzero(~is_legal):
                alone = np.diag(applies[row])
                each = self._region.standing(np.tile(rows[row], (len(alone), 1)), alone)
                found[row] = self._texts[np.argmin(each.is_legal)]
        return found

    def limits(self, start: Floats) -> Limits:
        numbers, region = self._numbers, self._region
        (first,), applies = self._read(self._plain.decode(start[np.newaxis]))
        at_start = region.standing(first[np.newaxis], applies)
        counts, (scales,) = at_start.counts[0], numbers.scales(first[np.newaxis])
        lengths = np.linalg.norm(at_start.slopes[0] * scales, axis=1)[counts] + 1e-300
        inside = 10 * MARGIN * ~region.is_equality[counts]  # an optimiser lands on the very edge
        is_number = ~self.categorical[numbers.axes]

        def at(point: Floats) -> tuple[Floats, Floats]:
            row, rates = first.copy(), np.zeros(len(first))
            row[is_number], rates[is_number] = numbers.relaxed(point[numbers.axes])[:, is_number]
            now, slopes = (
                region.standing(row[np.newaxis], applies),
                np.zeros((len(lengths), len(point))),
            )
            slopes[:, numbers.axes] = now.slopes[0, counts] * rates
            return now.excess[0, counts] / lengths + inside, slopes / lengths[:, np.newaxis]

        return Limits(at, region.is_equality[counts])

    def check(self) -> None:
        """Raise a `ConstraintError` that names the constraints which no setting seems to obey."""
        if len(self._anchors):
            return
        needed = list(range(len(self._texts)))
        for index in needed.copy():  # each one that the conflict can do without is left out
            if texts := [self._texts[other] for other in needed if other != index]:
                others = ConstrainedSpace(self.parameters, texts, self._fixed)
                needed = needed if len(others._anchors) else [i for i in needed if i != index]
        listed = " together with ".join(repr(self._texts[index]) for index in needed)
        problem = f"no setting within the ranges was found that obeys {listed}"
        raise ConstraintError(needed[-1], f"{problem}; loosen it, or widen the ranges")

    @cached_property
    def _anchors(self) -> Floats:
        """Legal points from all over the space, and the defaults if they are legal."""
        rng, free = np.random.default_rng(0), np.ones(len(self._numbers.axes), dtype=bool)
        found = np.empty((0, self.dimensions))
        defaults = {n: p.default for n, p in self.parameters.items() if p.has_default}
        for attempt in range(TRIES):
            points = rng.random((min(ANCHORS, self._chunk), self.dimensions))
            points[0] = self.point(defaults)
            points = self._moved(points, free, MARGIN * (1 - attempt % 2))
            found = np.vstack([found, points[self._is_legal(points)]])
            if len(found) >= len(points) // 2 + 1:
                break
        return found

    def _mend(self, points: Floats, free: Bools) -> None:
        """Make these points legal, in place. The result for each depends on that point alone."""
        if not len(todo := np.flatnonzero(~self._is_legal(points))):
            return
        moved = self._moved(points[todo], free, MARGIN)
        is_legal = self._is_legal(moved)
        points[todo[is_legal]], todo = moved[is_legal], todo[~is_legal]
        if not len(todo):
            return
        anchors, axes = self._anchors, self._numbers.axes
        apart = [((points[todo][:, axes] - anchor[axes]) ** 2).sum(axis=1) for anchor in anchors]
        nearest, rng = anchors[np.argmin(apart, axis=0)], np.random.default_rng(0)
        for share in RESTARTS:
            mixed, taken = points[todo], axes[rng.random(len(axes)) < share]
            mixed[:, taken] = nearest[:, taken]
            moved = self._moved(mixed, free | True, MARGIN * bool(share))
            is_legal = self._is_legal(moved)
            points[todo[is_legal]] = moved[is_legal]
            todo, nearest = todo[~is_legal], nearest[~is_legal]
            if not len(todo):
                return
        points[np.ix_(todo, axes)] = nearest[:, axes]
        is_legal = self._is_legal(points[todo])  # a `when` may make other constraints apply
        points[todo[~is_legal]] = nearest[~is_legal]

    def _moved(self, points: Floats, free: Bools, margin: float) -> Floats:
        rows, applies = self._read(self._plain.decode(points))
        nearby, moved = self._region.nearby(rows, applies, free, margin), points.copy()
        axes = self._numbers.axes
        moved[:, axes] = np.where(nearby == rows, points[:, axes], self._numbers.positions(nearby))
        return moved

    def _is_legal(self, points: Floats) -> Bools:
        return self._region.standing(*self._read(self._plain.decode(points))).is_legal

    def _read(self, columns: Columns) -> tuple[Floats, Bools]:
        rows, active = self._numbers.read(columns)
        return rows, np.column_stack([active[:, named].all(axis=1) for named in self._named])
