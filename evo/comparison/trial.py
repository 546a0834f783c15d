"""One run of one tuner, as a task that any worker can do without seeing the comparison's folder.

A run of slow games comes back unfinished now and then with its log, so that little is ever lost;
the next task replays that log and goes on.
"""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evo.adapters.chunk import Chunk
from evo.adapters.spec import GameSpec
from evo.config import Config
from evo.core.arrays import Ints
from evo.core.errors import InputError, RunError
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Pool
from evo.execution.sheet import Sheet
from evo.jobs.recorder import Recorder
from evo.problem.seeds import Seeds
from evo.storage import Record, Request
from evo.storage.journal import Journal
from evo.storage.run import LOG, PENDING
from evo.study.loop import Loop
from evo.study.plan import Plan
from evo.study.verdict import require_an_answer

BUDGET_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
HAND_BACK_AFTER = 10.0  # seconds of games
GAME_TIME_PER_REPLAY = 10  # and so many times the tuner's own time, which a replay takes again


@dataclass(frozen=True)
class Trial:
    """A run to be made.

    Attributes:
        seed: the run's own seed, which also names it.
        logs: the log files of an earlier, unfinished go at it, by name.
        game_seconds: the time that the search and race games in those logs took.
    """

    label: str
    repeat: int
    seed: int
    logs: dict[str, bytes] = field(default_factory=dict)
    game_seconds: float = 0.0


@dataclass
class Outcome:
    """What came of a task. Unless there is a `test`, `trial` is what to go on from.

    Attributes:
        hosts: how many games each host played in this task.
        test: the run's answer at each budget, a row each, on the comparison's test seeds.
        summary: the budgets, what the search claimed at each, and what the run cost.
    """

    trial: Trial
    hosts: Counter[str]
    test: Record | None = None
    summary: dict[str, Any] = field(default_factory=dict)
    error: Exception | None = None


class _HandBack(Exception):
    """It is time to return the log."""


class _TimedDispatcher(Dispatcher):
    """Plays in the calling thread, keeps the time that games take, and calls a halt."""

    def __init__(self, spec: GameSpec, config: Config, in_blocks: bool) -> None:
        super().__init__(Pool(spec, 1, None), config.failures, in_blocks)
        self.game_seconds = self.own_seconds = 0.0
        self._since = time.monotonic()

    def play(
        self,
        batch: Chunk,
        sheet: Sheet,
        finished: Callable[[Ints], None] = lambda games: None,
        deadline: float = math.inf,
    ) -> None:
        def timed(games: Ints) -> None:
            finished(games)
            self.game_seconds += self._lap()
            enough = max(HAND_BACK_AFTER, GAME_TIME_PER_REPLAY * self.own_seconds)
            if len(games) and self.game_seconds > enough:
                raise _HandBack

        self.own_seconds += self._lap()
        super().play(batch, sheet, timed, deadline)

    def _lap(self) -> float:
        before, self._since = self._since, time.monotonic()
        return self._since - before


def budgets(budget: int) -> list[int]:
    """The budgets at which each run is asked for its answer."""
    return sorted({math.ceil(budget * share) for share in BUDGET_SHARES})


def play_trial(spec: GameSpec, config: Config, in_blocks: bool, trial: Trial) -> Outcome:
    """Take `trial` as far as it goes in one task."""
    plan = Plan.of(config.model_copy(update={"folder": spec.folder or config.folder}), trial.label)
    dispatcher = _TimedDispatcher(spec, config, in_blocks)
    summary: dict[str, Any] = {}
    error: Exception | None = None
    with tempfile.TemporaryDirectory(prefix="evotune-trial-") as scratch:
        folder = Path(scratch)
        for name, content in trial.logs.items():
            (folder / name).write_bytes(content)
        try:
            with Journal(folder, config, {}).closing() as journal:
                recorder = Recorder(dispatcher, journal)
                request, summary = _search(Loop(plan, trial.seed), recorder, trial)
                own = dispatcher.own_seconds
                summary |= {"own": own, "run": own + trial.game_seconds + dispatcher.game_seconds}
                played = recorder.play_all(request)
            require_an_answer(played, row=len(request.seeds) - 1)
            test = Record(request, {name: played.metrics[name] for name in plan.objective.metrics})
            return Outcome(trial, dispatcher.hosts, test, summary | {"failures": recorder.failures})
        except _HandBack:
            pass
        except RunError as failure:
            error = failure
        except InputError as refusal:  # as the plain class, which survives pickling
            error = InputError(str(refusal))
        logs = {name: (folder / name).read_bytes() for name in _present(folder)}
    searched = trial.game_seconds + dispatcher.game_seconds
    seconds = summary["run"] - summary["own"] if summary else searched
    rest = Trial(trial.label, trial.repeat, trial.seed, logs, seconds)
    return Outcome(rest, dispatcher.hosts, error=error)


def _present(folder: Path) -> list[str]:
    return [name for name in (LOG, PENDING) if (folder / name).exists()]


def _search(loop: Loop, recorder: Recorder, trial: Trial) -> tuple[Request, dict[str, Any]]:
    """The test of what the run would answer if it were stopped at each budget, and its claims."""
    plan, sign = loop.plan, loop.plan.objective.goals[0].sign
    assert plan.config.budget
    answers, claims, reached, games = [], [], [], 0
    for budget in budgets(plan.config.budget):
        limit = plan.search_games(budget) or 0
        loop.search(recorder, limit)
        if loop.games:  # a small budget may not pay for one setting's games
            before = recorder.games["selection"]
            answers.append(loop.choose(recorder, budget - limit)[0])
            claims.append(sign * max(sign * step.best for step in loop.history.steps))
            reached.append(budget)
            games = loop.games + recorder.games["selection"] - before
    seeds = Seeds(plan.config.seed).shared("test", len(answers), plan.test_games)
    request = Request("test", trial.seed, plan.space.decode(np.array(answers)), seeds)
    return request, {"budgets": reached, "claimed": claims, "games": games}
