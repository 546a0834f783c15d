"""One run of a comparison: an ordinary study, which is extended from a small budget to the full."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evo.config import Config
from evo.problem.table import DONE, Games, Request, Table
from evo.storage import Run, format_1
from evo.storage.history import history
from evo.storage.journal import Journal
from evo.storage.log import Log
from evo.storage.run import INFO
from evo.study.recorded import RecordedStudy
from evo.study.schedule import Steps
from evo.study.search import TooFewGames
from evo.study.verdict import NoAnswer

RUNS = "runs"
BUDGET_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Finished:
    """A run's summary, and the test games of its answer at each of the summary's `budgets`."""

    summary: dict[str, Any]
    test: Games

    @classmethod
    def of(cls, summary: dict[str, Any], table: Table, config: Config) -> "Finished":
        objective = config.make_objective(for_the_test=True)
        tests = [table.locate(id)[0] for id in summary["tests"]]
        answers = {
            name: np.concatenate([test.request.values[name][:1].astype(object) for test in tests])
            for name in tests[0].request.values
        }
        tests = [objective.scored(test, len(config.tested_scenarios) or 1) for test in tests]
        seeds = np.vstack([test.request.seeds for test in tests])
        games = Games(Request("test", summary["seed"], answers, seeds))
        games.metrics = {n: np.vstack([t.measured(n) for t in tests]) for n in objective.metrics}
        games.status[:] = DONE
        return cls(summary, games)


class ComparedStudy(RecordedStudy):
    """A study that gives a tested answer at each budget. Its `result` is a `Finished`.

    Attributes:
        summary: what the comparison needs to know of it. It is kept in the study's `run.json`.
    """

    def __init__(
        self, journal: Journal, game_defaults: Mapping[str, Any], names: Mapping[str, Any]
    ) -> None:
        super().__init__(journal, game_defaults)
        self.defaults = []  # the search starts from them, but each tuner's own answer is tested
        empty: dict[str, Any] = {"budgets": [], "claimed": [], "tests": [], "own": 0.0, "run": 0.0}
        self.summary = journal.info.setdefault("comparison", {**names, **empty})

    def steps(self) -> Steps:
        plan, summary, sign = self.plan, self.summary, self.plan.objective.goals[0].sign
        assert plan.config.budget
        for budget in budgets(plan.config.budget):
            if budget < plan.config.budget and budget <= max(summary["budgets"], default=0):
                continue
            format_1.add_compared_search(self.journal.folder, self.table, plan.search_games(budget))
            with suppress(TooFewGames):  # a small budget may not pay for one setting's games
                result = None
                with suppress(NoAnswer):  # its failed test games count against the tuner
                    result = yield from self.phases(budget)
                self.journal.log_now()
                if budget not in summary["budgets"]:
                    steps = history(self.table.search, plan.objective)
                    summary["budgets"].append(budget)
                    seen = [sign * step.best for step in steps if math.isfinite(step.best)]
                    summary["claimed"].append(sign * max(seen) if seen else None)
                    summary["tests"].append(self.test.id)
                summary["tests"][-1] = self.test.id  # it is played again if the game has changed
                summary["own"] += self.seconds["own"]
                summary["run"] += sum(self.seconds[key] for key in ("own", "search", "selection"))
                summary["games"] = sum(self.effort["games"][key] for key in ("search", "selection"))
                summary["failures"] = self.effort["failures"]
                summary["requirements"] = {
                    name: result["requirements"][name]["verdict"] if result else "undecided"
                    for name in plan.config.require
                }
                self.seconds.clear()
                self.journal.write_info()
        if result:
            self.write_result(result)
        else:
            summary["has_no_answer"] = True
            self.journal.write_info()
        return Finished.of(summary, self.table, plan.config)


def budgets(budget: int) -> list[int]:
    """The budgets at which each run is asked for its answer."""
    return sorted({math.ceil(budget * share) for share in BUDGET_SHARES})


def finished_runs(folder: Path) -> dict[int, Finished]:
    """The finished runs of a comparison's folder, by seed."""
    found = [Finished(*each) for each in format_1.compared_runs(folder)]
    for run in (Run(info.parent) for info in folder.glob(f"{RUNS}/*/{INFO}")):
        if run.result or run.info.get("comparison", {}).get("has_no_answer"):
            found.append(Finished.of(run.info["comparison"], Log(run.folder).table, run.config))
    return {each.summary["seed"]: each for each in found}
