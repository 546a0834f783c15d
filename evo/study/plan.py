"""A config made ready for a search: its tuner found, its sums done, every default filled in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evo.adapters.game import Game
from evo.config import Config
from evo.core.errors import InputError
from evo.core.section import lookup
from evo.problem.objective import Goal, Objective
from evo.problem.space import Space
from evo.tuners import BUILT_IN, Options, Tuner, find_tuner

MOST_TEST_GAMES = 2000
FEWEST_TEST_GAMES = 50


@dataclass(frozen=True)
class Plan:
    """What the loop needs. `config` is complete: loading it again gives the same plan."""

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
        scaled = min(max((horizon or 10**9) // 4, FEWEST_TEST_GAMES), MOST_TEST_GAMES)
        if config.test_games == 1:
            raise config.source.error(("test_games",), "an interval needs at least 2 games")
        filled = {
            "objective": goals,
            "tuner": options.model_dump(mode="json"),
            "horizon": horizon,
            "test_games": config.test_games or scaled,
        }
        space = Space(config.parameters)
        return cls(config.model_copy(update=filled), space, Objective(goals), tuner, options)

    @property
    def test_games(self) -> int:
        assert self.config.test_games
        return self.config.test_games

    def search_games(self, budget: int | None) -> int | None:
        """The part of `budget` that is not kept for the finalists' race."""
        return budget and budget - int(budget * self.tuner.selection_share)

    def race_after(self, search_games: int) -> int:
        """The size of the race when no budget sets it."""
        share = self.tuner.selection_share
        return min(int(search_games * share / (1 - share)), max(self.test_games, MOST_TEST_GAMES))


def default_values(config: Config, game: Game) -> dict[str, Any] | None:
    """The user's current setting; None if no parameter has a `default`."""
    given = {name: p.default for name, p in config.parameters.items() if p.default is not None}
    return complete(config, game, given, "give it a default too") if given else None


def complete(config: Config, game: Game, given: Mapping[str, Any], mend: str) -> dict[str, Any]:
    """`given`, with the default of each other parameter, and without the inactive ones."""
    known = {**game.defaults}
    known |= {name: p.default for name, p in config.parameters.items() if p.default is not None}
    known |= given

    def is_active(name: str) -> bool:
        conditions = config.parameters[name].when.items()
        return all(is_active(other) and known.get(other) in wanted for other, wanted in conditions)

    active = list(filter(is_active, config.parameters))
    for name in active:
        if known.get(name) is None:
            raise config.source.error(("parameters", name), f"this has no value; {mend}")
    others = {name: value for name, value in given.items() if name not in config.parameters}
    return {name: known[name] for name in active} | others


def _tuner(
    config: Config, section: Mapping[str, Any], at: tuple[str, ...]
) -> tuple[type[Tuner[Any]], Options]:
    name = str(lookup(section, "name"))
    try:
        tuner = find_tuner(name, config.folder)
    except InputError as error:
        raise config.source.error((*at, "name"), str(error)) from None
    options = config.source.validate(tuner.options_type, section, at)
    name = name.lower() if name.lower() in BUILT_IN else name
    return tuner, options.model_copy(update={"name": name})
