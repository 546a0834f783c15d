import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.problem.table import Games, Request
from evo.study.penalty import Penalty, RacePenalty
from evo.study.selection import leaders, race, sift_front

MAXIMIZE = Penalty(Objective.of({"maximize": "score"}), {"score": np.nan})


def outcome(steps):
    with pytest.raises(StopIteration) as end:
        next(steps)
    return end.value.value


def block(x, scores):
    games = Games(Request("search", 0, {"x": np.array([x])}, np.zeros((1, 3), dtype=int)))
    games.enter(np.arange(2), {"score": scores})  # the third game is unfinished
    return games


def test_finalists_are_chosen_on_all_games_of_a_setting():
    rng = np.random.default_rng(0)
    blocks = [block(0, np.full(2, 16.0)), *(block(5, rng.normal(10, 10, 2)) for _ in range(200))]
    space = Space.of({"x": {"type": "int", "low": 0, "high": 9}})
    assert leaders(blocks, space, MAXIMIZE, 8) == [{"x": 5}, {"x": 0}]


def exact(settings, games):
    yield from ()
    return np.array([[list(setting.values())] * games for setting in settings])


@given(st.integers(1, 12), st.integers(0, 500))
def test_the_race_keeps_its_budget_and_finds_the_best_of_those_it_can_afford(count, budget):
    raced = []

    def contest(entrants, games):
        assert games >= 1
        raced.append((max(each["x"] for each in entrants), len(entrants) * games))
        return exact(entrants, games)

    entrants = [{"x": x} for x in np.random.default_rng(count).random(count)]
    (winner,) = outcome(race(entrants, [], budget, RacePenalty(MAXIMIZE, False), contest))
    assert sum(games for _, games in raced) <= budget
    assert winner["x"] == (raced[0][0] if raced else entrants[0]["x"])


def test_a_front_loses_its_dominated_points_and_starts_with_the_most_balanced():
    points = [{"a": a, "b": b} for a, b in [(1, 0), (0.5, 0.5), (0.7, 0.7), (0, 1)]]
    both = Penalty(Objective.of({"maximize": "a"}, {"maximize": "b"}), {"a": np.nan, "b": np.nan})
    assert outcome(sift_front(points, [], 40, RacePenalty(both, False), exact)) == [
        points[i] for i in (2, 0, 3)
    ]
