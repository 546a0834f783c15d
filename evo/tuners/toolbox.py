"""Calling the operators of a DEAP toolbox, which may be a user's, and checking what they return."""

import inspect
import reprlib
from typing import Any

import numpy as np
from deap import base, tools

from evo.core.errors import InputError, RunError
from evo.core.modules import user_trace
from evo.tuners.genome import Genome, Minimizer
from evo.tuners.population import Individual

_LISTS = (list, tuple, np.ndarray)


class CheckedToolbox:
    """A toolbox whose operators give new individuals with valid genes, or else a clear error."""

    def __init__(self, toolbox: base.Toolbox, genome: Genome) -> None:
        self._toolbox, self._genome = toolbox, genome
        proportional = (tools.selRoulette, tools.selStochasticUniversalSampling)
        if genome.individual is Minimizer and self._function("select") in proportional:
            raise InputError(
                f"{self._name('select')} favours the worst individuals unless the objective is "
                "maximized; keep the built-in roulette, or register tools.selTournament"
            )

    def select(self, population: list[Individual], k: int) -> list[Individual]:
        members = set(map(id, population))
        chosen = self._several("select", k, population.copy(), k)
        return [one if id(one) in members else self._adopt("select", one) for one in chosen]

    def clone(self, individual: Individual) -> Individual:
        twin = self._adopt("clone", self._call("clone", individual))
        twin.fitness.wvalues = individual.fitness.wvalues
        return twin

    def mate(self, mother: Individual, father: Individual) -> list[Individual]:
        return [self._adopt("mate", child) for child in self._several("mate", 2, mother, father)]

    def mutate(self, individual: Individual) -> Individual:
        return self._adopt("mutate", self._several("mutate", 1, individual)[0])

    def _call(self, alias: str, *arguments: Any) -> Any:
        try:
            return getattr(self._toolbox, alias)(*arguments)
        except Exception as error:
            given = ", ".join(map(reprlib.repr, arguments))
            raise RunError(
                f"{self._name(alias)} failed on {given}:\n{user_trace(error)}"
            ) from error

    def _several(self, alias: str, count: int, *arguments: Any) -> Any:
        result = self._call(alias, *arguments)
        if not isinstance(result, _LISTS) or len(result) != count:
            wanted = f"{count} individuals" if count != 1 else "one individual, as in (individual,)"
            size = f"{len(result)} items, " if isinstance(result, _LISTS) else ""
            raise RunError(
                f"{self._name(alias)} returned {size}{reprlib.repr(result)}; "
                f"expected a tuple or list of {wanted}"
            )
        return result

    def _adopt(self, alias: str, genes: Any) -> Individual:
        """A new individual with no fitness. It keeps any attribute that an operator has added."""
        try:
            if not isinstance(genes, _LISTS):
                raise TypeError("expected a list of genes")
            new = self._genome.individual(self._genome.bring_back(genes))
        except (TypeError, ValueError) as error:
            got = reprlib.repr(genes)
            raise RunError(f"{self._name(alias)} gave {got} as an individual; {error}") from None
        new.__dict__ = getattr(genes, "__dict__", {}) | vars(new)
        return new

    def _function(self, alias: str) -> Any:
        operator: Any = getattr(self._toolbox, alias, None)
        return inspect.unwrap(getattr(operator, "func", operator))

    def _name(self, alias: str) -> str:
        name = getattr(self._function(alias), "__name__", None)
        return f"toolbox.{alias} ({name})" if name else f"toolbox.{alias}"
