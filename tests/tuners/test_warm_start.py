"""Tuners that are given games and points from an earlier search: warm starts and take-overs."""

import numpy as np
import pytest

from evo.tuners import Scores

GENERATIONAL = ["random", "ga", "cma_es", "de", "pso", "aco", "nsga2"]
BEST = np.array([0.3, 0.6, 0.8, 0.4])
NO_STARTS = np.empty((0, 4))
MIXED = {
    "rate": {"type": "float", "low": 1e-4, "high": 3, "log": True},
    "style": {"type": "choice", "values": ["a", "b", "c"]},
    "depth": {"type": "int", "low": 1, "high": 4, "when": {"style": ["b"]}},
}


def distance(points):
    return np.linalg.norm(points - BEST, axis=1)


def around(centre, width, count=256):
    """Points near `centre`, the best first."""
    points = np.random.default_rng(0).normal(centre, width, (count, 4)).clip(0, 1)
    return points[distance(points).argsort()]


def played(points, games, costs=None):
    costs = np.zeros(len(points)) if costs is None else costs
    table = np.broadcast_to(costs[:, None, None], (len(points), games, 1))
    return Scores(points, np.zeros((len(points), games), int), table, -costs[:, None])


@pytest.mark.parametrize("name", sorted({*GENERATIONAL} - {"cma_es"}))
@pytest.mark.parametrize(("given", "batches", "used"), [(3, 0, 3), (256, 0, 10), (256, 5, 20)])
def test_the_first_generation_is_the_best_starts_and_random_points(
    bench, name, given, batches, used
):
    starts = around(BEST, 0.01, given)
    run = bench(name, distance, 4, problem={"starts": starts, "batches": batches}, population=20)
    first = run.step().points
    assert len(first) == 20
    assert first[:used] == pytest.approx(starts[:used])
    assert (distance(first[used:]) > 0.05).all()


@pytest.mark.parametrize("name", GENERATIONAL)
@pytest.mark.parametrize(("batches", "left"), [(4, 2), (6, 0), (9, 0)])
def test_generations_count_the_batches_already_played(bench, name, batches, left):
    run = bench(name, distance, 4, problem={"batches": batches}, generations=6)
    assert len(run.play(10**9).batches) == left


@pytest.mark.parametrize("name", ["ga", "cma_es", "de", "pso", "aco", "race"])
def test_a_short_search_ends_nearer_the_best_from_starts(bench, name):
    def cost(starts):
        options = {} if name == "race" else {"games": 5}
        runs = [
            bench(name, distance, 4, None, 300, seed, problem={"starts": starts}, **options)
            for seed in range(5)
        ]
        return np.median([run.play(300).cost for run in runs])

    assert cost(around(BEST, 0.02)) < cost(NO_STARTS) / 2


@pytest.mark.parametrize("name", ["ga", "cma_es", "de", "pso", "aco", "race", "ntbea"])
def test_a_search_that_converged_on_an_old_bound_enters_the_widened_range(bench, name):
    problem = {"starts": around([0.3, 0.6, 0.5, 0.4], 1e-6)}
    options = {} if name == "race" else {"games": 2}
    run = bench(name, distance, 4, horizon=800, problem=problem, **options)
    assert run.play(800).cost < 0.15


def test_an_ant_colony_that_takes_over_fills_its_archive_from_the_starts(bench):
    run = bench("aco", distance, 4, problem={"starts": around(BEST, 0.01), "batches": 30}, games=1)
    assert distance(run.play(300).points).max() < 0.1


@pytest.mark.parametrize(
    ("width", "batches", "sigma", "expected"),
    [(0, 0, 0.3, 0.1), (0, 9, 0.3, 0.02), (0.06, 9, 0.3, 0.06), (0.2, 0, 0.05, 0.05)],
)
def test_cma_es_starts_on_the_best_start_and_as_wide_as_they_lie(
    bench, width, batches, sigma, expected
):
    problem = {"starts": np.vstack([BEST, around(BEST, width, 255)]), "batches": batches}
    first = bench("cma_es", distance, 4, problem=problem, population=500, sigma=sigma).next.points
    assert first.mean(axis=0) == pytest.approx(BEST, abs=0.02)
    assert first.std(axis=0) == pytest.approx([expected] * 4, rel=0.15)


def test_a_race_that_takes_over_plans_for_the_games_that_are_left(bench):
    starts = around(BEST, 0.01)
    known = [played(starts, 100), played(starts[:200], 5), played(starts[:100], 2)]
    problem = {"starts": starts, "known": known, "batches": 2}
    first = bench("race", distance, 4, horizon=3600, problem=problem).next.points
    assert len(first) == (3600 - 1200) // 4 // 6
    assert first[:50].tolist() == starts[:50].tolist()


def test_ntbea_starts_at_the_best_start_and_learns_from_the_known_games(bench):
    points = np.random.default_rng(0).random((3000, 4))
    known = [played(part, n + 1, distance(part)) for n, part in enumerate(np.split(points, 3))]
    problem = {"starts": np.array([[0.02, 0.98, 0.11, 0.5]]), "known": known}
    run = bench("ntbea", distance, 4, problem=problem, points=11)
    assert run.step().points == pytest.approx(np.array([[0, 1, 0.1, 0.5]]))
    assert run.cost < 0.2


@pytest.mark.parametrize("done", [7, 36])
def test_a_grid_skips_the_known_points(bench, done):
    def grid(known):
        return bench("grid", lambda p: p[:, 0], MIXED, problem={"known": known}, points=6)

    whole = grid([]).play(10**9)
    settings = [whole.space.values(point) for point in whole.points]
    logged = np.array([whole.space.point(setting) for setting in settings[:done]])
    logged[:, 1] += 0.1  # elsewhere in the same choice
    rest = grid([played(logged[:3], 10), played(logged[3:], 1)]).play(10**9)
    asked = [rest.space.values(point) for batch in rest.batches for point in batch.points]
    assert sorted(map(repr, asked)) == sorted(map(repr, settings[done:]))


def test_a_grid_without_points_goes_on_refining_and_never_runs_out(bench):
    def grid(space, points, games):
        problem = {"known": [played(np.array(points)[:, None], 1)]}
        return bench("grid", lambda p: p[:, 0], space, problem=problem, games=1).play(games)

    assert sorted(grid(1, [0, 0.25, 0.5, 0.75, 1, 0.375], 3).points.flat) == [0.125, 0.625, 0.875]
    assert grid({"flag": {"type": "bool"}}, [0.25, 0.75], 10).games == 10
