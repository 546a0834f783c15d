"""What the tuners that work in generations share: their options, individuals and scoring."""

import itertools
from collections.abc import Generator, Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Self, TypeVar

import numpy as np
from deap import base
from pydantic import Field, model_validator

from evo.core.arrays import Floats
from evo.core.section import MAX_BATCH, MAX_GAMES, Count, Integer, refuse
from evo.problem.space import Space
from evo.tuners.base import Batch, Options, Scores, Tuner

RECOMMENDED = 64

Genes = list[float]
"""A point of the unit cube, as DEAP's operators like it."""


class Fitness(base.Fitness):  # type: ignore[misc]
    """A value for each goal. Higher is always better, so every weight is 1."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self.wvalues = tuple(values)
        self.weights = (1.0,) * len(self.wvalues)


class Individual(list[float]):
    """Genes that have been played. One that may play again also keeps a tally.

    Attributes:
        values: its fitness for each goal.
        means: the mean of each of the objective's metrics, over all of its games.
        rounds: how many batches it has played in.
    """

    __slots__ = ("__dict__", "means", "rounds", "values")
    values: tuple[float, ...]
    means: Floats
    rounds: int

    @cached_property
    def fitness(self) -> Fitness:
        """`values` as DEAP's algorithms take them. Made on demand, as they double the garbage."""
        return Fitness(self.values)


def rated(genes: Iterable[Genes], fitnesses: Iterable[tuple[float, ...]]) -> list[Individual]:
    """New individuals, from each one's genes and its fitness for each goal."""
    individuals = list(map(Individual, genes))
    for one, values in zip(individuals, fitnesses, strict=True):
        one.values = values
    return individuals


merit = attrgetter("values")
"""An individual's sort key."""


def fitness_of(individuals: Sequence[Individual]) -> Floats:
    """(n,): each individual's fitness, for a single goal."""
    return np.array([one.values[0] for one in individuals])


def fittest(individuals: Sequence[Individual], k: int) -> list[Individual]:
    """The best `k`, the best first. Ties go to the earlier individual."""
    order = (-fitness_of(individuals)).argsort(kind="stable")
    return [individuals[place] for place in order[:k].tolist()]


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

    def recommend(self) -> Floats:
        return np.array(fittest(self.population, RECOMMENDED))

    def generations(self, played: int = 0) -> Iterable[int]:
        """The numbers of the generations that are left after the first `played`."""
        last = self.options.generations
        return itertools.count(played) if last is None else range(played, last)

    def random_genes(self, count: int) -> list[Genes]:
        return self.rng.random((count, self.space.dimensions)).tolist()

    def evaluate(
        self, genes: list[Genes], veterans: Sequence[Individual] = ()
    ) -> Generator[Batch, Scores, list[Individual]]:
        """Play each row of `genes` on fresh seeds, and return them as individuals.

        If the options say so, `veterans` play too; each then has the fitness of all its games.
        """
        options = self.options
        veterans = veterans[: options.veterans]
        points = np.fromiter(itertools.chain(*veterans, *genes), float)
        scores = yield self.batch(points, options.games, options.shared_seeds)
        newcomers = rated(genes, _rows(scores.fitnesses[len(veterans) :]))
        if options.veterans:
            latest = scores.games.mean(axis=1)
            for one, means in zip(newcomers, latest[len(veterans) :], strict=True):
                one.means, one.rounds = means, 1
            if veterans:
                self._pool(veterans, latest[: len(veterans)])
        return newcomers

    def _pool(self, veterans: Sequence[Individual], latest: Floats) -> None:
        rounds = np.array([[one.rounds] for one in veterans])
        before = np.array([one.means for one in veterans])
        pooled = before + (latest - before) / (rounds + 1)
        fitnesses = _rows(self.objective.fitnesses(pooled))
        for one, means, values in zip(veterans, pooled, fitnesses, strict=True):
            one.means, one.values, one.rounds = means, values, one.rounds + 1
            one.fitness = Fitness(values)


def _rows(table: Floats) -> Iterable[tuple[float, ...]]:
    return zip(*table.T.tolist(), strict=True)
