"""The genetic algorithm of Aparicio and Deza's "Treasure Hunt", section VI, as a DEAP toolbox.

The numbers in the comments are the lines of the paper's pseudocode.
"""

import random
from functools import partial
from typing import Annotated, Any, Literal, Self

from deap import base
from pydantic import Field, model_validator

from evo.core.section import Count, Integer, Probability, Real, refuse
from evo.tuners import operators
from evo.tuners.base import Search
from evo.tuners.population import Genes, PopulationOptions, PopulationTuner, fittest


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

    def search(self) -> Search:
        toolbox = self._toolbox()
        chromosomes = toolbox.population()  # 1-2
        for _ in self.generations():  # 3
            self.population = yield from toolbox.evaluate(chromosomes)  # 4: the elite too
            elite = toolbox.elite(self.population)  # 5-6
            children = self._breed(toolbox, self.options.population - len(elite))  # 7-14
            chromosomes = elite + self._mutate(toolbox, children)  # 15-18

    def _breed(self, toolbox: Any, wanted: int) -> list[Genes]:
        crossover_rate = self.options.crossover_rate
        parents = toolbox.select(self.population, wanted + wanted % 2)  # 8
        children: list[Genes] = []
        for couple in zip(parents[::2], parents[1::2], strict=True):
            if random.random() < crossover_rate:  # 9
                children += toolbox.mate(*couple)  # 10-11
            else:
                children += couple  # 13
        return children[:wanted]

    def _mutate(self, toolbox: Any, children: list[Genes]) -> list[Genes]:
        mutation_rate = self.options.mutation_rate
        return [toolbox.mutate(one) if random.random() < mutation_rate else one for one in children]

    def _toolbox(self) -> Any:
        options = self.options
        selections = {
            "roulette": operators.roulette,
            "tournament": partial(operators.tournament, size=options.tournament_size),
            "rank": operators.by_rank,
        }
        crossovers = {
            "one_point": operators.one_point,
            "two_point": operators.two_point,
            "uniform": operators.uniform,
        }
        mutations = {
            "redraw": operators.redraw,
            "gaussian": partial(
                operators.gaussian, sigma=options.mutation_sigma, categorical=self.space.categorical
            ),
        }
        toolbox = base.Toolbox()
        toolbox.register("population", self.random_genes, options.population)
        toolbox.register("evaluate", self.evaluate)
        toolbox.register("elite", fittest, k=options.elitism)
        toolbox.register("select", selections[options.selection])
        toolbox.register("mate", crossovers[options.crossover])
        toolbox.register("mutate", mutations[options.mutation])
        return toolbox
