"""The genetic algorithm of Aparicio and Deza's "Treasure Hunt", section VI, as a DEAP toolbox.

The numbers in the comments are the lines of the paper's pseudocode.
"""

import random
from copy import deepcopy
from typing import Annotated, Literal, Self

from deap import base, tools
from pydantic import Field, model_validator

from evo.core.arrays import Floats
from evo.core.errors import InputError
from evo.core.section import Count, Integer, Probability, Real, refuse
from evo.tuners import operators
from evo.tuners.base import Search
from evo.tuners.genome import Genome
from evo.tuners.population import RECOMMENDED, Individual, PopulationOptions, PopulationTuner
from evo.tuners.toolbox import CheckedToolbox


class GAOptions(PopulationOptions):
    """The defaults are the paper's (Table II), but for `generations`."""

    population: Annotated[Count, Field(ge=2)] = 50
    selection: Literal["roulette", "tournament", "rank"] = "roulette"
    tournament_size: Annotated[Integer, Field(ge=1, le=1000)] = 3
    crossover: Literal["one_point", "two_point", "uniform"] = "one_point"
    crossover_rate: Probability = 0.6
    """The chance that a pair of parents is crossed."""
    mutation: Literal["redraw", "gaussian"] = "redraw"
    mutation_rate: Probability = 0.04
    """The chance that an individual outside the elite has one gene changed."""
    mutation_sigma: Annotated[Real, Field(gt=0, le=1)] = 0.1
    """The standard deviation of a Gaussian mutation, as a share of the gene's range."""
    elitism: Annotated[Integer, Field(ge=0)] = 4
    toolbox: str | None = None
    """A function that registers operators of your own, such as my_operators.py:configure."""

    @model_validator(mode="after")
    def _check_elitism(self) -> Self:
        if self.elitism > self.population:
            refuse(
                "elitism",
                f"elitism ({self.elitism}) is above the population ({self.population}); "
                "lower it, or raise the population",
            )
        return self


class GeneticAlgorithm(PopulationTuner[GAOptions]):
    options_type = GAOptions
    starts_from_defaults = False  # the paper's first generation is random

    def search(self) -> Search:
        options = self.options
        genome = Genome(self.space, self.objective.goals[0].sign)
        toolbox = CheckedToolbox(self._toolbox(genome), genome)
        population = genome.decode(self.initial_points(options.population))  # 1-2
        for _ in self.generations():  # 3
            yield from self._evaluate(genome, population)  # 4: the elite too
            elite = deepcopy(tools.selBest(population, options.elitism))  # 5-6
            children = self._breed(toolbox, population, len(population) - len(elite))  # 7-14
            population = elite + [self._mutate(toolbox, child) for child in children]  # 15-18

    def recommend(self) -> Floats:
        return self._fittest

    def _evaluate(self, genome: Genome, population: list[Individual]) -> Search:
        points = genome.encode(population)
        scores = yield self.batch(points, self.options.games, self.options.shared_seeds)
        for one, fitness in zip(population, scores.fitness.tolist(), strict=True):
            one.fitness.wvalues = (fitness,)
        self._fittest = points[(-scores.fitness).argsort(kind="stable")[:RECOMMENDED]]

    def _breed(
        self, toolbox: CheckedToolbox, population: list[Individual], wanted: int
    ) -> list[Individual]:
        parents = toolbox.select(population, min(wanted + wanted % 2, len(population)))  # 8
        partners = parents[1::2] + parents[:1]  # an odd one out is paired with the first
        children: list[Individual] = []
        for mother, father in zip(parents[::2], partners, strict=False):
            couple = toolbox.clone(mother), toolbox.clone(father)
            if random.random() < self.options.crossover_rate:  # 9
                children += toolbox.mate(*couple)  # 10-11
            else:
                children += couple  # 13
        return children[:wanted]

    def _mutate(self, toolbox: CheckedToolbox, child: Individual) -> Individual:
        return toolbox.mutate(child) if random.random() < self.options.mutation_rate else child

    def _toolbox(self, genome: Genome) -> base.Toolbox:
        options, toolbox = self.options, base.Toolbox()
        if options.selection == "tournament":
            toolbox.register("select", tools.selTournament, tournsize=options.tournament_size)
        else:
            selections = {"roulette": operators.roulette, "rank": operators.by_rank}
            toolbox.register("select", selections[options.selection])
        if options.crossover == "uniform" or self.space.dimensions == 1:  # one gene has no cut
            toolbox.register("mate", tools.cxUniform, indpb=0.5)
        else:
            crossovers = {"one_point": tools.cxOnePoint, "two_point": tools.cxTwoPoint}
            toolbox.register("mate", crossovers[options.crossover])
        if options.mutation == "gaussian":
            toolbox.register("mutate", genome.gaussian, sigma=options.mutation_sigma)
        else:
            toolbox.register("mutate", genome.redraw)
        if options.toolbox is not None:
            before = vars(toolbox).copy()
            self.problem.find(options.toolbox)(toolbox)
            if before.items() <= vars(toolbox).items():
                raise InputError(
                    f"{options.toolbox} changed no operator; on the toolbox that it is given, "
                    'register "select", "mate" or "mutate"'
                )
        return toolbox
