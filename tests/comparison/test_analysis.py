import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evo.comparison.analysis import Anova, chance_of_beating, contrast

SCORES = st.lists(st.integers(0, 5), min_size=1, max_size=8)


def test_without_noise_in_the_test_games_it_is_welchs_test():
    rng = np.random.default_rng(1)
    first, second = rng.normal(1, 1, 12), rng.normal(0, 3, 12)
    difference, p = contrast(*(Anova.of(np.tile(x[:, None], 5)) for x in (first, second)))
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert p == pytest.approx(welch.pvalue)
    assert (difference["low"], difference["high"]) == pytest.approx(welch.confidence_interval())


@pytest.mark.parametrize(
    ("run", "tuner_by_seed", "residual"),
    [(1, 0, 5), (0, 3, 0), (0, 0, 5), (0.3, 2, 4)],
    ids=["runs differ", "one answer each", "only noise", "all at once"],
)
def test_equal_tuners_differ_one_time_in_twenty_and_intervals_cover(run, tuner_by_seed, residual):
    rng = np.random.default_rng(2)

    def sample(seeds):
        own = rng.normal(0, run, (10, 1)) + rng.normal(0, tuner_by_seed, 50)
        return Anova.of(seeds + own + rng.normal(0, residual, (10, 50)))

    differed, covered = [], []
    for seeds in rng.normal(0, 4, (1000, 50)):
        first = sample(seeds)
        differed.append(contrast(first, sample(seeds))[1] < 0.05)
        covered.append((mean := contrast(first)[0])["low"] < 0 < mean["high"])
    assert np.mean(differed) == pytest.approx(0.05, abs=0.025)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_constant_scores_tie_or_differ_for_certain():
    zeros, ones = Anova.of(np.zeros((3, 4))), Anova.of(np.ones((3, 4)))
    assert contrast(zeros, zeros)[1] == 1
    assert contrast(ones, zeros) == ({"mean": 1, "low": 1, "high": 1}, 0)


@given(SCORES, SCORES)
def test_the_chance_of_beating_counts_pairs(first, second):
    counted = np.mean([(a > b) + (a == b) / 2 for a in first for b in second])
    assert chance_of_beating(np.array(first), np.array(second)) == pytest.approx(counted)
