"""The default tuner, on games with known means."""

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("error")

MAXIMIZE = [{"maximize": "score"}]


def bowl(points):
    return ((points - np.linspace(0.2, 0.7, points.shape[1])) ** 2).sum(axis=1)


def play(run, games, outcomes):
    """Step `run`, with `outcomes(true means (n, 1), seeds (n, games))` as its games."""
    while run.games < games:
        batch = run.next
        run.games += batch.seeds.size
        scores = outcomes(run.score(batch.points)[:, np.newaxis], batch.seeds)
        run.tell(scores[..., np.newaxis].astype(float))
    return run


def vector(size, **more):
    return {"x": {"type": "float", "low": 0, "high": 1, "size": size} | more}


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
@pytest.mark.parametrize(("numbers", "games"), [(3, 600), (25, 2000)])
def test_it_closes_in_on_a_noise_free_optimum_whatever_the_size_of_scores(
    bench, size, numbers, games
):
    run = bench("auto", lambda x: size * (5 + bowl(x)), numbers)
    assert run.play(games).cost / size - 5 < 1e-4


def test_it_finds_a_bowls_centre_to_well_within_the_noise(bench):
    assert bench("auto", bowl, 6, noise=0.3).play(2000).cost < 0.03


def test_luck_that_a_seed_gives_to_every_point_cancels(bench):
    luck = np.random.default_rng(0).normal(0, 10, 10_000)
    run = play(bench("auto", bowl, 3), 1200, lambda means, seeds: means + luck[seeds])
    assert run.cost < 1e-3


def test_it_tunes_a_game_that_is_nearly_always_lost(bench):
    run = bench("auto", lambda x: 0.6 * np.exp(-25 * bowl(x)), 3, MAXIMIZE)
    play(run, 2000, lambda means, seeds: run.rng.random(seeds.shape) < means)
    assert run.cost > 0.55


def test_it_leaves_a_broad_hill_for_a_higher_narrow_one(bench):
    def hills(x):
        broad = 0.7 * np.exp(-4 * ((x - 0.8) ** 2).sum(axis=1))
        return np.maximum(broad, np.exp(-150 * ((x - 0.25) ** 2).sum(axis=1)))

    assert bench("auto", hills, 2, MAXIMIZE, noise=0.15).play(2000).cost > 0.95


def test_it_goes_close_to_a_cliffs_edge_and_stays_on_top(bench):
    def slope(x):
        height = x[:, 0] + x[:, 1]
        return np.where(height < 1.2, height - (x[:, 0] - x[:, 1]) ** 2, 0.0)

    runs = [bench("auto", slope, 2, MAXIMIZE, 1500, seed=seed, noise=0.1) for seed in range(5)]
    costs = [run.play(1500).cost for run in runs]
    assert min(costs) > 1.1
    assert np.median(costs) > 1.15


def test_parameters_that_do_not_matter_cost_little(bench):
    assert bench("auto", lambda x: bowl(x[:, 3:5]), 25, noise=0.1).play(1500).cost < 0.005


@pytest.mark.parametrize("sizes", [(4, 3, 5, 2), (100,)])
def test_it_finds_the_best_of_a_space_of_choices(bench, sizes):
    costs = [np.random.default_rng(size).permutation(size) for size in sizes]

    def total(x):
        return sum(each[(x[:, i] * len(each)).astype(int)] for i, each in enumerate(costs))

    space = {f"c{size}": {"type": "choice", "values": list(range(size))} for size in sizes}
    assert bench("auto", total, space, noise=0.5).play(1200).cost == 0


def test_it_meets_several_targets_of_unlike_sizes_at_once(bench):
    def metrics(x):
        return np.column_stack([x[:, 0] + x[:, 1], 500 * x[:, 1] * x[:, 2], np.exp(x[:, 2])])

    targets = {"a": 0.9, "b": 120.0, "c": 1.5}
    run = bench("auto", metrics, 3, [{"target": targets}], 1500, noise=0.2).play(1500)
    assert run.cost == pytest.approx(list(targets.values()), rel=0.03)


def test_a_target_out_of_reach_gives_the_nearest_mean(bench):
    run = bench("auto", bowl, 2, [{"target": {"cost": -1}}], noise=0.02).play(800)
    assert run.cost < 0.01


@pytest.mark.parametrize("size", [3, 30])
@pytest.mark.parametrize("horizon", [None, 250])
def test_it_goes_on_improving_past_its_horizon_or_without_one(bench, size, horizon):
    runs = [bench("auto", bowl, size, horizon=horizon, seed=seed, noise=0.3) for seed in range(3)]
    early, late = (sum(run.play(games).cost for run in runs) for games in (50, 950))
    assert late < early / 3


def test_batches_grow_so_that_a_million_games_take_few_steps(bench):
    assert len(bench("auto", bowl, horizon=10**6, noise=30).play(10**6).batches) < 60


def test_a_point_never_plays_one_seed_twice(bench):
    run = bench("auto", bowl, {"x": {"type": "bool"}}, noise=1).play(500)
    games = [
        (point[0], seed)
        for batch in run.batches
        for point, seeds in zip(batch.points, batch.seeds, strict=True)
        for seed in seeds
    ]
    assert len(set(games)) == len(games)


def test_it_follows_a_curved_valley_when_noise_is_low(bench):
    def valley(points):
        x = 4 * points - 2
        return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(axis=1)

    runs = [bench("auto", valley, 3, horizon=2000, seed=seed) for seed in range(3)]
    assert np.median([run.play(2000).cost for run in runs]) < 5e-3


def test_with_many_parameters_and_heavy_noise_it_comes_near_the_floor(bench):
    """The floor is d² × variance / (4 × games × cost), here for pairs that cost one SD."""
    run = bench("auto", lambda x: bowl(x) / 4, vector(60), horizon=20_000, noise=0.5)
    assert run.play(20_000).cost < 2.5 * 60**2 * 0.5 / (4 * 20_000)


def test_a_few_noisy_games_do_not_spoil_good_defaults(bench):
    start = np.linspace(0.2, 0.7, 50) + np.resize([0.03, -0.03], 50)
    problem = {"starts": start[np.newaxis]}
    run = bench("auto", bowl, vector(50), horizon=2000, noise=0.3, problem=problem)
    assert run.play(2000).cost < 2 * bowl(start[np.newaxis])[0]


def test_among_many_parameters_bounds_whole_numbers_choices_and_switches_are_found(bench):
    space = vector(8) | {
        "n": {"type": "int", "low": 0, "high": 4, "size": 8},
        "c": {"type": "choice", "values": list("abcd"), "size": 4},
        "b": {"type": "bool", "size": 4},
        "pinned": {"type": "int", "low": 3, "high": 3},
        "deep": {"type": "float", "low": 0, "high": 1, "when": {"pinned": [3]}},
    }

    def cost(points):
        values = run.space.decode(points)
        wrong = (values["c"] != list("bdac")).sum(axis=1) + (values["b"] != [1, 0, 0, 1]).sum(
            axis=1
        )
        whole = ((values["n"] - [0, 1, 2, 3, 4, 3, 1, 0]) ** 2).sum(axis=1)
        return values["x"].sum(axis=1) + 0.3 * (wrong + whole)

    run = bench("auto", cost, space, horizon=4000, noise=0.5)
    assert run.play(4000).cost < 0.3


@pytest.mark.parametrize("space", [vector(80), {"c": {"type": "bool", "size": 80}}])
def test_targets_are_met_with_many_parameters(bench, space):
    def metrics(x):
        return np.column_stack([x.mean(axis=1), 100 * (x[:, :30] ** 2).mean(axis=1)])

    run = bench("auto", metrics, space, [{"target": {"a": 0.6, "b": 40}}], 4000, noise=0.05)
    assert run.play(4000).cost == pytest.approx([0.6, 40], rel=0.04)


@pytest.mark.parametrize(("target", "expected"), [(0.5, 0.5), (-1, 0.0)])
def test_with_many_parameters_a_target_near_or_past_the_optimum_is_approached(
    bench, target, expected
):
    run = bench(
        "auto", lambda x: 2 * bowl(x), vector(50), [{"target": {"c": target}}], 4000, noise=0.05
    )
    assert run.play(4000).cost == pytest.approx(expected, abs=0.05)


def test_with_many_parameters_a_target_for_wins_is_met(bench):
    def chance(x):
        return 1 / (1 + np.exp(2.5 * bowl(x) - 2))

    run = bench("auto", chance, vector(50), [{"target": {"won": 0.6}}], 8000)
    play(run, 8000, lambda means, seeds: run.rng.random(seeds.shape) < means)
    assert run.cost == pytest.approx(0.6, abs=0.05)


def test_many_whole_numbers_are_rounded_so_that_they_keep_their_target(bench):
    space = {"n": {"type": "int", "low": 0, "high": 2, "size": 50}}

    def total(points):
        return run.space.decode(points)["n"].sum(axis=1)

    run = bench("auto", total, space, [{"target": {"total": 70}}], 3000, noise=1)
    assert run.play(3000).cost == pytest.approx(70, abs=1)


@pytest.mark.parametrize(("size", "games"), [(3, 400), (30, 2000)])
def test_a_huge_penalty_elsewhere_does_not_drown_the_differences_that_matter(bench, size, games):
    run = bench("auto", lambda x: bowl(x) + 1e6 * (x[:, 0] > 0.6), size, horizon=games, noise=0.05)
    assert run.play(games).cost < 0.001 * size + 0.02


@pytest.mark.parametrize("size", [8, 30])
def test_scores_may_grow_by_hundreds_of_digits(bench, size):
    def likelihood(x):
        return np.exp(-600 * bowl(x) / bowl(np.zeros((1, size))))

    start = np.zeros((1, size))
    run = bench("auto", likelihood, size, MAXIMIZE, 1500, problem={"starts": start})
    assert run.play(1500).cost > likelihood(start)[0]


def test_among_many_parameters_a_branch_is_tuned_before_it_is_judged(bench):
    space = {"m": {"type": "choice", "values": ["a", "b"]}} | vector(30, when={"m": ["b"]})

    def cost(x):
        return np.where(x[:, 0] < 0.5, 0.3, bowl(x[:, 1:]))

    assert bench("auto", cost, space, horizon=4000, noise=0.02).play(4000).cost < 0.05
