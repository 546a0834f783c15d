"""What the tuners that work in generations share: their options, individuals and scoring."""

import itertools
import math
from collections.abc import Generator, Iterable, Sequence
from operator import attrgetter
from typing import Annotated, Any, Self, TypeVar

import numpy as np
from deap import base, tools
from pydantic import Field, model_validator

from evo.core.arrays import Floats
from evo.core.section import MAX_BATCH, MAX_GAMES, Count, Integer, refuse
from evo.problem.space import Space
from evo.tuners.base import Batch, Options, Scores, Tuner

RECOMMENDED = 64
WARM_SHARE = 0.5  # with no random points, DE and ACO-R never enter a range that was widened


class Fitness(base.Fitness):  # type: ignore[misc]
    """DEAP's fitness with a weight of 1 for each goal, so that higher values are better."""

    @property
    def weights(self) -> tuple[float, ...]:
        return (1.0,) * (len(self.wvalues) or 1)


class Individual(list[Any]):
    """A DEAP individual: a list of genes, with a `fitness`.

    Attributes:
        means: the mean of each of the objective's metrics over all of its games, if it replays.
        rounds: how many batches it has played in, if it replays.
    """

    fitness_type: type[base.Fitness] = Fitness
    means: Floats
    rounds: int

    def __init__(self, genes: Iterable[Any] = (), fitnesses: Iterable[float] = ()) -> None:
        super().__init__(genes)
        self.fitness = self.fitness_type()
        self.fitness.wvalues = tuple(fitnesses)


by_fitness = attrgetter("fitness")


def fitness_of(individuals: Sequence[Individual]) -> Floats:
    """(n,): each individual's fitness, for a single goal. Higher is better."""
    return np.array([one.fitness.wvalues[0] for one in individuals])


def check_batch(rows: int, games: int) -> None:
    """Refuse options that would put more games in one batch than the loop accepts."""
    if rows * games > MAX_BATCH:
        refuse(
            "games",
            f"{rows:,} points of {games:,} games each make a batch of more than {MAX_BATCH:,} "
            "games; lower the population or the games",
        )


class PopulationOptions(Options):
    population: Annotated[Count, Field(ge=2)] = 20
    generations: Annotated[Integer, Field(ge=1, le=MAX_GAMES)] | None = None
    """Left out, the budget ends the run."""
    games: Count = 10
    """Games for each individual in each generation."""
    shared_seeds: bool = False
    """Whether a generation's individuals all play the same seeds."""

    @property
    def newcomers(self) -> int:
        """How many individuals each generation adds."""
        return self.population

    @property
    def veterans(self) -> int:
        """How many remembered individuals play again beside them, after the first generation."""
        return 0

    @property
    def ends(self) -> bool:
        return self.generations is not None

    def planned_games(self, space: Space) -> int | None:
        if self.generations is None:
            return None
        rows = self.generations * (self.newcomers + self.veterans) - self.veterans
        return rows * self.games

    @model_validator(mode="after")
    def _check_batch(self) -> Self:
        check_batch(self.newcomers + self.veterans, self.games)
        return self


class ReplayOptions(PopulationOptions):
    """The options of a tuner that remembers good individuals from one generation to the next."""

    replay: bool = True
    """Whether they play again in each generation, so that none lives on one lucky score."""

    @property
    def veterans(self) -> int:
        return self.newcomers if self.replay else 0


OptionsT = TypeVar("OptionsT", bound=PopulationOptions)


class PopulationTuner(Tuner[OptionsT]):
    """A tuner that plays one batch in each generation, and recommends its fittest individuals.

    Attributes:
        population: the individuals to recommend from.
    """

    population: Sequence[Individual] = ()
    _starts_used = 0

    def recommend(self) -> Floats:
        return np.array(tools.selBest(self.population, RECOMMENDED))

    def generations(self) -> Iterable[int]:
        """The numbers of the generations that are left; an earlier tuner's batches count."""
        first, last = self.problem.batches, self.options.generations
        return itertools.count(first) if last is None else range(first, last)

    def initial_points(self, count: int) -> Floats:
        """(count, dimensions): the best starts that are not yet used, and then random points.

        A warm start keeps places for random points, as its starts may all lie in one spot.
        """
        places = count if self.problem.batches else math.ceil(WARM_SHARE * count)
        starts = self.problem.starts[self._starts_used :][:places]
        self._starts_used += len(starts)
        return np.vstack([starts, self.rng.random((count - len(starts), self.space.dimensions))])

    def evaluate(
        self, points: Floats, veterans: Sequence[Individual] = ()
    ) -> Generator[Batch, Scores, list[Individual]]:
        """Play each point on fresh seeds, and return them as individuals.

        If the options say so, `veterans` play too; each then has the fitness of all its games.
        """
        options, genes = self.options, points.tolist()
        veterans = veterans[: options.veterans]
        scores = yield self.batch([*veterans, *genes], options.games, options.shared_seeds)
        newcomers = list(map(Individual, genes, scores.fitnesses[len(veterans) :].tolist()))
        latest = scores.games.mean(axis=1)
        for one, means in zip(newcomers, latest[len(veterans) :], strict=True):
            one.means, one.rounds = means, 1
        for one, means in zip(veterans, latest, strict=False):
            one.rounds += 1
            one.means = one.means + (means - one.means) / one.rounds
            one.fitness.values = self.objective.fitnesses(one.means).tolist()
        return newcomers
