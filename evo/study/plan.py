"""A config made ready for a search: its tuner found, its sums done, every default filled in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from types import MappingProxyType
from typing import Any

from evo.config import Config
from evo.config.schema import USUAL_PARALLEL
from evo.core.boxed import unboxed
from evo.core.errors import InputError
from evo.core.section import lookup
from evo.problem.constraints import ConstraintError
from evo.problem.goal import Goal
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.study.penalty import Penalty
from evo.study.selection import SMALLEST_RACE
from evo.study.text import values_text
from evo.tuners import BUILT_IN, Options, Tuner, find_tuner

MOST_TEST_GAMES = 2000
FEWEST_TEST_GAMES = 50
TEST_ROUNDS = 20  # with many scenarios, the test grows to have so many games in each
RACE_FOR_FAILURES = 80  # the least budget that can spare a race


@dataclass(frozen=True)
class Plan:
    """What a study needs. `config` is complete: loading it again gives the same plan."""

    config: Config
    space: Space
    objective: Objective
    tuner: type[Tuner[Any]]
    options: Options

    @classmethod
    def of(cls, config: Config, label: str | None = None) -> "Plan":
        """The plan for the config's `tuner`, or for the one under `label` in its `tuners`."""
        at = ("tuner",) if label is None else ("tuners", label)
        if not config.parameters:
            example = "parameters: {speed: {type: float, low: 0, high: 1}}"
            raise config.source.error((), f"there is nothing to tune; add, say, {example}")
        section = config.tuner if label is None else config.tuners[label]
        tuner, options = _tuner(config, section, at)
        goals = config.objective or [Goal(maximize="score")]
        config = config.model_copy(update={"objective": goals})
        if (len(goals) > 1) != tuner.finds_front:
            problem = f"{options.name} takes one objective; use nsga2 for several"
            if tuner.finds_front:
                problem = f"{options.name} needs a list of two or more objectives"
            raise config.source.error(("objective",), problem)
        if not (config.budget or config.time_limit or options.ends):
            problem = (
                f"{options.name} does not end by itself; say how many games, as in budget: 2000"
            )
            raise config.source.error(("budget",), problem)
        horizon = config.horizon or config.budget
        if config.opponent is not None and config.budget == 1:
            raise config.source.error(("budget",), "a pair takes 2 games; raise it")
        if config.test_games == 1:
            raise config.source.error(("test_games",), "an interval needs at least 2 games")
        filled = {
            "tuner": options.model_dump(mode="json"),
            "horizon": horizon,
            "test_games": whole_rounds(config, config.test_games or _test_games(config, horizon)),
        }
        space, objective = config.make_space(), config.make_objective()
        try:
            space.check()
        except ConstraintError as error:
            raise config.source.error(("constraints", error.index), str(error)) from None
        return cls(config.model_copy(update=filled), space, objective, tuner, options)

    @property
    def test_games(self) -> int:
        assert self.config.test_games
        return self.config.test_games

    @property
    def parallel(self) -> int:
        return self.config.parallel or USUAL_PARALLEL

    @property
    def penalty(self) -> Penalty:
        return Penalty.of(self.config)

    def planned_search(self, budget: int | None) -> int | None:
        """How many games the search will have, if the budget or the tuner says so."""
        planned = self.options.planned_games(self.space)
        if planned and self.tuner.plays_itself:  # one game then serves both of its sides
            planned //= self.config.seats
        limits = [self.search_games(budget), planned and planned * self.objective.round]
        return min(filter(None, limits), default=None)

    def games(self, budget: int | None, with_defaults: bool) -> int | None:
        """How many games a whole run has, if that is known."""
        if not (search := self.planned_search(budget)):
            return None
        tested = self.test_games + self.gap_games(self.test_games)
        return search + self.race_games(budget, search) + (1 + with_defaults) * tested

    def gap_games(self, test_games: int) -> int:
        """With `test_scenarios`, each tested setting's fresh games in the searched ones."""
        size = len(self.config.scenarios) * self.config.seats
        return size * max(test_games // 2 // size, 2) if self.config.test_scenarios else 0

    def search_games(self, budget: int | None) -> int | None:
        """The part of `budget` that is not kept for the finalists' race."""
        games, size = budget and budget - self.race_games(budget, 0), self.objective.round
        return games - games % size if games and games > size else games

    def race_games(self, budget: int | None, searched: int) -> int:
        """The games for the race: a share of the budget, or else of the games `searched`."""
        share = self.tuner.selection_share
        games = int(budget * share if budget else searched * share / (1 - share))
        size = self.objective.round
        if self.config.failures.are_allowed and (budget or searched) >= RACE_FOR_FAILURES * size:
            games = max(games, SMALLEST_RACE * size)  # only a race shows if a finalist fails
        if games < SMALLEST_RACE * size and not self.tuner.finds_front:
            return 0  # too few to tell two finalists apart
        return games if budget else min(games, max(self.test_games, MOST_TEST_GAMES))


def whole_rounds(config: Config, games: int) -> int:
    """So many test games, or the few more that play each scenario equally and at least twice."""
    size = len(config.tested_scenarios)
    if config.seats == 2:  # a pair has a seed of its own, so one in each scenario will do
        return 2 * (size or 1) * math.ceil(max(games, 4) / 2 / (size or 1))
    return size * max(math.ceil(games / size), 2) if size else games


def _test_games(config: Config, horizon: int | None) -> int:
    """Showing that a mean lies in a band takes more games than showing a gain."""
    more, rounds = (
        2 if config.require else 1,
        TEST_ROUNDS * len(config.tested_scenarios) * (config.seats == 1),
    )
    games = max(more * (horizon or 10**9) // 4, FEWEST_TEST_GAMES, rounds)
    return min(games, more * MOST_TEST_GAMES)


def default_values(config: Config, game_defaults: Mapping[str, Any]) -> dict[str, Any] | None:
    """The user's current setting; None if no parameter has a `default`."""
    if not config.defaults:
        return None
    values = complete(config, game_defaults, "give it a default too")
    check_constraints(config, values, "the defaults")
    return values


def complete(
    config: Config,
    game_defaults: Mapping[str, Any],
    mend: str,
    given: Mapping[str, Any] = MappingProxyType({}),
) -> dict[str, Any]:
    """`given`, with the default of each other parameter, and without the inactive ones."""
    known = {**game_defaults, **config.defaults, **given}
    conditions = {name: parameter.when for name, parameter in config.parameters.items()}
    is_active: dict[str, bool] = {}
    for name in TopologicalSorter(conditions).static_order():
        wanted = conditions[name].items()
        is_active[name] = all(is_active[n] and unboxed(known.get(n)) in v for n, v in wanted)
    active = [name for name in config.parameters if is_active[name]]
    for name in active:
        parameter = config.parameters[name]
        if name not in known or (known[name] is None and not parameter.allows(None)):
            raise config.source.error(("parameters", name), f"this has no value; {mend}")
        known[name] = parameter.spread(known[name])
        if parameter.size and len(known[name]) != parameter.size:
            origin = "the list that is given" if name in given else "the game's DEFAULTS"
            problem = f"its size is {parameter.size}, but {origin} has {len(known[name])} items"
            raise config.source.error(("parameters", name), problem)
    others = {name: value for name, value in given.items() if name not in config.parameters}
    return {name: known[name] for name in active} | others


def check_constraints(config: Config, values: Mapping[str, Any], whose: str) -> None:
    space = config.make_space() if config.constraints else None
    if space and (broken := space.broken(space.columns([values]))[0]):
        shown = values_text({name: value for name, value in values.items() if name in broken})
        at = ("constraints", config.constraints.index(broken))
        raise config.source.error(at, f"{whose} break {broken!r}, with {shown}")


def _tuner(
    config: Config, section: Mapping[str, Any], at: tuple[str, ...]
) -> tuple[type[Tuner[Any]], Options]:
    name = str(lookup(section, "name"))
    try:
        tuner = config.find(name) if name.startswith("<") else find_tuner(name, config.folder)
        if not (isinstance(tuner, type) and issubclass(tuner, Tuner)):
            raise InputError(f"expected a subclass of evo.tuners.Tuner, got {name}")
    except InputError as error:
        raise config.source.error((*at, "name"), str(error)) from None
    options = config.source.validate(tuner.options_type, section, at)
    name = name.lower() if name.lower() in BUILT_IN else name
    return tuner, options.model_copy(update={"name": name})
