import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.elo import SCORES, decisions, pair_chances
from evo.stats.elo import elo, score_of
from evo.stats.sprt import Sprt

# Each is named after the GitHub pull request that quotes it: pair counts, bounds, LLR, Elo and ±.
OPENBENCH = {
    "codedeliveryservice/Reckless#290": ([60, 1646, 3313, 1603, 50], (0, 4), -2.26, -1.64, 3.10),
    "jhonnold/berserk#582": ([4, 738, 1956, 937, 9], (0, 2.5), 2.90, 9.97, 3.88),
    "xu-shawn/Serendipity#160": ([119, 1754, 3690, 1898, 134], (0, 5), 2.95, 3.98, 3.06),
    "ProgramciDusunur/Potential#565": ([1400, 4234, 7874, 4238, 1373], (-5, 0), 2.95, -0.45, 2.49),
    "mcthouacbb/Sirius#299": ([26, 1085, 2542, 1241, 47], (0, 3), 2.96, 6.96, 3.52),
}
# Pull requests of official-stockfish/Stockfish: pair counts, the test and its LLR.
FISHTEST = {
    "#2971": ([17, 253, 1042, 337, 39], Sprt(-0.5, 1.5), 2.96),
    "#3209": ([58, 3302, 33130, 3518, 84], Sprt(0.25, 1.25), 2.97),
    "#6095": ([2, 5241, 18082, 5568, 3], Sprt(0.5, 2.5, normalized=True), 2.94),
    "#6255": ([317, 12094, 28735, 12231, 319], Sprt(-1.75, 0.25, normalized=True), 2.96),
}

scores = st.sampled_from(SCORES.tolist()) | st.floats(0, 1)
streaks = st.lists(st.tuples(scores, st.integers(1, 12)), min_size=1, max_size=12)
matches = streaks.map(lambda found: np.repeat(*zip(*found, strict=True)))
elos = st.lists(st.integers(-400, 400), min_size=2, max_size=2, unique=True).map(sorted)


def pair_by_pair(sprt, pairs):
    lower, upper = sprt.bounds
    for count in range(1, len(pairs) + 1):
        if not lower < (llr := sprt.llr(pairs[:count])) < upper:
            return count, llr > 0
    return None


@pytest.mark.parametrize("source", OPENBENCH)
def test_openbench_results_are_reproduced(source):
    counts, bounds, llr, mean, margin = OPENBENCH[source]
    pairs = SCORES.repeat(counts)
    found = elo(pairs)
    assert Sprt(*bounds, normalized=True).llr(pairs) == pytest.approx(llr, abs=0.005)
    assert found["mean"] == pytest.approx(mean, abs=0.005)
    assert [found["low"], found["high"]] == pytest.approx([mean - margin, mean + margin], abs=0.02)


@pytest.mark.parametrize("source", FISHTEST)
def test_fishtest_results_are_reproduced(source):
    counts, sprt, llr = FISHTEST[source]
    assert sprt.llr(SCORES.repeat(counts)) == pytest.approx(llr, abs=0.005)


def test_the_bounds_are_walds():
    assert Sprt(0, 5).bounds == pytest.approx((-2.94, 2.94), abs=0.005)
    assert Sprt(0, 5, beta=0.1).bounds == pytest.approx((-2.25, 2.89), abs=0.005)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (7, 0), (0, 7), (30, 20)])
def test_double_wins_and_losses_give_the_binomial_ratio(wins, losses):
    pairs, chance = np.repeat([1.0, 0.0], [wins, losses]), score_of(50)
    exact = wins * math.log(2 * chance) + losses * math.log(2 * (1 - chance))
    assert Sprt(0, 50).llr(pairs) == pytest.approx(exact, abs=1e-6)


@given(matches, elos, st.booleans())
def test_the_opponent_gets_the_opposite_ratio(pairs, bounds, normalized):
    ours = Sprt(*bounds, normalized=normalized).llr(pairs)
    theirs = Sprt(-bounds[1], -bounds[0], normalized=normalized).llr(1 - pairs)
    assert ours == pytest.approx(-theirs, abs=1e-3)


@given(matches, elos)
def test_the_first_decision_is_that_of_a_look_after_every_pair(pairs, bounds):
    assert Sprt(*bounds).first_decision(pairs) == pair_by_pair(Sprt(*bounds), pairs)


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_longer_matches_stop_at_the_first_crossing_too(seed, normalized):
    rng, sprt = np.random.default_rng(seed), Sprt(0, 30, normalized=normalized)
    pairs = rng.choice(SCORES, 2000, p=pair_chances(10, 0.5)) if seed % 2 else rng.random(2000)
    assert sprt.first_decision(pairs) == pair_by_pair(sprt, pairs) is not None


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("score", SCORES)
def test_pairs_that_are_all_alike_decide_only_when_there_are_many(score, normalized):
    sprt = Sprt(0, 5, normalized=normalized)
    count, accepted = sprt.first_decision(np.full(10_000, score))
    assert count > 100
    assert accepted == (score > 0.5)


@pytest.mark.parametrize(("elo1", "draws"), [(10, 0.9), (50, 0.0), (200, 0.0)])
def test_the_error_rates_are_near_alpha_and_beta(elo1, draws):
    sprt = Sprt(0, elo1, alpha=0.1, beta=0.2)
    assert 0.04 < decisions(300, sprt, 0, draws)[0] < 0.14
    assert 0.10 < 1 - decisions(300, sprt, elo1, draws)[0] < 0.25


def test_half_a_million_distinct_scores_need_few_fits(monkeypatch):
    fitted, fits = [], Sprt._fits
    monkeypatch.setattr(Sprt, "_fits", lambda s, leads: fitted.append(len(leads)) or fits(s, leads))
    pairs = np.random.default_rng(0).random(500_000)
    assert Sprt(-0.05, 0.05).first_decision(pairs) is None
    assert sum(fitted) < 3 * len(pairs)


@pytest.mark.parametrize(
    "arguments", [(5, 0), (0, 0), (0, math.inf), (math.nan, 5), (0, 5, 0), (0, 5, 0.5, 0.5)]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        Sprt(*arguments)


@pytest.mark.parametrize("method", [Sprt.llr, Sprt.first_decision])
def test_bad_scores_are_refused(method):
    with pytest.raises(ValueError, match="from 0 to 1"):
        method(Sprt(0, 5), np.array([0.5, 2]))
