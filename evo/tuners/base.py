"""What every tuner is made of. A tuner knows nothing of games, files or workers."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from evo.core.arrays import Bools, Floats, Ints
from evo.core.section import Section
from evo.problem.objective import Objective
from evo.problem.space import Space


@dataclass(frozen=True)
class Batch:
    """Games to play: each point once on each of its seeds. A point may fill several rows.

    Attributes:
        points: (n, dimensions) in the unit cube; what lies outside is played at the edge.
        seeds: (n, games) seed indices from 0 to 2**30 - 1. Equal indices share a seed.
        rivals: (n, dimensions) in a match, whom each point plays in place of the opponent.
    """

    points: Floats
    seeds: Ints
    rivals: Floats | None = None


@dataclass(frozen=True)
class Scores:
    """Games that were played: a rectangle of the study's table, as a tuner sees it.

    Attributes:
        points: (n, dimensions) where they were played.
        seeds: (n, games); games with equal numbers here shared a seed.
        games: (n, games, metrics) each game's value of each of `objective.metrics`.
        fitnesses: (n, goals) each row's fitness for each goal, from its means. Higher is better.
        failed: (n, games) the games that failed, whose values are penalties; None if none did.
    """

    points: Floats
    seeds: Ints
    games: Floats
    fitnesses: Floats
    failed: Bools | None = None

    @property
    def fitness(self) -> Floats:
        """(n,) each row's fitness, for a single goal."""
        return self.fitnesses[:, 0]


Search = Generator[Batch, Scores, None]


@dataclass(frozen=True)
class Problem:
    """What a tuner is told.

    Attributes:
        horizon: how many search games to plan for; None if only the tuner or the clock ends the
            run. It is a guide and not a limit: the study stops the search, sooner at a time
            limit and later when a run is extended.
        rng: the tuner's own generator. While a tuner runs, the global generators of `random`
            and `numpy.random`, which DEAP uses, are private to it as well.
        known: games that the tuner did not ask for. They come from a warm start, or from this
            run's log if the tuner takes over from another. Usually there are none.
        starts: (n, dimensions) the most promising points of earlier searches, the best first.
            If there are none, it holds the user's defaults, where they are given.
        batches: how many batches this run's search played before this tuner took over.
        parallel: how many games can be played at a time.
        find: gives the function or class that an option names, such as `operators.py:configure`.
        is_match: whether the game has two players. Each game of a batch is then a pair.
    """

    space: Space
    objective: Objective
    horizon: int | None
    rng: np.random.Generator
    known: Sequence[Scores]
    starts: Floats
    batches: int
    parallel: int
    find: Callable[[str], Any]
    is_match: bool = False


class Options(Section):
    """A tuner's section of the config. Subclass it to add options."""

    name: str = ""

    @property
    def ends(self) -> bool:
        """Whether the search ends by itself, so that the run needs no budget."""
        return False

    def planned_games(self, space: Space) -> int | None:
        """How many games a search that ends by itself will play, where that is known."""
        return None


OptionsT = TypeVar("OptionsT", bound=Options)


class Tuner(Generic[OptionsT]):
    """A search, written as a generator: `scores = yield batch`.

    Attributes:
        options_type: the class of this tuner's section of the config.
        selection_share: the part of the budget that is kept for the finalists' race.
        pooled_finalists: whether the points with the best pooled games join that race.
        finds_front: whether the tuner takes several goals.
        starts_from_defaults: whether `problem.starts` may hold the user's defaults.
        plays_itself: whether its batches have `rivals` in a two-player game.
    """

    options_type: ClassVar[type[Options]] = Options
    selection_share: ClassVar[float] = 0.1
    pooled_finalists: ClassVar[bool] = True
    finds_front: ClassVar[bool] = False
    starts_from_defaults: ClassVar[bool] = True
    plays_itself: ClassVar[bool] = False

    def __init__(self, problem: Problem, options: OptionsT) -> None:
        self.problem = problem
        self.space = problem.space
        self.objective = problem.objective
        self.horizon = problem.horizon
        self.rng = problem.rng
        self.options = options
        self._seeds_used = 0

    def search(self) -> Search:
        """Yield batches for as long as there is anything to try; the study keeps the budget."""
        raise NotImplementedError

    def recommend(self) -> Floats:
        """(candidates, dimensions): the points believed best so far, the best first.

        This changes no state and draws no random number. It is called only after some scores
        have come back. With no candidates, the points with the best pooled games stand in.
        """
        return np.empty((0, self.space.dimensions))

    def batch(self, points: Any, games: int, shared: bool = False) -> Batch:
        """`games` fresh seeds for each point: its own, or the same for all if `shared`."""
        points = np.array(points, dtype=float)
        if points.ndim != 2:
            points = points.reshape(-1, self.space.dimensions)
        rows = 1 if shared else len(points)
        seeds = self._seeds_used + np.arange(rows * games).reshape(rows, games)
        self._seeds_used += seeds.size
        return Batch(points, seeds.repeat(len(points), axis=0) if shared else seeds)


class IncrementalTuner(Tuner[OptionsT]):
    """A search that needs no whole generation, so it is asked for more while games are under way.

    It draws from `self.rng` alone, and `copy.deepcopy` must work on it.
    """

    def tell(self, told: Sequence[Scores]) -> None:
        """Take in games: any rows of any earlier batches, in any order. There may be none."""
        raise NotImplementedError

    def ask(self, pending: Floats) -> Batch:
        """The next batch. `pending` (n, dimensions) are the points that it has not been told."""
        raise NotImplementedError
