import numpy as np
import pytest

from evo.core.modules import find_object
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.tuners import Problem, Scores, find_tuner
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
        told = {"known": [], "starts": np.empty((0, self.space.dimensions)), "batches": 0}
        told |= {"parallel": 1, "find": find_object} | (problem or {})
        sequence = np.random.SeedSequence(seed)
        rng = np.random.default_rng(sequence.spawn(1)[0])
        self.objective, self.none = objective, np.empty((0, self.space.dimensions))
        whole = Problem(self.space, objective, horizon, rng, **told)
        self.driver = Driver(kind, self.options, whole, sequence)
        self.batches, self.games = [], 0
        self.next = self.driver.ask([], self.none)

    def step(self):
        batch = self.next
        self.batches.append(batch)
        self.games += batch.seeds.size
        means = np.reshape(self.score(batch.points), (len(batch.points), 1, -1))
        self.tell(means + self.rng.normal(0, self.noise, (*batch.seeds.shape, means.shape[2])))
        return batch

    def tell(self, games):
        batch, fitnesses = self.next, self.objective.fitnesses(games.mean(axis=1))
        self.next = self.driver.ask(
            [Scores(batch.points, batch.seeds, games, fitnesses)], self.none
        )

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
