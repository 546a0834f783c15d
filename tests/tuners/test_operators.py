import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evo.problem.space import Space
from evo.tuners import operators
from evo.tuners.genome import Genome, Minimizer
from evo.tuners.population import Individual

GENES = st.lists(st.floats(0, 1), min_size=1, max_size=6)
PARAMETERS = {
    "whole": ({"type": "int", "low": -3, "high": 40}, range(-3, 41)),
    "fives": ({"type": "int", "low": 1, "high": 19, "step": 5}, [1, 6, 11, 16]),
    "many": ({"type": "int", "low": 1, "high": 999, "log": True}, range(1, 1000)),
    "tenths": ({"type": "float", "low": 0, "high": 0.35, "step": 0.1}, [0.0, 0.1, 0.2, 0.3]),
    "pinned": ({"type": "float", "low": 7, "high": 7}, [7.0]),
    "size": ({"type": "choice", "values": [64, 2, 8.5]}, [64, 2, 8.5]),
    "flag": ({"type": "bool"}, [False, True]),
}
SPACE = Space.of(
    {name: written for name, (written, _) in PARAMETERS.items()}
    | {
        "style": {"type": "choice", "values": ["a", "b", "c"]},
        "rate": {"type": "float", "low": 1e-4, "high": 1, "log": True, "when": {"style": "b"}},
    }
)
POINTS = st.lists(st.floats(0, 1), min_size=9, max_size=9).map(lambda point: np.array([point]))
NUMBERS = st.floats(allow_nan=False) | st.integers() | st.floats(-5, 70) | st.booleans()


def typed(genes):
    return [(type(gene), gene) for gene in genes]


@pytest.fixture(autouse=True)
def _seeded():
    random.seed(1)
    np.random.seed(1)


def population(fitnesses):
    return [Minimizer([place], [fitness]) for place, fitness in enumerate(fitnesses)]


@pytest.mark.parametrize(
    ("select", "fitnesses", "odds"),
    [
        (operators.roulette, [10.0, 30.0, 60.0], [1, 3, 6]),
        (operators.roulette, [0.0, 0.0, 0.0], [1, 1, 1]),
        (operators.roulette, [-5.0, -5.0], [1, 1]),
        (operators.roulette, [-9.0, -8.0, -6.0], [0, 1, 3]),
        (operators.roulette, [-1e308, 1e308, 1e308], [0, 1, 1]),
        (operators.by_rank, [-1.0, 1e9, 3.0, 3.0], [1, 4, 2.5, 2.5]),
    ],
)
def test_selection_odds(select, fitnesses, odds):
    drawn = Counter(one[0] for one in select(population(fitnesses), 10_000))
    shares = [drawn[place] / 10_000 for place in range(len(odds))]
    assert shares == pytest.approx(np.divide(odds, sum(odds)), abs=0.015)


def test_a_fitness_can_be_read_set_and_deleted():
    for one, weighted in [(Individual([1]), 3.0), (Minimizer([1]), -3.0)]:
        one.fitness.values = (3.0,)
        assert (one.fitness.values, one.fitness.wvalues) == ((3.0,), (weighted,))
        del one.fitness.values
        assert not one.fitness.valid


@pytest.mark.parametrize("name", PARAMETERS)
@given(gene=NUMBERS)
def test_a_number_is_brought_back_to_the_nearest_value(name, gene):
    written, values = PARAMETERS[name]
    (value,) = Genome(Space.of({name: written}), 1).bring_back([gene])
    inside = min(max(gene, min(values)), max(values))
    assert (type(value), value) in typed(values)
    assert abs(value - inside) <= min(abs(other - inside) for other in values) + 1e-9


@given(genes=st.lists(NUMBERS | st.sampled_from("abc"), min_size=9, max_size=9))
def test_the_game_gets_the_genes_that_were_brought_back(genes):
    genome = Genome(SPACE, 1)
    genes = genome.bring_back(genes)
    assert typed(genome.bring_back(genes)) == typed(genes)
    played = SPACE.values(genome.encode([genes])[0])
    assert typed(played.values())[:8] == typed(genes[:8])
    assert played.get("rate") == (pytest.approx(genes[8]) if genes[7] == "b" else None)


@given(point=POINTS, sigma=st.none() | st.floats(0.001, 1))
def test_mutation_changes_one_gene_in_place_to_a_valid_value(point, sigma):
    genome = Genome(SPACE, 1)
    before, one = genome.decode(point.repeat(2, axis=0))
    (mutant,) = genome.gaussian(one, sigma) if sigma else genome.redraw(one)
    assert mutant is one
    assert sum(old != new for old, new in zip(before, mutant, strict=True)) <= 1
    assert typed(genome.bring_back(mutant)) == typed(mutant)


def test_a_gaussian_step_is_a_share_of_the_range_on_its_own_scale():
    def mutants(start, **written):
        genome = Genome(Space.of({"x": written}), 1)
        return [genome.gaussian([start], sigma=0.1)[0][0] for _ in range(2000)]

    rates = mutants(1.0, type="float", low=1e-5, high=1e5, log=True)
    assert np.log10(rates).std() == pytest.approx(1, abs=0.05)
    assert np.mean(mutants(0, type="int", low=0, high=1)) == pytest.approx(0.08, abs=0.02)


@given(genes=GENES, turns=st.integers(-3, 3))
def test_reflection_mirrors_at_every_face(genes, turns):
    inside = np.array(genes)
    assert operators.reflect(inside).tolist() == genes
    assert operators.reflect(2 * turns - inside) == pytest.approx(inside, abs=1e-12)
