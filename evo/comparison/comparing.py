"""A whole comparison: check the config, make the runs that are missing, and write the result."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future
from functools import partial
from os.path import relpath
from pathlib import Path
from statistics import median
from typing import Any

from evo.adapters.digests import digest
from evo.adapters.game import Game
from evo.adapters.revision import local_code
from evo.comparison.analysis import analyse
from evo.comparison.ledger import Finished, Ledger
from evo.comparison.tables import comparison_csv
from evo.comparison.trial import Outcome, Trial, budgets, play_trial
from evo.comparison.workers import trial_pool
from evo.config import Config
from evo.core.errors import RunError
from evo.core.modules import import_file, split_reference
from evo.execution.pool import Pool
from evo.jobs.recorder import LogMismatch
from evo.jobs.resuming import recheck
from evo.jobs.workspace import Job, Workspace, open_workspace
from evo.storage import Run
from evo.storage.run import LOG
from evo.study.loop import Loop
from evo.study.plan import Plan
from evo.tuners import BUILT_IN

TABLE = "comparison.csv"
MAX_TUNERS = 100
MAX_TEST_GAMES = 200_000_000  # over all runs and budgets; they are held in memory


def run_comparison(config: Config, job: Job, function: Callable[..., Any] | None = None) -> Run:
    """Compare the config's `tuners` on its game, or on `function` in its place."""
    plans = _plans(config)
    config = _completed(config, plans)
    game = Game.find(config, function)
    game.check_space()
    for plan in plans.values():
        Loop(plan, config.seed)  # so that a tuner refuses before any other has played
    trials = [
        Trial(label, repeat, trial_seed(config.seed, label, repeat))
        for repeat in range(config.repeats)
        for label in plans
    ]
    identities = {label: _identity(plan) for label, plan in plans.items()}
    earlier = Run(job.out).info.get("revision") if job.resume and job.out else None
    with open_workspace("compare", config, game, job) as workspace:
        ledger = Ledger(workspace.journal)
        _check_runs(ledger, identities, job.trust_log)
        if earlier not in (None, workspace.journal.info["revision"]) and not job.trust_log:
            for folder in ledger.unfinished_folders()[:1]:
                recheck(folder, workspace.dispatcher, ["its files"])
        missing = [ledger.resumed(trial) for trial in trials if trial.seed not in ledger.finished]
        job.progress.expect(sum(_most_games(plans[trial.label]) for trial in missing))
        with trial_pool(workspace.dispatcher.pool, len(missing)) as pool:
            task = partial(play_trial, pool.spec, config, workspace.dispatcher.in_blocks)
            for outcome in _outcomes(pool, task, missing):
                workspace.dispatcher.hosts.update(outcome.hosts)
                ledger.enter(outcome, identities[outcome.trial.label])
                job.progress.advance("runs", outcome.hosts.total())
        runs = {
            label: [ledger.finished[trial.seed] for trial in trials if trial.label == label]
            for label in plans
        }
        _finish(workspace, ledger, next(iter(plans.values())), runs)
    return Run(workspace.journal.folder)


def trial_seed(seed: int, label: str, repeat: int) -> int:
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
    """`config` with every default filled in, and with the tuners' files among those it needs."""
    filled = next(iter(plans.values())).config
    files = [relpath(f, config.folder) for plan in plans.values() for f in _tuner_files(plan)]
    return config.model_copy(
        update={
            "objective": filled.objective,
            "test_games": filled.test_games,
            "tuners": {label: plan.config.tuner for label, plan in plans.items()},
            "files": list(dict.fromkeys([*config.files, *files])),
        }
    )


def _tuner_files(plan: Plan) -> list[Path]:
    if plan.options.name in BUILT_IN:
        return []
    module = import_file(plan.config.folder / split_reference(plan.options.name)[0])
    return sorted(set(local_code(module, plan.config.folder)))


def _identity(plan: Plan) -> dict[str, Any]:
    """What must stay as it is for a label's finished runs to count."""
    code = digest(files) if (files := _tuner_files(plan)) else None
    sizes = {"budget": plan.config.budget, "test_games": plan.test_games}
    return sizes | {"tuner": plan.config.tuner, "code": code}


def _check_runs(ledger: Ledger, identities: Mapping[str, Any], trust_code: bool) -> None:
    for run in ledger.finished.values():
        label, then = run.summary["label"], run.summary["identity"]
        now = identities.get(label, then)
        for key in ("budget", "test_games"):
            if then[key] != now[key]:
                raise LogMismatch(f"{key} was {then[key]}, and is now {now[key]}.")
        if then["tuner"] != now["tuner"]:
            raise LogMismatch(f"tuners.{label} was {then['tuner']}; give the new one a new label.")
        if then["code"] != now["code"] and not trust_code:
            raise LogMismatch(
                f"the code of tuners.{label} has changed. Give the tuner a new label; or, if its "
                "finished runs would go the same way, add --trust-log."
            )


def _most_games(plan: Plan) -> int:
    assert plan.config.budget
    stages = budgets(plan.config.budget)
    races = sum(budget - (plan.search_games(budget) or 0) for budget in stages)
    return (plan.search_games(plan.config.budget) or 0) + races + len(stages) * plan.test_games


def _outcomes(
    pool: Pool, task: Callable[[Trial], Outcome], trials: Sequence[Trial]
) -> Iterator[Outcome]:
    """Keep the workers busy until every trial is finished. A failed one is given, then raised."""
    waiting = deque(trials)
    running: set[Future[Outcome]] = set()
    try:
        while waiting or running:
            while waiting and len(running) < pool.workers:
                running.add(pool.submit(partial(task, waiting.popleft())))
            for future in pool.wait(running, timeout=0.5):
                running.remove(future)
                yield (outcome := future.result())
                trial = outcome.trial
                if outcome.error:
                    outcome.error.add_note(f"This was run {trial.repeat + 1} of {trial.label}.")
                    raise outcome.error
                if not outcome.test:
                    waiting.appendleft(trial)
    except BrokenExecutor as error:
        raise RunError(f"a worker was lost in the middle of a run: {error}") from error
    finally:
        for future in running:
            future.cancel()


def _finish(
    workspace: Workspace, ledger: Ledger, plan: Plan, runs: Mapping[str, Sequence[Finished]]
) -> None:
    config, goal = plan.config, plan.objective.goals[0]
    failed = [run.summary["failures"] for each in runs.values() for run in each]
    reasons = sum((Counter(each["reasons"]) for each in failed), Counter[str]())
    failures = {key: sum(each[key] for each in failed) for key in ("scored", "retried")}
    result: dict[str, Any] = {
        "measure": goal.label,
        "sign": int(goal.sign),
        "budget": config.budget,
    }
    result |= {"repeats": config.repeats, "test_games": plan.test_games}
    result |= analyse(runs, plan.objective)
    result |= {"failures": failures | {"reasons": dict(reasons.most_common(5))}}
    seconds = workspace.journal.info["tuner_seconds"] = {
        label: {key: round(median(run.summary[key] for run in each), 4) for key in ("run", "own")}
        for label, each in runs.items()
    }
    files = {TABLE: comparison_csv(result, seconds), LOG: ledger.ordered_log()}
    workspace.journal.finish(result, files)
