"""Constraints, requirements and the least change, through whole runs."""

import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evo
from evo.core.errors import InputError
from evo.study.targets import band_verdict
from evo.tuners import BUILT_IN

pytestmark = pytest.mark.usefixtures("project")

X = {"type": "float", "low": 0, "high": 10}
MIXED = {
    "a": X,
    "b": X,
    "n": {"type": "int", "low": 0, "high": 9},
    "w": {"type": "float", "low": 0, "high": 1, "size": 3},
    "mode": {"type": "choice", "values": ["easy", "hard"]},
}
RULES = {
    "a + b <= 10": lambda v: v["a"] + v["b"] <= 10,
    "a * n >= 4": lambda v: v["a"] * v["n"] >= 4,
    "b < a or b > 9": lambda v: v["b"] < v["a"] or v["b"] > 9,
    "sum(w) == 1": lambda v: sum(v["w"]) == pytest.approx(1, abs=1e-11),
    "not (mode == 'hard' and n > 3)": lambda v: not (v["mode"] == "hard" and v["n"] > 3),
}


def tune(play, parameters, objective=None, budget=600, **keys):
    return evo.tune(play, parameters, objective, budget, workers=1, **keys)


@pytest.mark.parametrize("tuner", BUILT_IN)
@settings(max_examples=3)
@given(
    texts=st.lists(st.sampled_from(list(RULES)), min_size=2, unique=True), seed=st.integers(0, 99)
)
def test_no_tuner_plays_an_illegal_point(tuner, texts, seed):
    played = []

    def play(params, seed):
        played.append(params)
        return {"score": params["a"] + params["b"] + random.gauss(0, 1), "other": params["w"][0]}

    front = [{"maximize": "score"}, {"maximize": "other"}] if tuner == "nsga2" else None
    result = tune(play, MIXED, front, 300, tuner=tuner, constraints=texts, seed=seed, test_games=4)
    assert len(played) > 200
    assert all(RULES[text](values) for values in [*played, result.best] for text in texts)


@pytest.mark.parametrize(("tuner", "size"), [("auto", 3), ("auto", 15), ("cma_es", 3), ("de", 3)])
def test_an_optimum_on_the_boundary_is_reached(tuner, size):
    def play(params, seed):
        return -sum((x - 8) ** 2 for x in params["x"]) + random.gauss(0, 0.1)

    rule = f"sum(x) <= {5 * size}"
    best = tune(play, {"x": X | {"size": size}}, None, 3000, tuner=tuner, constraints=rule).best
    assert sum(best["x"]) == pytest.approx(5 * size, rel=0.002)
    assert best["x"] == pytest.approx([5] * size, abs=0.4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"constraints": ["a >= 0", "a + b >= 21"]},
            "constraints.1: no setting .* 'a \\+ b >= 21'",
        ),
        ({"constraints": "a + b <= 5"}, "the defaults break 'a \\+ b <= 5', with a=3, b=4"),
        ({"constraints": "turns <= 30"}, "use require"),
        ({"objective": "least_change"}, "needs something to meet"),
        ({"require": {"win": {"min": 0.6, "max": 0.4}}}, "min must be below max"),
        ({"require": {"win": 0.5}}, "expected {max: 30}"),
        ({"require": {"win": {"max": 1, "every_scenario": True}}}, "there are no scenarios"),
    ],
)
def test_limits_that_make_no_sense_are_refused_before_any_game(project, keys, message):
    with pytest.raises(InputError, match=message):
        tune(pytest.fail, {"a": X | {"default": 3}, "b": X | {"default": 4}}, **keys)
    assert not list(project.folder.glob("runs/*/*.jsonl"))


def test_an_evaluation_keeps_to_the_constraints(project):
    project.write("g.py", "def play(params, seed): return 1")
    config = {"game": "g.py", "parameters": {"a": X | {"default": 3}}, "constraints": "a <= 5"}
    project.write("c.yaml", json.dumps(config))
    with pytest.raises(InputError, match="break 'a <= 5', with a=6"):
        evo.evaluate_config("c.yaml", at={"a": 6})
    result = evo.evaluate_config("c.yaml", {"require": {"score": {"max": 0.5}}})
    assert result.settings["default"]["requirements"]["score"]["verdict"] == "missed"
    assert "score must be at most 0.5: missed" in repr(result)


def long_games(params, seed):
    x = params["x"]
    return {"fun": x + random.gauss(0, 1), "turns": 5 * x + random.gauss(0, 4)}


@pytest.mark.parametrize("tuner", ["auto", "cma_es", "ga", "random"])
def test_the_most_fun_in_under_30_turns(tuner):
    keys = {"require": {"turns": {"max": 30}}, "tuner": tuner, "seed": 2}
    result = tune(long_games, {"x": X}, {"maximize": "fun"}, 3000, **keys)
    assert (5.8 if tuner == "auto" else 5) < result.best["x"] < 6
    assert result.requirements["turns"] == {"band": [None, 30], "verdict": "met", "reached": True}
    assert "Every requirement is met." in result.conclusion


def test_the_margin_suits_the_noise():
    def answer(sd):
        def play(params, seed):
            return {"score": params["x"], "turns": 5 * params["x"] + random.gauss(0, sd)}

        return tune(play, {"x": X}, None, 2000, require={"turns": {"max": 30}}).best["x"]

    assert 5 < answer(20) < 5.9 < answer(2) < answer(0) <= 6


def test_defaults_that_break_a_requirement_give_way_to_a_lower_score():
    keys = {"require": {"turns": {"max": 30}}, "seed": 2}
    result = tune(long_games, {"x": X | {"default": 9}}, {"maximize": "fun"}, 1500, **keys)
    assert result.best["x"] < 6
    assert result.defaults["requirements"]["turns"]["verdict"] == "missed"
    assert result.conclusion.startswith("The new values meet every requirement. They take the mean")


def test_requirements_that_conflict_are_named_with_the_nearest_setting():
    def play(params, seed):
        return long_games(params, seed) | {"score": 0, "size": params["y"] + random.gauss(0, 1)}

    require = {"turns": {"max": 20}, "fun": {"min": 7}, "size": [2, 8]}
    parameters = {"x": X | {"default": 10}, "y": X | {"default": 5}}
    result = tune(play, parameters, "least_change", 1500, require=require)
    assert result.conflict == ["turns", "fun"]
    assert 4 < result.best["x"] < 7
    assert result.best["y"] == 5
    assert "no setting that meets turns and fun together. They may conflict" in result.conclusion


def duel(params, seed):
    lead = 3 * np.log(params["v"][0] / 5) + np.log(params["v"][1] / 5) + 1
    return {"win": random.random() < 1 / (1 + np.exp(-lead))}


@pytest.mark.parametrize("size", [3, 12, 60])
@pytest.mark.parametrize("kind", ["float", "int"])
def test_the_least_change_moves_the_strongest_lever_alone(size, kind):
    scale = 20 if kind == "int" else 1
    values = {"type": kind, "low": 2 * scale, "high": 8 * scale, "default": 5 * scale, "size": size}

    def play(params, seed):
        return duel({"v": [value / scale for value in params["v"]]}, seed)

    result = tune(play, {"v": values}, "least_change", 4000, require={"win": [0.45, 0.55]})
    first, *others = result.best["v"]
    assert 3.35 < first / scale < 3.83  # where the true mean lies in the band
    assert others == [5 * scale] * (size - 1)
    assert f"in 1 of {size} values" in result.conclusion


def test_defaults_that_meet_the_requirements_are_not_changed():
    values = {"type": "float", "low": 2, "high": 8, "default": 5, "size": 3}
    result = tune(duel, {"v": values}, "least_change", 1000, require={"win": {"min": 0.6}})
    assert result.best == {"v": [5, 5, 5]}
    assert result.conclusion == "Keep your values: they meet every requirement."


def test_a_better_hill_is_found_within_a_requirement():
    def play(params, seed):
        a, b = params["x"]
        wave = a + 2 * b + np.sin(2 * np.pi * (a**2 - 2 * b)) / 2
        return {"score": -a - b + random.gauss(0, 0.3), "wave": wave + random.gauss(0, 0.3)}

    values, require = {"x": X | {"high": 1, "size": 2}}, {"wave": {"min": 1.5}}
    for seed in range(3):  # the local optima have sums of 0.60, 0.75 and 0.86
        assert sum(tune(play, values, None, 3000, require=require, seed=seed).best["x"]) < 0.7


@pytest.mark.parametrize(("budget", "spread"), [(2000, 2), (8000, 1)])
def test_a_requirement_is_kept_with_many_parameters(budget, spread):
    def play(params, seed):
        x = np.array(params["x"])
        return {
            "score": -np.mean((x - 8) ** 2) + random.gauss(0, 1),
            "cost": x.mean() + random.gauss(0, 0.5),
        }

    result = tune(play, {"x": X | {"size": 70}}, None, budget, require={"cost": {"max": 6}})
    assert 5.7 < np.mean(result.best["x"]) <= 6
    assert np.std(result.best["x"]) < spread


def test_a_run_with_limits_resumes_and_reports(project):
    keys = {"require": {"win": [0.45, 0.55]}, "constraints": "v[0] >= v[1] - 1", "horizon": 900}
    values = {"v": {"type": "float", "low": 2, "high": 8, "default": 5, "size": 8}}
    whole = tune(duel, values, "least_change", 900, report=True, **keys)
    tune(duel, values, "least_change", 200, out="part", **keys)
    resumed = tune(duel, values, "least_change", 900, out="part", resume=True, **keys)
    assert resumed.best == whole.best
    assert whole.best["v"][0] >= whole.best["v"][1] - 1
    with pytest.raises(InputError, match="constraints was"):
        tune(
            duel, values, "least_change", 900, out="part", resume=True, **keys | {"constraints": []}
        )
    keys["require"] |= {"other": {"max": 1}}
    with pytest.raises(InputError, match=r"resumed: require\.other was not given"):
        tune(duel, values, "least_change", 900, out="part", resume=True, **keys)


def test_a_least_change_within_a_fixed_sum_moves_one_other_value():
    values = {"v": {"type": "float", "low": 2, "high": 8, "default": 5, "size": 6}}
    keys = {"require": {"win": [0.45, 0.55]}, "constraints": "sum(v) == 30"}
    best = np.array(tune(duel, values, "least_change", 4000, **keys).best["v"])
    assert best.sum() == pytest.approx(30)
    assert best[0] < 4
    assert np.count_nonzero(best != 5) == 2


def test_an_unsure_mean_far_inside_its_band_is_met():
    tested = {"mean": 0.8, "low": 0.795, "high": 0.801, "unsure": True}
    verdicts = [band_verdict((least, np.inf), tested, 500)["verdict"] for least in (0.4, 0.78)]
    assert verdicts == ["met", "undecided"]
