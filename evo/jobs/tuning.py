"""A whole run: the search, the finalists' race, and the test games whose figure is reported."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evo.adapters.game import Game
from evo.config import Config
from evo.core.arrays import Floats
from evo.jobs.recorder import LogMismatch
from evo.jobs.workspace import Job, Workspace, open_workspace
from evo.problem.space import rows
from evo.storage import Request, Run
from evo.storage.files import csv_text
from evo.storage.history import Step
from evo.storage.run import HISTORY
from evo.study.loop import Loop
from evo.study.plan import FEWEST_TEST_GAMES, Plan, default_values
from evo.study.verdict import judge, require_an_answer

SEARCH_SHARE_OF_TIME = 0.8
TEST_GAMES_PER_SEARCH_GAME = 1 / 8  # when time is up: with the race, this takes the other fifth


@dataclass(frozen=True)
class _Closing:
    """The games for the race and the test, and the fewest for each point of a front."""

    selection: int
    test: int
    fewest: int


def run_search(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Tune the config's game, or `function` in its place. All checks come before any game."""
    plan = Plan.of(config)
    game = Game.find(plan.config, function)
    game.check_space()
    defaults = default_values(plan.config, game)
    loop = Loop(plan, plan.config.seed)
    with open_workspace("run", plan.config, game, job) as workspace:
        result = _search_and_test(loop, workspace, defaults)
        history = csv_text([Step._fields, *loop.history.steps])
        workspace.journal.finish(result, {HISTORY: history})
    return Run(workspace.journal.folder)


def _search_and_test(
    loop: Loop, workspace: Workspace, defaults: dict[str, Any] | None
) -> dict[str, Any]:
    plan, config, recorder = loop.plan, loop.plan.config, workspace.recorder
    settings_tested = 2 if defaults else 1

    def expect(search: int, closing: _Closing) -> None:
        recorder.progress.expect(search + closing.selection + settings_tested * closing.test)

    limit = plan.search_games(config.budget)
    if planned := min(filter(None, [limit, plan.options.planned_games(plan.space)]), default=0):
        expect(planned, _closing(plan, planned, None))
    allowed = (config.time_limit or math.inf) * SEARCH_SHARE_OF_TIME - workspace.journal.seconds
    ending = loop.search(recorder, limit, deadline=time.monotonic() + allowed)
    if recorder.replaying:
        raise LogMismatch(
            f"the {ending} now ends the search at {loop.games:,} games, before the log."
        )
    if ending == "time_limit":
        workspace.journal.sync()  # so that a resume, too, finds that the time is up
    closing = _closing(plan, loop.games, settings_tested if ending == "time_limit" else None)
    expect(loop.games, closing)
    answers = loop.choose(recorder, closing.selection)
    test = recorder.play_all(_test_request(loop, answers, defaults, closing))
    each = test.request.seeds.shape[1]
    require_an_answer(test, row=0)
    games = {phase: recorder.games[phase] for phase in ("search", "selection")}
    games |= {"test": len(answers) * each} | ({"defaults": each} if defaults else {})
    verdict = judge(test, plan.objective, with_defaults=bool(defaults))
    return verdict | {"games": games, "failures": recorder.failures, "ended_by": ending}


def _closing(plan: Plan, searched: int, tested_in_haste: int | None) -> _Closing:
    """Sizes depend on the games searched and never on the clock, so a resume finds the same."""
    budget = plan.config.budget
    selection = budget - (plan.search_games(budget) or 0) if budget else plan.race_after(searched)
    if tested_in_haste is None:
        return _Closing(selection, plan.test_games, min(plan.test_games, FEWEST_TEST_GAMES))
    test = max(2, int(searched * TEST_GAMES_PER_SEARCH_GAME / tested_in_haste))
    return _Closing(min(selection, plan.race_after(searched)), min(test, plan.test_games), 2)


def _test_request(
    loop: Loop, answers: Floats, defaults: dict[str, Any] | None, closing: _Closing
) -> Request:
    """The answers and the defaults on the same seeds. The points of a front share the games."""
    settings = rows(loop.plan.space.decode(answers)) + ([defaults] if defaults else [])
    values = {
        name: np.array([setting.get(name) for setting in settings], dtype=object)
        for name in loop.plan.space.names
    }
    games = max(closing.test // len(answers), closing.fewest)
    return Request("test", 0, values, loop.seeds.shared("test", len(settings), games))
