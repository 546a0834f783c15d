"""Choices that are lists, mappings or null, from a config to a game and back."""

import csv
import json
import sys

import numpy as np
import pytest

import evo
from evo.tuners import BUILT_IN

VALUES = [[1, 2], [3, 4], {"a": [1]}, None, "fast"]
SHAPE = {"type": "choice", "values": VALUES, "default": None}
PARAMETERS = {
    "shape": SHAPE,
    "x": {"type": "float", "low": 0, "high": 1, "default": 0.5},
    "depth": {"type": "int", "low": 1, "high": 2, "default": 1, "when": {"shape": [None]}},
}
GAME = """
    def play(params, seed):
        return [[1, 2], None, "fast", {"a": [1]}, [3, 4]].index(params["shape"]) + seed % 7 / 70
"""

pytestmark = pytest.mark.usefixtures("project")


def play(params, seed):
    """The best shape is [3, 4]. It spoils whatever it is given."""
    shape = params["shape"]
    assert shape in VALUES
    assert ("depth" in params) == (shape is None)
    score = 5 * (shape == [3, 4]) + params["x"] + seed % 7 / 70
    if isinstance(shape, list | dict):
        (shape if isinstance(shape, list) else shape["a"]).append(0)
    return {"score": score, "cost": params["x"]}


def play_batch(params, seeds):
    assert params["shape"].shape == seeds.shape
    games = [play({n: v[i] for n, v in params.items()}, seed) for i, seed in enumerate(seeds)]
    return np.array([game["score"] for game in games])


def tune(game=play, parameters=PARAMETERS, **keys):
    usual = {"budget": 200, "test_games": 20, "workers": 1, "tuner": "random"}
    return evo.tune(game, parameters, **usual | keys)


@pytest.fixture
def config(project):
    project.write("g.py", GAME)
    written = {"game": "g.py", "parameters": {"shape": SHAPE}, "budget": 100, "test_games": 20}
    project.write("c.yaml", json.dumps(written | {"tuner": "random"}))
    return "c.yaml"


@pytest.mark.parametrize("tuner", BUILT_IN)
def test_every_tuner_plays_them(tuner):
    goals = [{"maximize": "score"}, {"minimize": "cost"}] if tuner == "nsga2" else None
    result = tune(tuner=tuner, objective=goals, budget=1200 if tuner != "auto" else 200)
    assert result.best["shape"] == [3, 4]
    assert result.config.parameters["shape"].values == VALUES


@pytest.mark.parametrize("workers", [1, 2])
def test_a_batch_gets_an_array_of_objects(workers):
    result = tune(play_batch, workers=workers)
    assert result.best == tune().best
    assert result["defaults"]["values"] == {"shape": None, "x": 0.5, "depth": 1}


def test_a_vector_of_them():
    def game(params, seed):
        return (params["pair"][0] is None) + (params["pair"][1] == [3, 4]) + seed % 7 / 70

    result = tune(game, {"pair": SHAPE | {"size": 2, "default": [1, 2]}}, tuner="ga", budget=1200)
    assert result.best == {"pair": [None, [3, 4]]}
    assert [3, 4] in result.to_dataframe()["pair[1]"].tolist()


def test_a_run_is_extended_exactly_and_starts_another():
    tune(out="a", budget=100)
    extended = tune(out="a", resume=True)
    assert not any(block.restart for block in extended.records())
    assert set(map(repr, extended.to_dataframe()["shape"])) == set(map(repr, VALUES))
    fewer = PARAMETERS | {"shape": SHAPE | {"values": [None, [3, 4]]}}
    warm = tune(parameters=fewer, warm_start="a")
    assert 0 < warm["warm_start"]["games"] < len(extended.to_dataframe())


@pytest.mark.parametrize("shape", [[3, 4], None])
def test_a_fixed_value_becomes_a_choice_in_a_warm_start(shape):
    def game(params, seed):
        return params["x"] + seed % 7 / 70

    tune(game, {"x": PARAMETERS["x"]}, fixed={"shape": shape}, out="a")
    warm = tune(game, {"x": PARAMETERS["x"], "shape": SHAPE}, warm_start="a")
    assert warm["warm_start"]["games"] >= 200


def test_ask_and_tell():
    evo.Study("s", parameters=PARAMETERS, budget=60, test_games=10, tuner="random")
    while games := (study := evo.Study("s")).ask(100):
        for game in games:
            study.tell(game.id, play(game.params, game.seed))
    assert evo.load("s").best["shape"] == [3, 4]


def test_a_program_gets_json_text(project):
    project.write("p.py", "import sys\nprint(len(sys.argv[1]))")
    game = {"command": [sys.executable, "-S", "p.py", "{shape}"]}
    written = {"game": game, "parameters": {"shape": SHAPE}, "sweep": {"shape": VALUES}}
    project.write("c.yaml", json.dumps(written | {"test_games": 1, "spot_checks": False}))
    settings = evo.evaluate_config("c.yaml", workers=1)["settings"].values()
    texts = ["[1, 2]", "[3, 4]", '{"a": [1]}', "null", "fast"]
    assert [each["metrics"]["score"]["mean"] for each in settings] == list(map(len, texts))


def test_evaluate(project, config):
    sweep = "shape=[1,2],{a: [1]},null,fast"
    project.evo("evaluate", config, "--sweep", sweep, "--out", "e", "--workers", 1)
    settings = evo.load("e")["settings"]
    assert settings["shape=null"]["values"] == {"shape": None}
    assert [int(each["metrics"]["score"]["mean"]) for each in settings.values()] == [0, 3, 1, 2]
    with (project.folder / "e/trials.csv").open(encoding="utf-8-sig") as file:
        shapes = {row["shape"] for row in csv.DictReader(file)}
    assert shapes == {"[1, 2]", '{"a": [1]}', "null", "fast"}
    changes = {"parameters.shape.default": [1, 2]}
    result = evo.evaluate_config(config, changes, at={"shape": None}, workers=1)
    assert result.config.settings == {"default": {"shape": None}}
    assert result["settings"]["default"]["values"] == {"shape": None}
    with pytest.raises(evo.InputError, match=r"\[2, 1\] is not one of its values"):
        evo.evaluate_config(config, at={"shape": [2, 1]})


def test_report_and_export(project, config):
    result = evo.run_config(config, out="a", workers=1, report=True)
    assert "[3, 4]" in (result.folder / "report.html").read_text("utf-8")
    project.write("data.json", '{"shape": null, "other": 1}')
    project.evo("export", "a", "--into", "data.json")
    assert (project.folder / "data.json").read_text() == '{"shape": [3, 4], "other": 1}'


def test_compare():
    keys = {"tuners": ["random", "grid"], "repeats": 2, "test_games": 10, "workers": 1}
    result = evo.compare_tuners(play, PARAMETERS, budget=100, **keys)
    assert result["tuners"]["random"]["runs"][0]["best"]["shape"] == [3, 4]
