"""`auto`'s search for the least change, on games whose true means are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import evo
from evo.core.errors import InputError
from evo.problem.change import Change
from evo.problem.space import Space
from evo.tuners.auto.least_change.levers import Levers

pytestmark = pytest.mark.usefixtures("project")

X = {"type": "float", "low": 0, "high": 10, "default": 5}
SIDES = 10
LEADS = np.linspace(-0.8, 0.8, SIDES)
ROSTER = {
    "hp": {"type": "int", "low": 15, "high": 60, "default": 30, "size": SIDES},
    "attack": {"type": "int", "low": 3, "high": 12, "default": 6, "size": SIDES},
    "idle": {"type": "int", "low": 2, "high": 8, "default": 4, "size": SIDES},
}


def tune(play, parameters, require, budget=2000, **keys):
    keys = {"workers": 1, "spot_checks": False, "require": require} | keys
    return evo.tune(play, parameters, "least_change", budget, **keys)


def duels(params):
    """A step of attack is worth six of hp, and more than a band's width."""
    strengths = LEADS + 3 * np.log(np.array(params["hp"]) * np.array(params["attack"]) ** 1.3)
    return expit(strengths[:, None] - strengths)


def tournament(params, seed):
    upper = np.triu(np.random.default_rng(seed).random((SIDES, SIDES)) < duels(params), 1)
    wins = upper.sum(axis=1) + np.triu(~upper, 1).sum(axis=0)
    return {f"win{side}": each / (SIDES - 1) for side, each in enumerate(wins)}


def balance(band):
    result = tune(tournament, ROSTER, {f"win{side}": band for side in range(SIDES)}, 3000)
    change = np.abs(np.array(result.best["hp"]) - 30).sum() / 45
    change += np.abs(np.array(result.best["attack"]) - 6).sum() / 9
    return result, (duels(result.best).sum(axis=1) - 0.5) / (SIDES - 1), change


def test_many_sides_with_coarse_values_are_balanced():
    result, wins, change = balance([0.45, 0.55])
    assert wins == pytest.approx(0.5, abs=0.05)
    assert change < 0.9  # hp alone needs 1.0 to make all sides equal
    assert result.best["idle"] == [4] * SIDES


def test_sides_that_cannot_all_win_are_not_all_strengthened():
    result, wins, change = balance([0.55, 0.65])
    assert result.conflict
    assert wins == pytest.approx(0.5, abs=0.05)
    assert change < 1.5


@pytest.mark.parametrize(
    ("mean", "sd", "band", "least"),
    [
        pytest.param(lambda a, b: a * a * b, 0, {"max": 40}, 2.172, id="no noise"),
        pytest.param(lambda a, b: np.exp(a / 2) + b, 0, [50, 50.5], 2.613, id="a narrow band"),
        pytest.param(lambda a, b: expit(8 * (a - 9)), 0.1, [0.4, 0.6], 3.949, id="a plateau"),
        pytest.param(lambda a, b: -((a - 5) ** 2), 1, {"max": -4}, 2, id="a summit"),
        pytest.param(min, 1, {"min": 8}, 6, id="two values together"),
    ],
)
def test_a_response_that_bends(mean, sd, band, least):
    def play(params, seed):
        return {"y": mean(*params["x"][:2]) + np.random.default_rng(seed).normal(0, sd)}

    a, b, idle = tune(play, {"x": X | {"size": 3}}, {"y": band}).best["x"]
    low, high = band if isinstance(band, list) else (band.get("min"), band.get("max"))
    assert (low or -np.inf) <= mean(a, b) <= (high or np.inf)
    assert abs(a - 5) + abs(b - 5) < 1.3 * least
    assert idle == 5


def test_a_choice_and_the_number_that_it_switches_on():
    def play(params, seed):
        return {"y": params.get("x", 0) + np.random.default_rng(seed).normal()}

    mode = {"type": "choice", "values": list("abcd"), "default": "a"}
    best = tune(play, {"mode": mode, "x": X | {"when": {"mode": "c"}}}, {"y": [7, 9]}).best
    assert best["mode"] == "c"
    assert 7 < best["x"] < 7.5


def test_a_lever_that_crashes_gives_way_to_a_weaker_one():
    def play(params, seed):
        a, b, idle = params["x"]
        assert a > 4
        assert idle > 3
        return {"y": 3 * a + b + np.random.default_rng(seed).normal()}

    result = tune(play, {"x": X | {"size": 3}}, {"y": {"max": 15}}, failures={"avoid": True})
    a, b, idle = result.best["x"]
    assert (4 < a < 4.3, 3 * a + b < 15, idle) == (True, True, 5)


def test_a_default_between_steps_is_refused():
    with pytest.raises(InputError, match=r"x\.default: .* between two steps"):
        tune(pytest.fail, {"x": X | {"step": 2}}, {"y": {"max": 1}})


@given(st.integers(0, 2**32))
def test_moves_give_back_the_setting_and_add_up_to_its_change(seed):
    written = {
        "x": X,
        "n": {"type": "int", "low": 1, "high": 9, "default": 2, "size": 2},
        "rate": {"type": "int", "low": 1, "high": 500, "default": 10, "log": True},
        "mode": {"type": "choice", "values": list("abc"), "default": "b"},
    }
    space = Space.of(written)
    change = Change(space, {name: each["default"] for name, each in written.items()})
    levers = Levers(space, change)
    points = space.snap(np.random.default_rng(seed).random((5, space.dimensions)))
    moves = levers.moves(points)
    assert levers.points(moves) == pytest.approx(points)
    assert np.abs(moves) @ levers.costs == pytest.approx(change.at(points))
