"""One run of one tuner on one task, with nothing written to disk."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.regret.tasks import TASKS, task_for
from evo.config import Source, build_config
from evo.problem.objective import Objective
from evo.problem.seeds import Seeds
from evo.problem.space import Space
from evo.problem.table import Games, Table
from evo.study.plan import Plan, default_values
from evo.study.study import Study
from evo.study.warm_start import WarmStart
from evo.tuners import Problem, Scores, find_tuner

PEERS = Path(__file__).parent / "peers"


def study_of(task, tuner, budget, seed, **keys):
    written = {"parameters": task.parameters, "objective": task.objective, "tuner": tuner}
    written |= {"budget": budget, "seed": seed, "test_games": 2, **keys}
    plan = Plan.of(build_config(written, Source("task"), PEERS))
    return Study(plan, Table(), WarmStart(), default_values(plan.config, {}))


def tell(study, chunk, task):
    request = chunk.block.request.take(chunk.positions)
    played = Games(request)
    played.enter(np.arange(len(played)), task.play(request.values, request.seeds.ravel()))
    study.tell(chunk, played)


def played_out(study, task):
    while not study.done:
        while chunk := study.ask(study.plan.config.budget):
            tell(study, chunk, task)
        study.advance()
    return study


def answer_of(study):
    """What the search found, as columns of one row, whether or not a test shows its gain."""
    challenger = study.result.get("challenger")
    return study.plan.space.columns([challenger["values"] if challenger else study.result["best"]])


def run(task, tuner, budget, seed, **keys):
    """The answer's values as columns, and the seconds outside the games."""
    study = played_out(study_of(task, tuner, budget, seed, **keys), task)
    assert study.result["games"]["search"] + study.result["games"]["selection"] <= budget
    return answer_of(study), study.seconds["own"]


def regret_of_auto(name, repeat, budget=None):
    task = task_for(name, repeat)
    return float(task.regret(run(task, "auto", budget or TASKS[name][1], repeat)[0]))


def run_peer(task, setting, budget, seed):
    """A peer's answer as columns. It is told each batch at once, and needs no race or test."""
    space, objective, seeds = Space.of(task.parameters), Objective.of(task.objective), Seeds(seed)
    defaults = {name: p.default for name, p in space.parameters.items() if p.default is not None}
    starts = space.encode({n: np.array([v]) for n, v in defaults.items()}) if defaults else []
    problem = Problem(space, objective, budget, np.random.default_rng(seed), [], starts, 0, 1, None)
    kind = find_tuner(setting["name"], PEERS)
    peer = kind(problem, kind.options_type.model_validate(setting))
    search, scores = peer.search(), None
    with suppress(StopIteration):
        while (budget := budget - (batch := search.send(scores)).seeds.size) >= 0:
            values = space.decode(batch.points.repeat(batch.seeds.shape[1], axis=0))
            metrics = task.play(values, seeds.at("search", batch.seeds.ravel()))
            games = objective.stack(metrics).reshape(*batch.seeds.shape, -1)
            fitnesses = objective.fitnesses(games.mean(axis=1))
            scores = Scores(batch.points, batch.seeds, games, fitnesses)
    return space.decode(np.array(peer.recommend(), dtype=float).reshape(1, -1))
