"""Scoring given settings on shared seeds, with no search."""

import itertools
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evo.adapters.game import Game
from evo.config import Config, Failures
from evo.core.arrays import Ints, Metrics, column_of
from evo.core.errors import InputError, suggest
from evo.core.vectors import flattened, labels
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Resources, open_pool
from evo.jobs.opponent import seated
from evo.jobs.tournament import Tournament, pairings_of
from evo.jobs.workspace import Job, Workspace, open_workspace
from evo.problem.matches import in_pairs, seat_columns
from evo.problem.objective import Objective
from evo.problem.parameters import Choice
from evo.problem.scenarios import in_rounds
from evo.problem.seeds import Seeds
from evo.problem.table import Games, Request
from evo.stats.intervals import holm
from evo.storage import Run
from evo.storage.files import csv_text
from evo.study.plan import check_constraints, complete, whole_rounds
from evo.study.requirements import band_verdicts, by_requirement
from evo.study.scenarios import by_scenario
from evo.study.schedule import Schedule, Steps, wait_for
from evo.study.tested import Tested
from evo.study.unreported import Unreported
from evo.study.verdict import failure_counts

DEFAULT_GAMES = 200
MAX_SETTINGS = 10_000
PAST_WARM_STARTS = 2**28  # seeds to skip, as earlier test games have informed such a run
TRIALS = "trials.csv"

Values = dict[str, Any]


def with_values(config: Config, values: Mapping[str, Any]) -> Config:
    """`config` with these values in every one of its settings."""
    if not values:
        return config
    settings = config.settings or {"default": {}}
    changed = {label: {**given, **values} for label, given in settings.items()}
    return config.model_copy(update={"settings": changed})


def answer_in(source: Path | None, config: Config) -> Values:
    """The answer of the run in this folder; nothing if `source` is no folder, or has none.

    For a sequential test, it is the search's answer even if the defaults were kept.
    """
    result = Run(source).finished_result() if source and source.is_dir() else {}
    return dict(
        result["challenger"]["values"]
        if config.sprt and "challenger" in result
        else result.get("best", {})
    )


def from_answer(config: Config, best: Mapping[str, Any]) -> Config:
    """`config` with a run's answer as a setting, and as the start of each of its other ones."""
    if not best:
        return config
    settings = {"best": {}, **config.settings} if config.settings else {"default": {}}
    changed = {label: {**best, **given} for label, given in settings.items()}
    return config.model_copy(update={"settings": changed})


def run_evaluation(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Play `test_games` games of each setting, at each point of the sweep if there is one."""
    game = seated(Game.find(config, function))
    games = whole_rounds(game.config, config.test_games or DEFAULT_GAMES)
    config = game.config.model_copy(update={"test_games": games})
    game = replace(game, config=config)
    settings = _settings(config, game)
    players, pairings = pairings_of(config, settings) if game.is_match else ({}, [])
    total = None if config.sprt else len(pairings or settings) * games
    with open_workspace("evaluate", game, job, total) as workspace:
        table = workspace.journal.log.table
        if workspace.check_log(table.current) and not job.trust_log:
            workspace.journal.test_again()
        workspace.complete(
            Tournament(workspace, players, pairings)
            if pairings
            else _Evaluation(workspace, settings)
        )
    return Run(workspace.journal.folder)


class _Evaluation(Schedule):
    """A block for each setting. The next is added when the workers are about to need it."""

    def __init__(self, workspace: Workspace, settings: dict[str, Values]) -> None:
        super().__init__(workspace.journal.log.table)
        self._workspace, self._journal, self._settings = workspace, workspace.journal, settings
        self._unreported = Unreported(self._journal)

    def advance(self) -> None:
        self._unreported.check()
        super().advance()

    def steps(self) -> Steps:
        config, settings, table = self._journal.config, self._settings, self.table
        assert config.test_games
        skip = PAST_WARM_STARTS if config.warm_start else 0
        labels = list(config.tested_scenarios)
        rounds = config.test_games // (len(labels) or 1)
        seeds = Seeds(config.seed, skip, config.test_seed).shared("test", 1, rounds)
        blocks = {}
        for number, (label, values) in enumerate(settings.items()):
            blocks[label] = table.provide(_request(config, number, values, seeds, labels))
            self.expected = len(table) + (len(settings) - number - 1) * config.test_games
            while table.waiting > self._workspace.dispatcher.pool.workers:
                yield
        yield from wait_for(table.open)
        tested = Tested(list(blocks.values()), [], _plain_objective(config))
        result: dict[str, Any] = {
            "settings": {
                label: {"values": settings[label], "games": config.test_games}
                | {"metrics": tested.estimates(row)}
                | ({"failed": len(block.failed)} if block.failed else {})
                | ({"failure_rate": tested.failure_rate(row)} if block.failed else {})
                | ({"scenarios": by_scenario(block, 0)} if labels else {})
                | _requirements(config, block)
                for row, (label, block) in enumerate(blocks.items())
            },
            "differences": [] if config.sweep else _differences(tested, list(blocks)),
            "failures": failure_counts(list(blocks.values())),
        }
        result |= tested.rarest_covered() | self._workspace.closing_check(table.current)
        first = next(iter(blocks.values())).request
        self._journal.finish(result, {TRIALS: _trials(config, settings, first, tested.scores)})


def play_one_game(config: Config, values: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """One game on the very seed given, with its output shown and no second try. Nothing is kept."""
    check_game_seed(seed)
    game, setting = one_setting(config, values)
    with open_pool(game, Resources(workers=1), echo=True) as pool:
        first = list(config.tested_scenarios)[:1]
        request = _request(config, 0, setting, np.array([[seed]]), first)
        if (opponent := game.config.opponent) is not None:  # both games of the pair
            own, second = (seat_columns(each, config.parameters) for each in (setting, opponent))
            request = in_pairs(replace(request, values=own, fixed={}), second)
        played = Dispatcher(game, pool).play(request)
    metrics = Tested([played], [], _plain_objective(config)).estimates(0)
    return {"settings": {"default": {"values": setting, "games": len(played), "metrics": metrics}}}


def _requirements(config: Config, block: Games) -> dict[str, Any]:
    if not config.require:
        return {}
    objective = Objective([], config.require, list(config.tested_scenarios))
    verdicts = band_verdicts(objective, Tested([block], [], objective), 0)
    return {"requirements": by_requirement(objective, verdicts)}


def _plain_objective(config: Config) -> Objective:
    """The config's goals, as far as they are about the game's own metrics."""
    reported = config.make_objective().reported
    return Objective([goal for goal in config.objective if {*goal.metrics} <= {*reported}])


def check_game_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise InputError(f"a game's seed runs from 0 to {2**31 - 1}, got {seed}")


def one_setting(config: Config, values: Mapping[str, Any]) -> tuple[Game, Values]:
    """The config's game, and `values` checked and completed with the parameters' defaults."""
    alone = {"settings": {"default": dict(values)}, "sweep": {}, "failures": Failures()}
    game = seated(Game.find(config.model_copy(update=alone)))
    return game, _settings(game.config, game)["default"]


def _settings(config: Config, game: Game) -> dict[str, Values]:
    """Each label's values, checked. A sweep multiplies the settings, its last name the fastest."""
    named = config.settings or {"default": {}}
    if len(named) * np.prod([len(values) for values in config.sweep.values()]) > MAX_SETTINGS:
        raise config.source.error(("sweep",), f"this is past the limit of {MAX_SETTINGS:,} points")
    settings, items, space = {}, config.vector_items, config.make_space()
    for label, given in named.items():
        for point in itertools.product(*config.sweep.values()):
            swept = dict(zip(config.sweep, point, strict=True))
            words = [f"{name}={_cell_text(value)}" for name, value in swept.items()]
            name = ", ".join([label, *words] if len(named) > 1 or not words else words)
            asked = given | swept
            values = {key: _typed(config, key, v) for key, v in asked.items() if key not in items}
            game.check_spelling(values, ("settings", label))
            settings[name] = complete(
                config, game.defaults, "give it a default, or use --at", values
            )
            for key in filter(items.__contains__, asked):
                vector, index = items[key]
                if vector in settings[name]:
                    settings[name][vector][index] = _typed_item(config, vector, asked[key], key)
            if config.constraints and space.broken(space.columns([settings[name]]))[0]:
                check_constraints(config, settings[name], f"the values of {name}")  # says which
            game.check(settings[name], ("sweep",) if swept else ("settings", label))
    return settings


def _typed(config: Config, name: str, value: Any) -> Any:
    """A parameter's value in its own type. A number may lie outside the range that is searched."""
    if (parameter := config.parameters.get(name)) is None:
        return value
    if parameter.size and isinstance(value, list):
        items = parameter.spread(value)
        named = zip(items, labels(name, len(items)), strict=True)
        return [_typed_item(config, name, item, label) for item, label in named]
    return _typed_item(config, name, value, name)


def _typed_item(config: Config, name: str, value: Any, label: str) -> Any:
    parameter = config.parameters[name]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if parameter.type == "float" and is_number:
        return float(value)
    if parameter.type == "int" and is_number and float(value).is_integer():
        return int(value)
    problem = f"{value!r} is not a value of type {parameter.type}"
    if isinstance(parameter, Choice):
        if value in parameter.values:
            return parameter.values[parameter.values.index(value)]
        words = [each if isinstance(each, str) else json.dumps(each) for each in parameter.values]
        shown = _cell_text(value)
        problem = f"{repr(value) if shown is value else shown} is not one of its values"
        problem += f"; {suggest(shown, words)}"
    raise config.source.error(("parameters", label), problem)


def _cell_text(value: Any) -> Any:
    """A list, a mapping or null as JSON text; any other value as it is."""
    is_nested = isinstance(value, list | dict | None)
    return json.dumps(value, ensure_ascii=False) if is_nested else value


def _request(
    config: Config, number: int, values: Values, seeds: Ints, labels: list[str]
) -> Request:
    """Parameters reach the game as they would in a search, and other values as fixed ones."""
    parameters = config.parameters
    tuned = {n: column_of([parameters[n].cells(v)]) for n, v in values.items() if n in parameters}
    fixed = {name: value for name, value in values.items() if name not in tuned}
    seeds, scenarios = in_rounds(labels, seeds)
    return Request("test", number, tuned, seeds, fixed, scenarios=scenarios)


def _differences(tested: Tested, labels: list[str]) -> list[dict[str, Any]]:
    """Every pair of settings on every metric; `p` is corrected within each metric."""
    differences = []
    for metric in tested.scores:
        pairs: list[dict[str, Any]] = [
            {"metric": metric, "first": labels[first], "second": labels[second], **difference}
            for first, second in itertools.combinations(range(len(labels)), 2)
            if (difference := tested.difference(metric, first, second))
        ]
        corrected = holm([pair["p"] for pair in pairs])
        differences += [pair | {"p": p} for pair, p in zip(pairs, corrected, strict=True)]
    return differences


def _trials(
    config: Config, settings: Mapping[str, Values], first: Request, scores: Metrics
) -> bytes:
    vectors = config.vectors
    settings = {label: flattened(values, vectors) for label, values in settings.items()}
    names = list(dict.fromkeys(name for values in settings.values() for name in values))

    shared = {"seed": first.seeds[0].tolist()}
    shared |= {} if first.scenarios is None else {"scenario": first.scenarios[0].tolist()}

    def trials(row: int, label: str) -> Iterator[list[Any]]:
        given = settings[label]
        values = [_cell_text(given[name]) if name in given else None for name in names]
        for game in zip(*shared.values(), *(s[row].tolist() for s in scores.values()), strict=True):
            yield [label, *values, *game]

    header = ["setting", *names, *shared, *scores]
    return csv_text(itertools.chain([header], *itertools.starmap(trials, enumerate(settings))))
