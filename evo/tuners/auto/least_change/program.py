"""The least change by the linear models: a linear program, whose solution is rounded and pruned."""

from typing import Any, NamedTuple

import highspy
import numpy as np

from evo.core.arrays import Floats
from evo.tuners.auto import constants as c
from evo.tuners.auto.bands import Bands
from evo.tuners.auto.least_change.levels import Level
from evo.tuners.auto.least_change.levers import Levers


class Solution(NamedTuple):
    cost: float
    moves: Floats


class Program:
    """Minimises the change, the squares of the misses, and a price for each changed value.

    All three are in shares of the centre's own change, so the sizes of the ranges do not matter.
    Branch and bound takes far longer than the rounding here, and often ends no better.

    Args:
        ends: (2, levers) the moves between which a solution must lie.
        doubts: (levers, metrics) by how much a move of 1 from the centre narrows the bands.
    """

    def __init__(
        self,
        levers: Levers,
        bands: Bands,
        centre: Floats,
        level: Level,
        ends: Floats,
        doubts: Floats,
    ) -> None:
        self._levers, self._bands, self._centre, self._level = levers, bands, centre, level
        self._unit = np.abs(centre) @ levers.costs or ends[1][ends[1] > 0].min(initial=1.0)
        # Far from the bands, the misses must not outweigh the change without end.
        self._far = max(1.0, float(np.linalg.norm(bands.misses(level.means))) / c.FAR_MISS)
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.silent()
        self._highs.setOptionValue("threads", 1)
        rules = levers.limits(centre)
        self._used = level.slopes.any(axis=1) | (centre != 0) | rules[0].any(axis=0)
        self._ends = np.where(self._used, np.clip(ends, levers.low, levers.high), 0)
        if self._used.any():
            self._write(*rules, doubts)

    def cost(self, moves: Floats, level: Level) -> float:
        """That of any setting, allowing for the doubt about its means."""
        misses = self._bands.misses(level.means + np.array([[-1], [1]]) * level.doubts) / self._far
        change = np.abs(moves) @ self._levers.costs / self._unit
        missed = c.CHANGE_FOR_MISS * (misses**2).sum(axis=1).mean()
        return float(change + c.VALUE_COST * np.count_nonzero(moves) + missed)

    def solution(self) -> Floats:
        """The best moves found. Each changed value goes back to its default if that pays."""
        if not self._used.any():
            return self._centre
        kept = self._rounded(self._ends * (self._centre != 0))
        staying = self._relaxed(np.array([self._centre] * 2))
        best = min(staying, kept, self._rounded(self._ends), key=_price)
        for lever in np.argsort(np.abs(best.moves), kind="stable"):
            if best.moves[lever] and self._ends[0, lever] <= 0 <= self._ends[1, lever]:
                ends = np.where(best.moves != 0, self._ends, best.moves)
                ends[:, lever] = 0
                best = min(best, self._rounded(ends), key=_price)
        return best.moves

    def _rounded(self, ends: Floats) -> Solution:
        """Between `ends` (2, levers). The coarsest is rounded first, so others can make up."""
        steps, best = self._levers.steps + c.TINY, self._relaxed(ends)
        grains = steps * (np.linalg.norm(self._level.slopes / self._bands.margins, axis=1) + 1)
        grains *= steps > c.NUDGE**2
        while np.isfinite(best.cost):
            counts = best.moves / steps
            if not (left := grains * (np.abs(counts - counts.round()) > c.NUDGE)).any():
                break
            lever, ways = np.argmax(left), np.array([ends, ends])
            ways[:, :, lever] = (np.floor(counts[lever]) + np.array([[0], [1]])) * steps[lever]
            best, ends = min(((self._relaxed(way), way) for way in ways), key=lambda w: w[0].cost)
        return best

    def _relaxed(self, ends: Floats) -> Solution:
        """As if there were no steps. The cost is infinite if the constraints cannot be kept."""
        highs, count, moves = self._highs, self._used.sum(), self._centre.copy()
        highs.changeColsBounds(count, np.arange(count, dtype=np.int32), *ends[:, self._used])
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return Solution(np.inf, moves)
        moves[self._used] = highs.getSolution().col_value[:count]
        return Solution(highs.getObjectiveValue(), moves * (np.abs(moves) > c.JITTER))

    def _write(self, rules: Floats, least: Floats, most: Floats, doubts: Floats) -> None:
        """Give HiGHS the program. Its first variables are the moves, and tangents make squares."""
        highs, used, levers, bands = self._highs, self._used, self._levers, self._bands
        moves, means = highs.addVariables(int(used.sum()), lb=-1, ub=1), self._level.means
        for rule, lowest, highest in zip(rules[:, used], least, most, strict=True):
            highs.addConstr(lowest <= self._sum(rule, moves) <= highest)
        for axis in np.unique(levers.axes[used & levers.is_choice]):
            highs.addConstr(highs.qsum(moves[levers.axes[used] == axis]) <= 1)
        steps = moves - self._centre[used]
        lengths = self._sizes(steps)
        misses, squares = highs.addVariables(len(means)), highs.addVariables(len(means))
        for metric, margin in enumerate(bands.margins * self._far):
            shift = self._sum(self._level.slopes[used, metric] / margin, steps)
            room = misses[metric] - self._sum(doubts[used, metric] / margin, lengths)
            for sign, end in ((1, bands.high[metric]), (-1, bands.low[metric])):
                if np.isfinite(end):
                    highs.addConstr(sign * (shift + (means[metric] - end) / margin) <= room)
        for touch in 2 * c.FAR_MISS * c.TANGENT_RATIO ** -np.arange(c.TANGENTS):
            highs.addConstrs(squares >= 2 * touch * misses - touch**2)
        change = self._sum(levers.costs[used] / self._unit, self._sizes(moves))
        highs.setObjective(change + c.CHANGE_FOR_MISS * squares.sum())

    def _sizes(self, values: Any) -> Any:
        """Variables that are at least the absolute values of these."""
        sizes = self._highs.addVariables(len(values))
        for sign in (1, -1):
            self._highs.addConstrs(sizes >= sign * values)
        return sizes

    def _sum(self, weights: Floats, values: Any) -> Any:
        """HiGHS refuses weights that are nearly zero, or huge."""
        kept = np.abs(weights) > c.NUDGE**2
        return self._highs.qsum(values[kept] * np.clip(weights[kept], -1 / c.JITTER, 1 / c.JITTER))


def _price(solution: Solution) -> float:
    return float(solution.cost + c.VALUE_COST * np.count_nonzero(solution.moves))
