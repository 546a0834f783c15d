"""`evo.run`: one study, played by workers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evo.adapters.game import Game
from evo.config import Config
from evo.jobs.recheck import scores_differently
from evo.jobs.workspace import Job, open_workspace
from evo.storage import Run
from evo.study.plan import Plan
from evo.study.recorded import RecordedStudy


def run_search(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Tune the config's game, or `function` in its place. All checks come before any game."""
    game = Game.find(Plan.of(config).config, function)
    game.check_space()
    with open_workspace("run", game, job) as workspace:
        journal = workspace.journal
        if not journal.has_result:
            check = partial(scores_differently, game, workspace.dispatcher.pool)
            workspace.complete(RecordedStudy(journal, game.defaults, check))
        elif journal.info.get("extended"):  # the extension is called off, and its games are kept
            journal.begin()
    return Run(journal.folder)
