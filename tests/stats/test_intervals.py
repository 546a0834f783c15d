import numpy as np
import pytest
from scipy import stats

from evo.problem.objective import Objective
from evo.problem.seeds import Seeds
from evo.stats.intervals import estimate, holm, paired_difference


@pytest.mark.parametrize("games", [2, 5, 30, 2000])
def test_intervals_and_tests_agree_with_scipy(games):
    first, second = np.random.default_rng(games).normal(size=(2, games))
    symmetric = np.concatenate([first, -first])
    ours, student = estimate(symmetric), stats.ttest_1samp(symmetric, 0).confidence_interval()
    assert (ours["low"], ours["high"]) == pytest.approx(student)
    paired, theirs = paired_difference(first, second), stats.ttest_rel(first, second)
    assert (paired["low"], paired["high"]) == pytest.approx(theirs.confidence_interval())
    assert paired["p"] == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_interval_holds_for_mostly_zero_scores(sign):
    rng = np.random.default_rng(0)
    runs = sign * (rng.random((2000, 100)) < 0.1) * rng.uniform(0, 100, (2000, 100))
    assert 0.94 < np.mean([e["low"] <= sign * 5 <= e["high"] for e in map(estimate, runs)]) < 0.97


@pytest.mark.parametrize("wins", [0, 1, 50, 99, 100])
def test_win_rates_get_wilsons_interval(wins):
    ours = estimate((np.arange(100) < wins).astype(float))
    theirs = stats.binomtest(wins, 100).proportion_ci(method="wilson")
    assert (ours["low"], ours["high"]) == pytest.approx(theirs, abs=1e-12)
    assert 0 <= ours["low"] < ours["high"] <= 1


def test_a_few_more_wins_are_not_called_a_gain():
    assert paired_difference((np.arange(30) < 4).astype(float), np.zeros(30))["low"] < 0
    assert paired_difference((np.arange(30) < 9).astype(float), np.zeros(30))["low"] > 0


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.5]) == pytest.approx([0.04, 0.09, 0.09, 0.5])


def test_several_targets_add_their_squared_relative_misses():
    objective = Objective.of({"target": {"a": 10, "b": 0.5}})
    assert objective.fitness(np.array([12.0, 0.4])) == pytest.approx(-(0.2**2 + 0.2**2))


def test_seeds_fit_31_bits_and_never_repeat_within_or_between_phases():
    phases = ["search", "selection", "test"]
    seeds = np.concatenate([Seeds(1).at(phase, np.arange(200_000)) for phase in phases])
    assert len(np.unique(seeds)) == len(seeds)
    assert 0 <= seeds.min() < seeds.max() < 2**31
    assert len(np.intersect1d(seeds[:1000], Seeds(2).at("search", np.arange(1000)))) == 0
