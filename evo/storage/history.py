"""The search, a row to each batch: what `history.csv` holds and the fitness curve shows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective
from evo.problem.table import Games


class Step(NamedTuple):
    """A batch's settings, in the units of the first goal's label. `best` is partly luck.

    Failed games count among the `games`, and in nothing else.
    """

    batch: int
    games: int
    best: float
    mean: float
    sd: float


class History:
    """Builds the steps from a search's blocks. A batch may come in several of them."""

    def __init__(self, objective: Objective, goal: int = 0) -> None:
        self.steps: list[Step] = []
        self._objective, self._goal = objective, goal
        self._latest: Floats = np.empty(0)  # the fitnesses of the last step

    def add(self, block: Games) -> None:
        batch, sign = block.request.batch, self._objective.goals[self._goal].sign
        games = len(block) + (self.steps[-1].games if self.steps else 0)
        block = self._objective.scored(block)
        scores = block.stack(self._objective.metrics)[block.finished.any(axis=1)]
        fitness = self._objective.goal_fitnesses(np.nanmean(scores, axis=1))[:, self._goal]
        if self.steps and self.steps[-1].batch == batch:
            fitness = np.concatenate([self._latest, fitness])
            self.steps.pop()
        self._latest = fitness
        fitness = fitness if len(fitness) else np.array([np.nan])  # every game failed
        best, mean = sign * float(fitness.max()), sign * float(fitness.mean())
        self.steps.append(Step(batch, games, best, mean, float(fitness.std())))


def history(blocks: Iterable[Games], objective: Objective) -> list[Step]:
    built = History(objective)
    for block in blocks:
        built.add(block)
    return built.steps
