import csv

import pytest

import evo
from evo.config import Config

GAME = """
import random
def play(params, seed):
    return {"score": params["x"] * params["k"] + random.Random(seed + params["k"]).gauss(0, 1)}
"""
CONFIG = """
game: g.py
fixed: {k: 1}
parameters:
  x: {type: float, low: 0, high: 1, default: 0.5}
"""


@pytest.fixture(autouse=True)
def files(project):
    project.write("g.py", GAME)
    project.write("c.yaml", CONFIG)


def evaluate(changes=None, **options):
    return evo.evaluate_config("c.yaml", changes, workers=1, **options)


def test_one_setting_is_labelled_default(project):
    (label, setting), *_ = project.result("evaluate", "c.yaml", "--at", "x=9", "--games", 50)[
        "settings"
    ].items()
    assert (label, setting["games"]) == ("default", 50)
    assert setting["metrics"]["score"]["low"] < 9 < setting["metrics"]["score"]["high"]


def test_settings_are_compared_in_pairs_and_every_trial_is_kept_as_text():
    result = evaluate({"settings": {"=1+1": {"k": 4}, "héros": {"x": 0.25, "k": 8}, "c": None}})
    p = {(pair["first"], pair["second"]): pair["p"] for pair in result.differences}
    assert p["=1+1", "héros"] > 0.05
    assert max(p["=1+1", "c"], p["héros", "c"]) < 1e-6
    with (result.folder / "trials.csv").open(encoding="utf-8-sig") as file:
        trials = list(csv.DictReader(file))
    assert [trial["setting"] for trial in trials[::200]] == ["'=1+1", "héros", "c"]
    mean = sum(float(trial["score"]) for trial in trials[400:]) / 200
    assert mean == pytest.approx(result.settings["c"]["metrics"]["score"]["mean"])


def test_a_sweep_covers_every_pair_of_values(project):
    swept = project.result("evaluate", "c.yaml", "--sweep", "x=0:1:3", "--sweep", "k=2,4")
    points = [tuple(setting["values"].values()) for setting in swept["settings"].values()]
    assert points == [(x, k) for x in (0, 0.5, 1) for k in (2, 4)]


def test_a_range_of_an_int_is_rounded():
    changes = {"parameters.x": {"type": "int", "low": 1, "high": 9}, "test_games": 2}
    swept = evaluate(changes | {"sweep.x": {"low": 1, "high": 3, "points": 7}})
    assert list(swept.settings) == ["x=1", "x=2", "x=3"]


@pytest.mark.parametrize("more", [{}, {"sweep.x": [1, 0]}, {"sweep": {"x": [1, 0], "y": [2, 1]}}])
def test_failed_games_are_counted_for_each_setting(more):
    settings = {"sound": {"k": 1}, "broken": {"k": "one"}}
    result = evaluate(
        {"settings": settings, "failures.score": 9, "test_games": 5} | more, report=True
    )
    assert {(label[:5], s.get("failed")) for label, s in result.settings.items()} == {
        ("sound", None),
        ("broke", 5),
    }
    assert "(5 failed)" in (result.folder / "report.html").read_text()


def test_a_run_folder_stands_for_its_answer(project):
    run = evo.run_config("c.yaml", {"budget": 100, "tuner": "random"}, workers=1)
    again = project.result("evaluate", run.folder)["settings"]["default"]["metrics"]["score"]
    assert all(again[key] == run.metrics["score"][key] for key in ("mean", "sd", "games"))


@pytest.mark.parametrize(
    ("changes", "at", "message"),
    [
        ({"parameters.x.default": None}, {}, "parameters.x: this has no value"),
        ({"parameters.b": {"type": "bool"}}, {"b": "no"}, "use one of: false, true"),
        ({}, {"x": "high"}, "not a value of type float"),
        ({"fixed.speed": 1}, {"sped": 2}, "did you mean 'speed'"),
    ],
)
def test_a_setting_that_cannot_be_meant_is_refused(changes, at, message):
    with pytest.raises(evo.InputError, match=message):
        evaluate(changes, at=at)


def test_constraints_are_not_parsed_again_for_each_setting(monkeypatch):
    made, make_space = [], Config.make_space
    monkeypatch.setattr(Config, "make_space", lambda self: made.append(1) or make_space(self))
    changes = {"constraints": ["x <= 30"], "test_games": 2}
    evaluate(changes | {"sweep.x": list(range(30))})
    assert len(made) < 5
    with pytest.raises(evo.InputError, match="the values of x=31 break 'x <= 30'"):
        evaluate(changes | {"sweep.x": [1, 31]})
