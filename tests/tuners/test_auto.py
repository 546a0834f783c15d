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


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_it_closes_in_on_a_noise_free_optimum_whatever_the_size_of_scores(bench, size):
    assert bench("auto", lambda x: size * (5 + bowl(x)), 3).play(600).cost / size - 5 < 1e-4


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

    runs = [bench("auto", slope, 2, MAXIMIZE, seed=seed, noise=0.1) for seed in range(5)]
    assert np.median([run.play(1500).cost for run in runs]) > 1.15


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
    run = bench("auto", metrics, 3, [{"target": targets}], noise=0.2).play(1500)
    assert run.cost == pytest.approx(list(targets.values()), rel=0.03)


def test_a_target_out_of_reach_gives_the_nearest_mean(bench):
    run = bench("auto", bowl, 2, [{"target": {"cost": -1}}], noise=0.02).play(800)
    assert run.cost < 0.01


def test_the_horizon_changes_nothing_and_batches_grow(bench):
    short, endless = (bench("auto", bowl, noise=1, horizon=h).play(700) for h in (50, None))
    assert np.array_equal(short.points, endless.points)
    sizes = [batch.seeds.size for batch in short.batches]
    assert min(sizes) >= 16
    assert sizes[-1] > 50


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

    assert bench("auto", valley, 3).play(2000).cost < 1e-3
