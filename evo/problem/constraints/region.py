"""The rows of numbers that obey some rules, and the way to a near one from any other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Bools, Floats
from evo.problem.constraints.numbers import Numbers
from evo.problem.constraints.parsing import Comparison, Rule

# Shares of the sizes of a comparison's terms.
ROUNDING = 1e-14  # for short decimals, so that 0.1 + 0.2 <= 0.3
EQUAL = 1e-12
MARGIN = 1e-10  # a row is moved so far inside, so that a game's own sums agree that it is

DECIMALS = 9  # the most that a short one has
MOST_STEPS = 60
RIDGE = 1e-11  # lets comparisons that depend on each other be solved together
FAR = 1e6  # the distance, in ranges, to a comparison that has no slope


class Standing(NamedTuple):
    """How some rows stand with each comparison. All are (n, comparisons), or have one more axis.

    Attributes:
        excess: how far it is above zero, which it must not pass.
        slopes: of the excess along each number.
        sizes: the sum of its terms' sizes.
        allowed: the most excess, or for an equality the furthest from zero, that still holds.
        is_broken: whether it does not hold.
        counts: whether it must hold. Among alternatives, the nearest one must.
    """

    excess: Floats
    slopes: Floats
    sizes: Floats
    allowed: Floats
    is_broken: Bools
    counts: Bools

    @property
    def is_legal(self) -> Bools:
        """(n,)."""
        return np.asarray(~(self.is_broken & self.counts).any(axis=1))


class Region:
    """In the methods, `applies` (n, rules) says which rules each row must obey.

    Attributes:
        is_equality: (comparisons,).
    """

    def __init__(
        self, numbers: Numbers, comparisons: Sequence[Comparison], rules: Sequence[Rule]
    ) -> None:
        self._numbers, self._comparisons, self._rules = numbers, comparisons, rules
        self.is_equality = np.array([each.relation == "==" for each in comparisons])
        self._is_strict = np.array([each.relation == "<" for each in comparisons])

    def standing(self, rows: Floats, applies: Bools) -> Standing:
        excess = np.empty((len(rows), len(self._comparisons)))
        slopes = np.empty((*excess.shape, rows.shape[1]))
        with np.errstate(all="ignore"):
            for index, comparison in enumerate(self._comparisons):
                excess[:, index], slopes[:, index] = comparison.excess.at(rows)
            sizes = np.einsum("ncd,nd->nc", np.abs(slopes), np.abs(rows))
            has_no_value = ~np.isfinite(excess)  # as after a division by zero
            is_flat = has_no_value | ~(sizes < 1e150)
        excess[has_no_value], slopes[is_flat], sizes[is_flat] = 1.0, 0.0, 0.0
        is_long = ((slopes != 0) & (rows != rows.round(DECIMALS))[:, np.newaxis]).any(axis=2)
        allowed = sizes * np.where(self.is_equality, EQUAL, ROUNDING * ~is_long)
        allowed = np.where(self._is_strict, -ROUNDING * sizes - 1e-300, allowed)
        is_broken = self._shortfalls(excess, allowed) > 0
        costs = is_broken.astype(float)
        if any(rule.alternatives for rule in self._rules):
            lengths = self._lengths(slopes, self._numbers.scales(rows))
            costs *= EQUAL + np.minimum(np.abs(excess), FAR * lengths) / lengths
        counts = np.zeros(excess.shape, dtype=bool)
        for rule, rows_under_it in zip(self._rules, applies.T, strict=True):
            counts |= _counted(rule, costs) & rows_under_it[:, np.newaxis]
        return Standing(excess, slopes, sizes, allowed, is_broken, counts)

    def nearby(self, rows: Floats, applies: Bools, free: Bools, margin: float) -> Floats:
        """Rows near these that are likely to be legal. Only the `free` (numbers,) are changed."""
        numbers = self._numbers
        rows = self._projected(rows, applies, free, margin)
        if not numbers.is_discrete.any():
            return rows
        rows, todo = numbers.rounded(rows), np.arange(len(rows))
        for _ in range(MOST_STEPS):
            if (smooth := free & ~numbers.is_discrete).any():
                rows[todo] = self._projected(rows[todo], applies[todo], smooth, margin)
            stepped = self._stepped(rows[todo], applies[todo], free)
            has_moved = (stepped != rows[todo]).any(axis=1)
            rows[todo] = stepped
            if not len(todo := todo[has_moved]):
                break
        return rows

    def _shortfalls(self, excess: Floats, allowed: Floats) -> Floats:
        """(..., comparisons): by how much each is broken, or 0."""
        return np.maximum(np.where(self.is_equality, np.abs(excess), excess) - allowed, 0.0)

    @staticmethod
    def _lengths(slopes: Floats, scales: Floats) -> Floats:
        """(n, comparisons): how fast each excess can change, for a move of one range."""
        lengths = np.linalg.norm(slopes * scales[:, np.newaxis], axis=2)
        return np.where(lengths > 0, lengths, 1.0)

    def _projected(self, rows: Floats, applies: Bools, free: Bools, margin: float) -> Floats:
        """Gauss and Newton's shortest steps onto the comparisons that are broken or just met."""
        numbers, rows, todo = self._numbers, rows.copy(), np.arange(len(rows))
        strides = np.maximum(*(np.abs(numbers.rounded(rows, way) - rows) for way in (1, -1)))
        for _ in range(MOST_STEPS):
            now = self.standing(rows[todo], applies[todo])
            is_open = ~now.is_legal
            now, todo = Standing._make(each[is_open] for each in now), todo[is_open]
            if not len(todo):
                break
            here, scales = rows[todo], numbers.scales(rows[todo]) * free
            lengths = self._lengths(now.slopes, scales)
            # Whole numbers that must differ are to differ by a whole step.
            leaps = np.abs(now.slopes) * strides[todo, np.newaxis]
            leaps = np.nan_to_num(
                leaps.min(axis=2, where=now.slopes != 0, initial=np.inf), posinf=0
            )
            room = np.where(self._is_strict, leaps + MARGIN * lengths, 0.0) + margin * now.sizes
            misses = now.excess + room * ~self.is_equality
            is_held = now.counts & (self.is_equality | (misses > -MARGIN * lengths))
            misses = np.where(is_held, misses / lengths, 0.0)
            slopes = now.slopes * (is_held / lengths)[..., np.newaxis] * scales[:, np.newaxis]
            pull = -np.einsum("nc,ncd->nd", misses * now.is_broken, slopes)
            is_stuck = ((here <= numbers.low) & (pull <= 0)) | (
                (here >= numbers.high) & (pull >= 0)
            )
            slopes *= ~is_stuck[:, np.newaxis]
            products = slopes @ slopes.mT + RIDGE * np.eye(misses.shape[1])
            moves = (slopes.mT @ np.linalg.solve(products, -misses[..., np.newaxis]))[..., 0]
            rows[todo] = np.clip(here + np.clip(moves, -1, 1) * scales, numbers.low, numbers.high)
            todo = todo[(rows[todo] != here).any(axis=1)]
        return rows

    def _stepped(self, rows: Floats, applies: Bools, free: Bools) -> Floats:
        """Each row after the one step of a discrete number that mends the most, if any does."""
        numbers, now = self._numbers, self.standing(rows, applies)
        options = np.stack([numbers.rounded(rows, way) for way in (1, -1)], axis=1)
        moves = (options - rows[:, np.newaxis]) * free
        excess = now.excess[:, None, None] + moves[..., np.newaxis] * now.slopes.mT[:, np.newaxis]
        weights = now.counts / self._lengths(now.slopes, numbers.scales(rows))
        before = (self._shortfalls(now.excess, now.allowed) * weights).sum(axis=1)
        after = self._shortfalls(excess, now.allowed[:, None, None]) * weights[:, None, None]
        after = after.sum(axis=3).reshape(len(rows), -1)
        better = np.flatnonzero(after.min(axis=1) < before * (1 - MARGIN))
        way, number = np.divmod(after[better].argmin(axis=1), rows.shape[1])
        stepped = rows.copy()
        stepped[better, number] = options[better, way, number]
        return stepped


def _counted(rule: Rule, costs: Floats) -> Bools:
    """(n, comparisons): those that make the rule hold at the least cost."""
    counted = np.zeros(costs.shape, dtype=bool)
    counted[:, rule.comparisons] = True
    for alternatives in rule.alternatives:
        ways = np.array([_counted(each, costs) for each in alternatives])
        counted |= ways[(ways * costs).sum(axis=2).argmin(axis=0), np.arange(len(costs))]
    return counted
