import subprocess
import sys

import numpy as np
import pytest


def total(points):
    return points.sum(axis=1)


def test_the_papers_experiment_is_50000_games_on_seeds_of_their_own(bench):
    run = bench("ga", total, 3, generations=100).play(10**9)
    assert {batch.seeds.shape for batch in run.batches} == {(50, 10)}
    assert len(np.unique([batch.seeds for batch in run.batches])) == run.games == 50_000


def test_the_elite_plays_again_unchanged(bench):
    run = bench("ga", total, 3, population=9, elitism=2, mutation_rate=1)
    first, second = run.step().points, run.step().points
    assert len(second) == 9
    assert second[:2].tolist() == first[total(first).argsort()[:2]].tolist()


def test_the_rates_are_per_individual_and_per_pair(bench):
    def children(**rates):
        run = bench("ga", total, 3, population=10_000, games=1, **rates)
        return run.step().points, run.step().points

    before, after = children(crossover_rate=0)
    new_genes = (~np.isin(after, before)).sum(axis=1)
    assert new_genes.max() == 1
    assert new_genes.mean() == pytest.approx(0.04, abs=0.006)
    before, after = children(mutation_rate=0)
    assert np.isin(after, before).all()
    parents = set(map(tuple, before))
    assert np.mean([tuple(row) not in parents for row in after]) == pytest.approx(0.6, abs=0.02)


def test_shared_seeds_are_alike_within_a_generation_and_fresh_in_the_next(bench):
    run = bench("ga", total, shared_seeds=True)
    first, second = run.step().seeds, run.step().seeds
    assert (first == first[0]).all()
    assert not np.isin(second, first).any()


def test_the_papers_ga_and_every_tuners_options_need_no_slow_import():
    script = """
import sys
from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.tuners import BUILT_IN, find_tuner
from evo.tuners.driver import Driver
kinds = {name: find_tuner(name) for name in BUILT_IN if name != "auto"}
space, goal = Space.of({"x": {"type": "bool"}}), Objective.of({"maximize": "score"})
driver = Driver(kinds["ga"], kinds["ga"].options_type(), space, goal, None, 1)
driver.step(driver.step(None).seeds[..., None] * 1.0)
print({"deap.tools", "scipy"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
