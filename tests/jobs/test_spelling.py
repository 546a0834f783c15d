"""Names that differ only in how Unicode writes them, and files that share a name."""

import json

import pytest

import evo
from evo.config import load_config
from evo.core.errors import InputError

pytestmark = pytest.mark.usefixtures("project")

COMPOSED, DECOMPOSED = "Se\u00f1or", "Sen\u0303or"
BOTH_WAYS = pytest.mark.parametrize(
    ("typed", "theirs"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)], ids=["nfc", "nfd"]
)
HP = {"type": "int", "low": 1, "high": 9, "default": 2}


@BOTH_WAYS
def test_metrics_and_constraints_match_either_spelling(typed, theirs):
    def play(params, seed):
        return {theirs: params[f"{theirs}.hp"], f"{theirs}_turns": 1}

    def play_batch(params, seeds):
        return play(params, seeds) | {f"{theirs}_turns": seeds * 0 + 1}

    parameters = {f"{theirs}.hp": HP, "foe": {"type": "choice", "values": [theirs, "other"]}}
    parameters["foe"]["default"] = theirs
    keys = {
        "constraints": [f"{typed}.hp <= 6", f"foe == '{typed}'"],
        "require": {f"{typed}.{typed}_turns": {"max": 2}, theirs: {"min": 0}},
        "scenarios": {theirs: {}},
    }
    for game in (play, play_batch):
        result = evo.tune(game, parameters, {"maximize": typed}, 60, workers=1, **keys)
        assert result.best == {f"{theirs}.hp": 6, "foe": theirs}
        assert "Every requirement is met" in str(evo.load(result.folder))


@BOTH_WAYS
def test_a_warm_start_finds_a_metric_in_the_other_spelling(typed, theirs):
    def play(params, seed):
        return {"score": 1, theirs: params["hp"]}

    evo.tune(play, {"hp": HP}, None, 30, workers=1, out="old")
    new = evo.tune(play, {"hp": HP}, {"maximize": typed}, 30, workers=1, warm_start="old")
    assert new.best == {"hp": 9}


@BOTH_WAYS
def test_a_data_file_keeps_its_own_spelling(project, typed, theirs):
    project.write("units.json", json.dumps({theirs: {"hp": 2}}))
    project.write(
        "duel.py",
        f"""
        import evo
        METRICS = [{theirs!r}]
        def play(params, seed):
            return {{n: unit["hp"] for n, unit in evo.load_data("units.json", params).items()}}
        """,
    )
    config = {"game": "duel.py", "parameters": {f"{typed}.hp": HP}, "budget": 40}
    project.write("duel.yaml", json.dumps(config | {"objective": {"maximize": typed}}))
    project.evo("run", "duel.yaml", "--out", "run", "--workers", "1", "--no-report")
    project.evo("export", "run", "--into", "units.json")
    assert json.loads((project.folder / "units.json").read_text()) == {theirs: {"hp": 9}}


def test_a_requirement_on_the_only_scenario_is_met():
    keys = {"scenarios": ["cave"], "require": {"hp": {"max": 5.5, "every_scenario": True}}}
    result = evo.tune(lambda p, _: {"score": p["hp"], **p}, {"hp": HP}, None, 60, workers=1, **keys)
    assert result.best == {"hp": 5}


def test_keys_in_both_spellings_stay_apart(project):
    project.write("units.json", json.dumps({COMPOSED: 1, DECOMPOSED: 2}))
    assert evo.load_data("units.json", {DECOMPOSED: 5}) == {COMPOSED: 1, DECOMPOSED: 5}


def test_files_with_equal_stems_get_distinct_labels(project):
    for folder in ("maps", "more", "new"):
        (project.folder / folder).mkdir()
        for name in ("1.txt", f"{folder}.txt"):
            project.write(f"{folder}/{name}", "")
    project.write("a.yaml", "scenarios: {map: [maps/*.txt, more/*.txt]}")
    config = load_config("a.yaml", {"test_scenarios": {"map": "new/*.txt"}})
    assert list(config.scenarios) == ["1", "maps", "more/1.txt", "more/more.txt"]
    assert list(config.test_scenarios) == ["new/1.txt", "new/new.txt"]
    with pytest.raises(InputError, match="would not be unseen"):
        load_config("a.yaml", {"test_scenarios": {"map": "maps/*.txt"}})
