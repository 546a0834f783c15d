"""What the scout and the refiner have in common: the rows so far, and how to model them."""

from collections.abc import Sequence

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.tuners.auto.geometry import Geometry
from evo.tuners.auto.hyperparameters import Hyperparameters
from evo.tuners.auto.model import Model
from evo.tuners.auto.rows import Rows
from evo.tuners.auto.scales import scale_for
from evo.tuners.base import Scores


class Dataset:
    """Keeps scores in units of about their size, negated if the lowest is wanted.

    Attributes:
        has_targets: if so the means themselves matter; otherwise only their differences do.
    """

    def __init__(self, space: Space, objective: Objective, rng: np.random.Generator) -> None:
        self.geometry, self._objective = Geometry(space, rng), objective
        self.has_targets = objective.goals[0].target is not None
        self.games = 0
        self._sign = 1.0 if self.has_targets else objective.goals[0].sign
        self._sizes = np.zeros(len(objective.metrics))

    def add(self, told: Sequence[Scores]) -> None:
        for scores in told:
            largest = np.abs(scores.games).max(axis=(0, 1))
            self._sizes = np.where(self._sizes > 0, self._sizes, largest)
        new = [Rows.of(each.points, each.seeds, each.games / self._units) for each in told]
        self.rows: Rows = Rows.joined([self.rows, *new] if self.games else new)
        self.games += sum(each.seeds.size for each in told)

    def model(self, rows: Rows, hyper: Hyperparameters, knee: float) -> Model:
        scale = scale_for(rows, self._objective, self._units, knee)
        return Model(rows, scale, self.geometry, hyper)

    @property
    def _units(self) -> Floats:
        return self._sign * np.where(self._sizes > 0, self._sizes, 1.0)
