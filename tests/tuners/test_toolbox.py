"""The GA with operators that a user registers: DEAP's stock ones, their own, and broken ones."""

import copy
import math
import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
from deap import base, tools

import evo

NUMBERS = {
    "whole": {"type": "int", "low": 0, "high": 100},
    "real": {"type": "float", "low": -50, "high": 50},
    "fives": {"type": "int", "low": 0, "high": 20, "step": 5},
    "flag": {"type": "bool"},
}
MIXED = NUMBERS | {
    "style": {"type": "choice", "values": ["a", "b", "c"]},
    "depth": {"type": "int", "low": 1, "high": 4, "when": {"style": "b"}},
}
BOUNDS = {"low": [0, -50, 0, 0], "up": [100, 50, 20, 1]}
MAXIMIZE = [{"maximize": "score"}]


def total(points):
    return points.sum(axis=1)


@pytest.fixture
def ga(bench):
    def build(configure, space=NUMBERS, goals=MAXIMIZE, score=total, **options):
        options = {"population": 21, "games": 1, "mutation_rate": 0.5} | options
        problem = {"find": {"mine": configure}.get}
        return bench("ga", score, space, goals, problem=problem, toolbox="mine", **options)

    return build


def registering(alias, function, **keywords):
    return lambda toolbox: toolbox.register(alias, function, **keywords)


@pytest.mark.parametrize(
    ("space", "alias", "function", "keywords"),
    [
        (MIXED, "select", tools.selTournament, {"tournsize": 3}),
        (MIXED, "select", tools.selBest, {}),
        (MIXED, "select", tools.selRoulette, {}),
        (MIXED, "mate", tools.cxTwoPoint, {}),
        (NUMBERS, "mate", tools.cxBlend, {"alpha": 0.5}),
        (NUMBERS, "mate", tools.cxSimulatedBinaryBounded, {"eta": 2, **BOUNDS}),
        (NUMBERS, "mutate", tools.mutGaussian, {"mu": 0, "sigma": 30, "indpb": 0.5}),
        (NUMBERS, "mutate", tools.mutPolynomialBounded, {"eta": 2, "indpb": 0.5, **BOUNDS}),
        (MIXED, "mutate", tools.mutUniformInt, {"low": -200, "up": 200, "indpb": 0.3}),
        (MIXED, "mutate", tools.mutFlipBit, {"indpb": 0.3}),
        (MIXED, "mutate", tools.mutShuffleIndexes, {"indpb": 0.3}),
        (NUMBERS, "mutate", lambda one: (np.array(one) * 1.5,), {}),
        (MIXED, "clone", list, {}),
        (MIXED, "clone", copy.copy, {}),
        (MIXED, "clone", lambda one: one, {}),
        (MIXED, "clone", lambda one: pickle.loads(pickle.dumps(one)), {}),
    ],
)
def test_operators_improve_the_population_and_spare_the_elite(ga, space, alias, function, keywords):
    run = ga(registering(alias, function, **keywords), space).play(21 * 15)
    generations = [batch.points for batch in run.batches]
    for before, after in pairwise(generations):
        assert after[:4].tolist() == before[np.argsort(-total(before), kind="stable")[:4]].tolist()
    assert ((run.points >= 0) & (run.points <= 1)).all()
    assert total(generations[-1]).mean() > total(generations[0]).mean()


def test_sel_best_can_supply_a_whole_odd_population(ga):
    assert ga(registering("select", tools.selBest), elitism=0).play(42).games == 42


@pytest.mark.parametrize(
    ("goal", "weight", "shift"),
    [
        ({"maximize": "score"}, 1, 0),
        ({"minimize": "score"}, -1, 0),
        ({"target": {"score": 9}}, -1, 9),
    ],
)
def test_operators_see_the_parameters_values_and_the_objectives_units(ga, goal, weight, shift):
    seen = []

    def configure(toolbox):
        def select(population, k):
            seen.extend(map(toolbox.clone, population))
            return tools.selBest(population, k)

        toolbox.register("select", select)

    run = ga(configure, MIXED, [goal], lambda points: 100 + points[:, 1])
    for one, point in zip(seen, run.step().points, strict=True):
        assert list(map(type, one)) == [int, float, int, bool, str, int]
        assert one[:5] == pytest.approx(list(run.space.values(point).values())[:5])
        assert isinstance(one.fitness, base.Fitness)
        assert one.fitness.weights == type(one)(one).fitness.weights == (weight,)
        assert one.fitness.values == pytest.approx((100 + point[1] - shift,))


def test_what_is_returned_counts_and_is_brought_back_before_the_next_operator(ga):
    given = []

    def mutate(one):
        given.append((one[:], one.fitness.valid))
        return ([3.4, *one[1:]],)

    def configure(toolbox):
        toolbox.register("mate", lambda *_: ([math.inf, -1e9, 13, 0.8],) * 2)
        toolbox.register("mutate", mutate)

    run = ga(configure, crossover_rate=1, mutation_rate=1, elitism=0).play(1)
    assert given == [([100, -50.0, 15, True], False)] * 21
    for point in run.next.points:
        assert run.space.values(point) == {"whole": 3, "real": -50, "fives": 15, "flag": True}


@pytest.mark.parametrize("mutation", ["redraw", "gaussian"])
def test_our_operators_can_be_decorated_and_added_attributes_are_inherited(ga, mutation):
    counts = []

    def counting(operator):
        def wrapper(*arguments, **keywords):
            results = operator(*arguments, **keywords)
            for one in results:
                one.changes = getattr(one, "changes", 0) + 1
                counts.append(one.changes)
            return results

        return wrapper

    def configure(toolbox):
        for alias in ("mate", "mutate"):
            toolbox.decorate(alias, counting)

    ga(configure, mutation=mutation).play(21 * 10)
    assert max(counts) > 5


def test_a_selection_that_changes_the_population_spoils_neither_elite_nor_answer(ga):
    def select(population, k):
        for one in population:
            one[0] = 0
            del one.fitness.values
        del population[k:]
        return population

    run = ga(registering("select", select))
    first = run.step().points
    best = first[total(first).argmax()].tolist()
    assert len(run.next.points) == 21
    assert run.next.points[0].tolist() == run.driver.recommend()[0].tolist() == best


@pytest.mark.parametrize(
    ("alias", "function", "message"),
    [
        ("select", lambda population, k: population[:3], "returned 3 items.* 18 individuals"),
        ("select", lambda population, k: None, "returned None"),
        ("select", lambda population, k: range(k), "returned range"),
        ("select", lambda population, k: [0] * k, "gave 0 as an individual"),
        ("select", tools.selTournament, r"\(selTournament\) failed(.|\n)*tournsize"),
        ("mate", lambda mother, father: None, "returned None; expected .* 2 individuals"),
        ("mate", lambda mother, father: (mother, father[1:]), "expected 6 genes"),
        ("mutate", lambda one: one, r"returned 6 items.* as in \(individual,\)"),
        ("mutate", lambda one: ([math.nan, *one[1:]],), "nan cannot be a value of whole"),
        ("mutate", lambda one: ([*one[:4], None, 1],), "None cannot be a value of style"),
        ("mutate", lambda one: (["many", *one[1:]],), "'many' cannot be a value of whole"),
        ("mutate", lambda one: ([1j, *one[1:]],), "1j cannot be a value of whole"),
        ("mutate", lambda one: ([[1], *one[1:]],), r"gave \[\[1\], "),
        ("mutate", lambda one: tools.mutGaussian(one, 0, 1, 1), r"failed on \[(.|\n)*TypeError"),
        ("clone", lambda one: None, "gave None as an individual"),
    ],
)
def test_an_unusable_result_stops_the_run_and_names_the_operator(ga, alias, function, message):
    with pytest.raises(evo.RunError, match=rf"^toolbox\.{alias} .*{message}"):
        ga(registering(alias, function), MIXED).step()


def test_deaps_roulette_is_reported_where_it_goes_wrong(ga):
    configure = registering("select", tools.selRoulette)
    with pytest.raises(evo.RunError, match=r"select \(selRoulette\) returned 0 items"):
        ga(configure, score=lambda points: 0 * total(points)).step()
    with pytest.raises(evo.InputError, match=r"select \(selRoulette\) favours the worst"):
        ga(configure, goals=[{"minimize": "cost"}])


def test_the_manuals_operators_tune_a_game(project, root):
    manual = (root / "docs" / "tuners.md").read_text(encoding="utf-8")
    project.write(
        "my_operators.py", re.search(r'"my_operators.py"\n(.*?)```', manual, re.DOTALL)[1]
    )

    def play(params, seed):
        return -abs(params["whole"] - 70) - abs(params["real"] - 12)

    tuner = {"name": "ga", "toolbox": "my_operators.py:configure", "games": 1, "generations": 30}
    best = evo.tune(play, NUMBERS, tuner=tuner, test_games=2, workers=1, seed=1).best
    assert (best["whole"], best["real"]) == pytest.approx((70, 12), abs=0.5)
