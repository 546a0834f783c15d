"""One run of one tuner on one task, through the product's study, with nothing written to disk."""

from pathlib import Path

import numpy as np

from evo.config import Source, build_config
from evo.problem.table import Games, Table, columns_of
from evo.study.plan import Plan
from evo.study.study import Study
from evo.study.warm_start import WarmStart

PEERS = Path(__file__).parent / "peers"


def study_of(task, tuner, budget, seed, **keys):
    written = {"parameters": task.parameters, "objective": task.objective, "tuner": tuner}
    written |= {"budget": budget, "seed": seed, "test_games": 2, **keys}
    return Study(Plan.of(build_config(written, Source("task"), PEERS)), Table(), WarmStart())


def tell(study, chunk, task):
    request = chunk.block.request.take(chunk.positions)
    played = Games(request)
    played.enter(np.arange(len(played)), task.play(request.values, request.seeds.ravel()))
    study.tell(chunk, played)


def answer_of(study):
    """The answer's values, as columns of one row."""
    return columns_of([study.result["best"]], study.plan.space.names)


def run(task, tuner, budget, seed, **keys):
    """The answer's values as columns, and the seconds outside the games."""
    study = study_of(task, tuner, budget, seed, **keys)
    while not study.done:
        while chunk := study.ask(budget):
            tell(study, chunk, task)
        study.advance()
    assert study.result["games"]["search"] + study.result["games"]["selection"] <= budget
    return answer_of(study), study.seconds["own"]
