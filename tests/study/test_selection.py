import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from evo.problem.objective import Objective
from evo.problem.space import Space
from evo.study.selection import Archive, race, sift_front

MAXIMIZE = Objective.of({"maximize": "score"})


def test_finalists_are_chosen_on_all_games_of_a_point():
    archive = Archive(Space.of({"x": {"type": "int", "low": 0, "high": 9}}), MAXIMIZE)
    rng = np.random.default_rng(0)
    archive.add(np.array([[0.05]]), np.full((1, 2, 1), 16.0))  # two lucky games
    for _ in range(200):  # many points that all stand for x = 5
        archive.add(rng.uniform(0.5, 0.6, (1, 1)), rng.normal(10, 10, (1, 2, 1)))
    assert archive.leaders(8).ravel().tolist() == [0.55, 0.05]


@given(st.integers(1, 12), st.integers(0, 500))
def test_the_race_keeps_its_budget_and_finds_the_best_of_those_it_can_afford(points, budget):
    raced = []

    def contest(entrants, games):
        assert games >= 1
        raced.append((entrants.max(), len(entrants) * games))
        return np.repeat(entrants[:, np.newaxis], games, axis=1)

    entrants = np.random.default_rng(points).random((points, 1))
    winner = race(entrants, budget, MAXIMIZE, contest)
    assert sum(games for _, games in raced) <= budget
    assert winner[0] == (raced[0][0] if raced else entrants[0, 0])


def test_a_front_loses_its_dominated_points_and_starts_with_the_most_balanced():
    points = np.array([[1.0, 0.0], [0.5, 0.5], [0.7, 0.7], [0.0, 1.0]])
    objective = Objective.of({"maximize": "a"}, {"maximize": "b"})
    front = sift_front(points, 40, objective, lambda p, games: p[:, np.newaxis].repeat(games, 1))
    assert front.tolist() == [[0.7, 0.7], [1, 0], [0, 1]]
