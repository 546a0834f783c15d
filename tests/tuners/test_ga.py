import numpy as np
import pytest


def total(points):
    return points.sum(axis=1)


def test_the_papers_experiment_is_50000_games_on_seeds_of_their_own(bench):
    run = bench("ga", total, 3, generations=100).play(10**9)
    assert {batch.seeds.shape for batch in run.batches} == {(50, 10)}
    assert len(np.unique([batch.seeds for batch in run.batches])) == run.games == 50_000


def test_the_elite_plays_again_unchanged(bench):
    run = bench("ga", total, 3, population=9, elitism=2, mutation_rate=1)
    first, second = run.step().points, run.step().points
    assert len(second) == 9
    assert second[:2].tolist() == first[total(first).argsort()[:2]].tolist()


def test_the_rates_are_per_individual_and_per_pair(bench):
    def children(**rates):
        run = bench("ga", total, 3, population=10_000, games=1, **rates)
        return run.step().points, run.step().points

    before, after = children(crossover_rate=0)
    new_genes = (~np.isin(after, before)).sum(axis=1)
    assert new_genes.max() == 1
    assert new_genes.mean() == pytest.approx(0.04, abs=0.006)
    before, after = children(mutation_rate=0)
    assert np.isin(after, before).all()
    parents = set(map(tuple, before))
    assert np.mean([tuple(row) not in parents for row in after]) == pytest.approx(0.6, abs=0.02)


def test_shared_seeds_are_alike_within_a_generation_and_fresh_in_the_next(bench):
    run = bench("ga", total, shared_seeds=True)
    first, second = run.step().seeds, run.step().seeds
    assert (first == first[0]).all()
    assert not np.isin(second, first).any()


@pytest.mark.parametrize(
    ("crossover", "cuts"), [("one_point", 1), ("two_point", 2), ("uniform", 5)]
)
def test_each_crossover_makes_its_number_of_cuts(bench, crossover, cuts):
    run = bench("ga", total, 6, population=400, crossover=crossover, mutation_rate=0)
    before, after = run.step().points, run.step().points
    donors = (after[:, np.newaxis] == before).argmax(axis=1)
    assert np.count_nonzero(np.diff(donors), axis=1).max() == cuts


@pytest.mark.parametrize("elitism", [0, 1, 4, 5])
@pytest.mark.parametrize("crossover", ["one_point", "two_point", "uniform"])
def test_an_odd_population_of_single_genes_keeps_its_size(bench, crossover, elitism):
    run = bench("ga", total, 1, population=5, games=1, elitism=elitism, crossover=crossover)
    assert {len(batch.points) for batch in run.play(50).batches} == {5}
