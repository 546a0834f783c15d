"""The objective, on scores that are scaled to be about 1 in size and better when higher."""

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.tuners.auto import constants as c


class Aim:
    """The units are fixed by the first scores that are not zero.

    Attributes:
        has_levels: whether the means themselves matter, as with targets or requirements.
            Otherwise only their differences do.
        metrics: how many the game gives. The `change` is known without it, and is left out.
    """

    def __init__(self, objective: Objective) -> None:
        self._objective, goal = objective, objective.goals[0]
        self.has_bands, self.change = bool(objective.bands), objective.change
        self.has_levels = self.has_bands or goal.target is not None
        self.metrics, self.round = len(objective.sources), objective.round
        self._own = slice(len(objective.metrics) - self.metrics, len(objective.metrics))
        self._sign = 1.0 if self.has_levels else goal.sign
        self._sizes = np.zeros(self.metrics)

    def calibrate(self, games: Floats) -> None:
        """Fix the units that are still open, from scores (n, games, metrics)."""
        self._objective.learn_spreads(games)
        games = games[..., self._own]
        for metric in np.flatnonzero((self._sizes == 0) & games.any(axis=(0, 1))):
            sizes = np.abs(games[..., metric])
            self._sizes[metric] = np.quantile(sizes[sizes > 0], 0.5, method="lower")

    def scaled(self, games: Floats) -> Floats:
        """Scores (..., metrics) in our units."""
        return games[..., self._own] / self._units

    def unscaled(self, games: Floats) -> Floats:
        return games * self._units

    def is_outgrown(self, games: Floats) -> bool:
        """Whether these scores are so much larger than our units that sums would overflow."""
        games = games[..., self._own]
        usual = np.median(np.abs(games), axis=(0, 1)) / c.OUTGROWN
        largest = np.abs(games).max(axis=(0, 1)) / c.OUTGROWN**3
        return bool(((np.maximum(usual, largest) > self._sizes) & (self._sizes > 0)).any())

    def softened(self, scores: Floats, usual: Floats, top: float) -> tuple[Floats, Floats]:
        """Scores with their slopes, on a log scale far below the better of the `usual` ones.

        A huge penalty would otherwise drown the differences between good settings.
        """
        good = np.quantile(usual, c.GOOD_QUANTILE)
        if self.has_levels or not (span := c.KNEE * (top - good)) > 0:
            return scores, np.ones(scores.shape)
        excess = np.maximum(good - span - scores, 0) / span
        return np.maximum(scores, good - span) - span * np.log1p(excess), 1 / (1 + excess)

    def fitness(self, means: Floats, margin: Floats | float = 0.0) -> Floats:
        """(...,) from means (..., metrics), each moved the wrong way by `margin`."""
        if self.has_bands:
            return self._objective.fitness(means * self._units)
        if self.has_levels:
            return self._objective.fitness(means * self._units, margin * self._units)
        return (means - margin)[..., 0]

    def goal(self, means: Floats) -> Floats:
        """(...,): the fitness without the requirements, in units of its spread if there are any."""
        if not self.has_bands:
            return self.fitness(means)
        unit = self._objective.spreads[-1] or 1.0
        return np.asarray(self._objective.goal_fitnesses(means * self._units)[..., 0] / unit)

    def slopes(self, means: Floats) -> Floats:
        """(..., metrics): how fast the goal rises with each of these means."""
        nudged = means[..., np.newaxis, :] + c.NUDGE * np.eye(self.metrics)
        return (self.goal(nudged) - self.goal(means)[..., np.newaxis]) / c.NUDGE

    @property
    def limits(self) -> Floats:
        """(2, metrics): the ends of the requirements' bands."""
        return self._objective.limits[:, self._own] / self._units

    @property
    def spreads(self) -> Floats:
        """(metrics,): how much the first games varied."""
        spreads = self._objective.spreads[self._own] / self._units
        return np.where(spreads > 0, spreads, 1.0)

    def misses(self, means: Floats) -> Floats:
        """(..., metrics): how far means lie above their targets, each weighed as in the fitness."""
        goal = self._objective.goals[0]
        return (means * self._units - list(goal.aims.values())) / goal.units

    @property
    def _units(self) -> Floats:
        return self._sign * np.where(self._sizes > 0, self._sizes, 1.0)
