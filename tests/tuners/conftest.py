import numpy as np
import pytest

from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.tuners import find_tuner
from evo.tuners.driver import Driver


class Bench:
    """A tuner that is stepped by hand. `score(points)` gives (n,) or (n, metrics), without noise.

    By default the space is the unit cube, and the score is a cost.
    """

    def __init__(
        self,
        name,
        score,
        space=2,
        goals=None,
        horizon=None,
        seed=0,
        noise=0,
        problem=None,
        **options,
    ):
        if isinstance(space, int):
            space = {f"x{axis}": {"type": "float", "low": 0, "high": 1} for axis in range(space)}
        self.space, self.score, self.noise = Space.of(space), score, noise
        self.rng = np.random.default_rng(seed)
        kind = find_tuner(name)
        objective = Objective.of(*(goals or [{"minimize": "cost"}]))
        self.options = kind.options_type(**options)
        self.driver = Driver(
            kind, self.options, self.space, objective, horizon, seed, **problem or {}
        )
        self.batches, self.games = [], 0
        self.next = self.driver.step(None)

    def step(self):
        batch = self.next
        self.batches.append(batch)
        self.games += batch.seeds.size
        means = np.reshape(self.score(batch.points), (len(batch.points), 1, -1))
        noise = self.rng.normal(0, self.noise, (*batch.seeds.shape, means.shape[2]))
        self.next = self.driver.step(means + noise)
        return batch

    def play(self, games):
        """Step until `games` have been played in all, or the tuner ends."""
        while self.next and self.games < games:
            self.step()
        return self

    @property
    def points(self):
        return np.concatenate([batch.points for batch in self.batches])

    @property
    def cost(self):
        """The true score of the first recommendation."""
        return self.score(self.driver.recommend()[:1])[0]


@pytest.fixture
def bench():
    return Bench
