"""A whole comparison: check the config, make the runs that are missing, and write the result."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from evo.adapters.digests import digest
from evo.adapters.game import Game
from evo.adapters.revision import local_code
from evo.comparison.analysis import analyse
from evo.comparison.runs import RUNS, ComparedStudy, Finished, budgets, finished_runs
from evo.comparison.tables import comparison_csv
from evo.config import Config
from evo.core.errors import RunError
from evo.core.modules import import_file, split_reference
from evo.core.section import given
from evo.execution.dispatcher import GameFailure
from evo.jobs.loop import play_out
from evo.jobs.opponent import seated
from evo.jobs.workspace import Job, Workspace, changed_parts, open_workspace
from evo.problem.table import Games, Table
from evo.storage import Run
from evo.storage.files import locked, read_json
from evo.storage.journal import Journal
from evo.storage.lines import LOG, fields_of, line
from evo.storage.log import Log
from evo.storage.run import INFO
from evo.study.penalty import Penalty
from evo.study.plan import Plan
from evo.study.resuming import LogMismatch, open_journal
from evo.study.schedule import Schedule
from evo.study.study import Study
from evo.study.text import value_text
from evo.study.warm_start import WarmStart

TABLE = "comparison.csv"
MAX_TUNERS = 100
MAX_TEST_GAMES = 200_000_000  # over all runs and budgets; they are held in memory


def run_comparison(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Compare the config's `tuners` on its game, or on `function` in its place."""
    plans = _plans(config)
    config = _completed(config, plans)
    identities = {label: _identity(plan) for label, plan in plans.items()}
    game = seated(Game.find(config, function))
    if game.is_match:
        raise config.source.error(("game",), "tuners are compared on games of one player")
    game.check_space()
    for plan in plans.values():  # so that a tuner refuses before any other has played
        (trial := Study(plan, Table(), WarmStart())).advance()
    names: list[dict[str, Any]] = [
        {"label": label, "repeat": repeat, "seed": run_seed(config.seed, label, repeat)}
        | {"identity": identity}
        for repeat in range(config.repeats)
        for label, identity in identities.items()
    ]
    assert config.budget
    assert config.test_games
    tested = config.test_games + trial.plan.gap_games(config.test_games)
    per_run = config.budget + len(budgets(config.budget)) * tested
    with open_workspace("compare", game, job, len(names) * per_run) as workspace:
        folder = workspace.journal.folder
        finished = finished_runs(folder)
        _check_runs(folder, finished, identities, job.trust_log)
        workspace.check_log(_first_games(folder))
        for info in [] if job.trust_log else folder.glob(f"{RUNS}/*/{INFO}"):
            if changed_parts(read_json(info), game):  # its answer is tested again
                finished.pop(int(info.parent.name), None)
        missing = [each for each in names if each["seed"] not in finished]
        workspace.begin(trial.table.open, len(missing) * per_run)
        _play(workspace, missing, finished, len(missing) * per_run)
        runs = {
            label: [finished[n["seed"]] for n in names if n["label"] == label] for label in plans
        }
        _finish(workspace, runs, finished)
    return Run(folder)


def run_seed(seed: int, label: str, repeat: int) -> int:
    """A run's seed. Labels get independent ones, and adding a label changes no other's."""
    digest = hashlib.sha256(repr((seed, label, repeat)).encode()).digest()
    return int.from_bytes(digest[:6])


def _plans(config: Config) -> dict[str, Plan]:
    error = config.source.error
    if not 1 <= len(config.tuners) <= MAX_TUNERS:
        example = "tuners: {default: {name: auto}, paper: {name: ga}}"
        raise error(("tuners",), f"list 1 to {MAX_TUNERS} tuners to compare, as in {example}")
    if not config.budget:
        raise error(("budget",), "tuners are compared at equal games; add, say, budget: 2000")
    if config.time_limit:
        raise error(("time_limit",), "tuners are compared at equal games, not time; remove it")
    if config.warm_start:
        raise error(("warm_start",), "tuners are compared without earlier games; remove it")
    if len(config.objective) > 1:
        raise error(("objective",), "tuners are compared on one objective; keep one")
    planned = config.model_copy(update={"horizon": config.budget})
    plans = {label: Plan.of(planned, label) for label in config.tuners}
    tests = sum(len(budgets(config.budget)) * plan.test_games for plan in plans.values())
    if tests * config.repeats > MAX_TEST_GAMES:
        problem = f"the runs need more than {MAX_TEST_GAMES:,} test games; lower this or test_games"
        raise error(("repeats",), problem)
    return plans


def _completed(config: Config, plans: Mapping[str, Plan]) -> Config:
    """`config` with every default filled in."""
    filled = next(iter(plans.values())).config
    return config.model_copy(
        update={
            "objective": filled.objective,
            "test_games": filled.test_games,
            "tuners": {label: plan.config.tuner for label, plan in plans.items()},
        }
    )


def _tuner_files(plan: Plan) -> list[Path]:
    """The user's files that the tuner's section names, and the neighbours that they import."""
    folder = plan.config.folder
    named = [folder / split_reference(v)[0] for v in plan.config.tuner.values() if type(v) is str]
    modules = [import_file(file) for file in named if file.suffix == ".py" and file.is_file()]
    return sorted({file for module in modules for file in local_code(module, folder)})


def _identity(plan: Plan) -> dict[str, Any]:
    """What must stay as it is for a label's finished runs to count."""
    code = digest(files) if (files := _tuner_files(plan)) else None
    sizes = {"budget": plan.config.budget, "test_games": plan.test_games}
    test = {
        "test_scenarios": plan.config.test_scenarios or None,
        "defaults": plan.config.defaults if plan.objective.is_least_change else None,
    }
    return sizes | test | {"tuner": plan.config.tuner, "code": code}


def _check_runs(
    folder: Path, finished: Mapping[int, Finished], identities: Mapping[str, Any], trust_code: bool
) -> None:
    begun = [read_json(info).get("comparison") for info in folder.glob(f"{RUNS}/*/{INFO}")]
    for summary in filter(None, [*(run.summary for run in finished.values()), *begun]):
        label, then = summary["label"], summary["identity"]
        now = identities.get(label, then)
        for key in ("budget", "test_games", "test_scenarios", "defaults"):
            if then.get(key) != now.get(key):
                old, new = (value_text(each.get(key) or "not given") for each in (then, now))
                raise LogMismatch(f"{key} was {old}, and is now {new}.")
        if given(then["tuner"]) != given(now["tuner"]):
            raise LogMismatch(f"tuners.{label} was {then['tuner']}; give the new one a new label.")
        if then["code"] != now["code"] and not trust_code:
            raise LogMismatch(
                f"the code of tuners.{label} has changed. Give the tuner a new label; or, if its "
                "finished runs would go the same way, add --trust-log."
            )


def _play(
    workspace: Workspace, missing: list[dict[str, Any]], finished: dict[int, Finished], total: int
) -> None:
    """Make the missing runs, and add them to `finished`."""
    journal, dispatcher = workspace.journal, workspace.dispatcher
    active: dict[ComparedStudy, ExitStack] = {}
    config, before, game = journal.config, dispatcher.hosts.total(), workspace.game

    def studies() -> Iterator[tuple[Schedule, Journal]]:
        for names in missing:
            journal.begin()
            own = {"tuner": config.tuners[names["label"]], "tuners": {}, "horizon": config.budget}
            own |= {"seed": names["seed"], "test_seed": test_seed}
            folder = journal.folder / RUNS / str(names["seed"])
            folder.mkdir(parents=True, exist_ok=True)
            recorded = open_journal("run", folder, config.model_copy(update=own))
            if changed_parts(recorded.info, game):
                recorded.test_again()
            recorded.info["revision"] = game.stamp
            active[study := ComparedStudy(recorded, game.defaults, names)] = ExitStack()
            active[study].enter_context(locked(folder))
            yield study, recorded

    def take_stock() -> None:
        for study in [study for study in active if study.done]:
            finished[study.summary["seed"]] = study.result
            active.pop(study).close()
            journal.save()
        workspace.job.progress.update("runs", dispatcher.hosts.total() - before, total)

    test_seed = config.seed if config.test_seed is None else config.test_seed
    try:
        play_out(studies(), dispatcher, take_stock)
        take_stock()
    except GameFailure as failure:
        for study in (study for study in active if study is failure.schedule):
            failure.add_note(
                f"This was run {study.summary['repeat'] + 1} of {study.summary['label']}."
            )
        raise
    finally:
        for lock in active.values():
            lock.close()
        with suppress(OSError):
            journal.save()


def _finish(
    workspace: Workspace, runs: Mapping[str, Sequence[Finished]], finished: Mapping[int, Finished]
) -> None:
    journal = workspace.journal
    config = journal.config
    penalty = Penalty.of(config.model_copy(update={"scenarios": config.tested_scenarios}))
    objective, goal = penalty.objective, penalty.objective.goals[0]
    failed = [run.summary["failures"] for each in runs.values() for run in each]
    reasons = sum((Counter(each["reasons"]) for each in failed), Counter[str]())
    failures = {key: sum(each[key] for each in failed) for key in ("scored", "retried")}
    if not any(np.isfinite(run.test.stack(objective.metrics)).any() for run in finished.values()):
        raise RunError(f"every test game of every run failed: {reasons.most_common(1)[0][0]}")
    result: dict[str, Any] = {
        "measure": goal.label,
        "sign": int(goal.sign),
        "budget": config.budget,
    }
    result |= {"repeats": config.repeats, "test_games": config.test_games}
    result |= {"test_scenarios": list(config.test_scenarios)} if config.test_scenarios else {}
    result |= analyse(runs, penalty)
    result |= {"failures": failures | {"reasons": dict(reasons.most_common(5))}}
    seconds = journal.info["tuner_seconds"] = {
        label: {key: round(median(run.summary[key] for run in each), 4) for key in ("run", "own")}
        for label, each in runs.items()
    }
    tests = Table(finished[seed].test for seed in sorted(finished))
    log = b"".join(line(fields_of(test)) for test in tests.blocks)
    files = {TABLE: comparison_csv(result, seconds), LOG: log}
    journal.finish(result | workspace.closing_check(_first_games(journal.folder)), files)


def _first_games(folder: Path) -> list[Games]:
    """The search of the run that was written longest ago."""
    logs = sorted(folder.glob("*/*/*.jsonl"), key=lambda log: log.stat().st_mtime)
    return Log(logs[0].parent).table.search if logs else []
