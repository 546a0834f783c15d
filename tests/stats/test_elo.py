import json
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.elo import SCORES, coverage, holds
from evo.stats.elo import elo, elo_of, pentanomial, ratings, score_of

scores = st.sampled_from(SCORES.tolist()) | st.floats(0, 1)
matches = st.lists(scores, min_size=1, max_size=60).map(np.array)


@st.composite
def round_robins(draw):
    players, seeds = draw(st.integers(2, 6)), draw(st.integers(1, 8))
    row = st.lists(scores, min_size=seeds, max_size=seeds) | scores.map(lambda s: [s] * seeds)
    return {key: np.array(draw(row)) for key in combinations(range(players), 2)}, players


def round_robin(rng, elos, seeds, shares_luck=False):
    """With `shares_luck`, one random number decides a seed's game in every pairing."""
    keys = list(combinations(range(len(elos)), 2))
    luck = rng.random((1 if shares_luck else len(keys), seeds, 2))
    chances = np.array([score_of(elos[first] - elos[second]) for first, second in keys])
    return dict(zip(keys, (luck < chances[:, None, None]).mean(axis=2), strict=True))


def ends(found):
    low, high = found["low"], found["high"]
    return [-math.inf if low is None else low, found["mean"], math.inf if high is None else high]


def test_elo_is_logistic_and_finite():
    assert [elo_of(s) for s in (0, 0.5, 10 / 11, 1)] == pytest.approx([-3600, 0, 400, 3600])


@given(st.floats(-3000, 3000))
def test_score_of_undoes_elo_of(lead):
    assert elo_of(score_of(lead)) == pytest.approx(lead, abs=1e-4)


def test_pentanomial_counts_each_pair_at_the_nearest_score():
    assert pentanomial(np.array([0, 0.1, 0.5, 0.7, 0.75, 1])) == [2, 0, 1, 2, 1]
    assert pentanomial(np.array([])) == [0] * 5


@pytest.mark.parametrize(
    "case", [(50, 0, 0.9), (50, 400, 0.0), (50, 100, 0.3, 200), (200, 20, 0.9), (2000, 0, 0.5)]
)
def test_the_interval_covers_95_percent(case):
    assert 0.93 < coverage(1500, *case) < 0.97


def test_the_interval_covers_any_scores_from_0_to_1():
    played = np.random.default_rng(0).beta(3, 1, (1000, 100))
    assert 0.93 < np.mean([holds(elo(pairs), elo_of(0.75)) for pairs in played]) < 0.97


@pytest.mark.parametrize("count", [1, 2, 50, 5000])
def test_pairs_that_are_all_alike_allow_for_a_result_that_did_not_come_up(count):
    unseen = 1 - 0.05 ** (1 / count)
    reach = elo_of(0.5 + unseen / 2)
    assert ends(elo(np.full(count, 0.5))) == pytest.approx([-reach, 0, reach])


@pytest.mark.parametrize("count", [1, 10, 5000])
def test_a_clean_sweep_has_a_finite_mean_and_an_open_end(count):
    won, lost = elo(np.ones(count)), elo(np.zeros(count))
    assert won["high"] is lost["low"] is None
    assert won["mean"] == pytest.approx(elo_of(1 - 0.25 / (2 * count))) == -lost["mean"]
    assert score_of(won["low"]) == pytest.approx(0.05 ** (1 / count), abs=0.125 / count)


@given(matches)
def test_the_mean_is_the_elo_of_the_score_and_the_opponent_gets_its_mirror_image(pairs):
    low, mean, high = ends(elo(pairs))
    assert low < mean < high
    if 0.25 < 2 * pairs.sum() < 2 * len(pairs) - 0.25:
        assert mean == pytest.approx(elo_of(pairs.mean()), abs=1e-6)
        assert ends(ratings({(0, 1): pairs}, 2)[1]) == pytest.approx([-high, -mean, -low], abs=1e-3)


@given(round_robins())
def test_any_round_robin_gets_ordered_ends_that_json_can_hold(played):
    anchor, *others = found = ratings(*played)
    json.dumps(found, allow_nan=False)
    assert ends(anchor) == [0, 0, 0]
    assert all(low < mean < high for low, mean, high in map(ends, others))


@given(round_robins())
def test_another_anchor_only_shifts_the_ratings(played):
    pairings, players = played
    turned = {((a + 1) % players, (b + 1) % players): pairs for (a, b), pairs in pairings.items()}
    before, after = (np.array([r["mean"] for r in ratings(p, players)]) for p in (pairings, turned))
    assert after == pytest.approx(np.roll(before, 1) - before[-1], abs=1e-3)


def test_exact_scores_give_back_the_ratings_though_pairings_are_missing():
    elos, keys = [0, 150, -300, 40], [(0, 1), (2, 1), (2, 3), (1, 3)]
    pairings = {(a, b): np.full(100, score_of(elos[a] - elos[b])) for a, b in keys}
    assert [found["mean"] for found in ratings(pairings, 4)] == pytest.approx(elos)


@pytest.mark.parametrize("shares_luck", [False, True])
def test_ratings_cover_95_percent_whether_or_not_luck_is_shared(shares_luck):
    rng, elos = np.random.default_rng(0), [0, 50, -100, 200, 300]
    runs = [ratings(round_robin(rng, elos, 100, shares_luck), 5) for _ in range(500)]
    assert 0.93 < np.mean([list(map(holds, found, elos))[1:] for found in runs]) < 0.97


def test_only_players_whom_sweeps_set_apart_have_an_open_end():
    even, won = np.tile([0.25, 0.75], 10), np.ones(20)
    pairings = {(0, 1): won, (1, 2): even, (0, 2): even, (3, 0): won, (2, 4): won}
    is_open = [(found["low"] is None, found["high"] is None) for found in ratings(pairings, 5)]
    assert is_open == [(False, False)] * 3 + [(False, True), (True, False)]


def test_a_hundred_players_who_each_sweep_the_weaker_keep_their_order():
    found = ratings({(b, a): np.ones(50) for a, b in combinations(range(100), 2)}, 100)
    assert (np.diff([each["mean"] for each in found]) > 0).all()
    assert all(0 < each["low"] < each["mean"] and each["high"] is None for each in found[1:])


def test_a_lone_player_is_the_anchor():
    assert ratings({}, 1) == [{"mean": 0, "low": 0, "high": 0}]


@pytest.mark.parametrize(
    ("pairings", "players", "message"),
    [
        ({}, 0, "at least 1"),
        ({(0, 1): []}, 2, "1 or more"),
        ({(0, 1): [1.5]}, 2, "from 0 to 1, got 1.5"),
        ({(0, 1): [math.nan]}, 2, "from 0 to 1, got nan"),
        ({(0, 1): [[1, 0]]}, 2, "shape"),
        ({(0, 2): [1]}, 2, "two of 2 players"),
        ({(1, 1): [1]}, 2, "two of 2 players"),
        ({(0, 1): [1], (1, 0): [1]}, 2, "both ways"),
        ({(0, 1): [1]}, 3, "none for 2"),
        ({(0, 1): [1], (1, 2): [1, 0]}, 3, "same number"),
    ],
)
def test_bad_pairings_are_refused(pairings, players, message):
    with pytest.raises(ValueError, match=message):
        ratings(pairings, players)
