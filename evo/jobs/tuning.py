"""`evo.run`: one study, played by workers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from evo.adapters.game import Game
from evo.config import Config
from evo.jobs.opponent import seated
from evo.jobs.workspace import Job, changed_parts, open_workspace
from evo.problem.table import Games
from evo.storage import Run
from evo.study.plan import Plan
from evo.study.recorded import RecordedStudy


def run_search(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Tune the config's game, or `function` in its place. All checks come before any game."""
    plan = Plan.of(config)
    game = seated(Game.find(plan.config, function))
    if game.is_match:
        plan = Plan.of(config.model_copy(update={"opponent": game.config.opponent}))
        game = replace(game, config=plan.config)
    game.check_space()
    with_defaults = bool(config.defaults) and config.defaults != plan.config.opponent
    games = None if config.time_limit else plan.games(config.budget, with_defaults)
    with open_workspace("run", game, job, games) as workspace:
        journal, table = workspace.journal, workspace.journal.log.table

        def scores_differently(run: Run, blocks: list[Games]) -> bool:
            return bool(changed_parts(run.info, game)) and workspace.checks.scores_differently(
                blocks
            )

        def closing(result: Mapping[str, Any]) -> dict[str, Any]:
            hint = game.explain(result["best"]) if result.get("constant") else None
            return workspace.closing_check(table.search) | ({"hint": hint} if hint else {})

        if workspace.check_log(table.search):
            journal.test_again()
        if not journal.has_result:
            workspace.complete(RecordedStudy(journal, game.defaults, scores_differently, closing))
        elif journal.info.get("extended"):  # the extension is called off, and its games are kept
            journal.begin()
    return Run(journal.folder)
