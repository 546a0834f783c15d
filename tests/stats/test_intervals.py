import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evo.problem.objective import Objective
from evo.problem.seeds import Seeds
from evo.stats.intervals import estimate, holm, paired_difference
from evo.stats.outcomes import outcomes_of


@pytest.mark.parametrize("games", [2, 5, 30, 2000])
def test_normal_scores_get_students_interval_or_a_little_more(games):
    first, second = np.random.default_rng(games).normal(size=(2, games))
    pairs = [
        (estimate(first), stats.ttest_1samp(first, 0)),
        (paired_difference(first, second), stats.ttest_rel(first, second)),
    ]
    for ours, student in pairs:
        low, high = student.confidence_interval()
        assert ours["low"] <= low + 1e-12 < high - 1e-12 <= ours["high"]
        assert ours["high"] - ours["low"] < 1.2 * (high - low)
    assert student.pvalue - 1e-12 <= ours["p"]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_interval_holds_for_mostly_zero_scores(sign):
    rng = np.random.default_rng(0)
    runs = sign * (rng.random((1000, 100)) < 0.1) * rng.uniform(0, 100, (1000, 100))
    assert 0.94 < np.mean([e["low"] <= sign * 5 <= e["high"] for e in map(estimate, runs)]) < 0.98


@pytest.mark.parametrize(("lose", "win"), [(0, 1), (0, 100), (-1, 1)])
@pytest.mark.parametrize("wins", [0, 1, 50, 99, 100])
def test_any_two_valued_score_gets_the_exact_interval(wins, lose, win):
    games, search = np.where(np.arange(100) < wins, win, lose) * 1.0, np.array([[lose], [win]])
    ours = estimate(games, outcomes_of([games], [search])[0])
    exact = lose + (win - lose) * np.array(stats.binomtest(wins, 100).proportion_ci())
    assert [ours["low"], ours["high"]] == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize(("wins", "losses", "ties"), [(3, 0, 0), (5, 0, 95), (6, 0, 95), (9, 2, 4)])
@pytest.mark.parametrize("prize", [1, 100])
def test_pairs_of_wins_and_losses_get_the_exact_sign_test(wins, losses, ties, prize):
    first, second = prize * np.repeat([[1.0, 0, 1], [0, 1, 1]], [wins, losses, ties], axis=1)
    paired = paired_difference(first, second)
    assert paired["p"] == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert (paired["low"] > 0) == (paired["p"] < 0.05)
    assert -prize <= paired["low"] < paired["high"] <= prize


SCORES = st.lists(st.sampled_from([0.0, 1.0, 7.5]) | st.integers(-999, 999).map(float), min_size=2)


@given(SCORES, st.randoms())
def test_an_interval_holds_its_mean_has_width_and_agrees_with_its_p_value(scores, rng):
    first, second = np.array(scores), np.array(rng.sample(scores, len(scores))) + rng.choice([0, 3])
    for each in (estimate(first), paired := paired_difference(first, second)):
        assert each["low"] - 1e-9 <= each["mean"] <= each["high"] + 1e-9
    assert not np.ptp(first) or estimate(first)["low"] < estimate(first)["high"]
    assert (paired["p"] < 0.05) == (not paired["low"] <= 0 <= paired["high"])


def test_a_bad_setting_in_the_search_does_not_widen_a_good_one():
    rng = np.random.default_rng(0)
    games, bad = rng.lognormal(size=200), 1000 * rng.lognormal(size=(50, 10))
    assert outcomes_of([games], [bad], luck=-1) == outcomes_of([games])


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
