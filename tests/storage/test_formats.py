"""Folders as each released format wrote them. They must open, whole, in every later release."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.report import write_report
from evo.storage.history import history

STORED = sorted(Path(__file__).parent.glob("format-*/*/config.yaml"))


@pytest.fixture
def copy_of(tmp_path):
    """Gives a copy of a stored folder, beside its game unless that is left out."""

    def copy(name, ignore=None):
        format, _, folder = name.partition("/")
        return (
            shutil.copytree(Path(__file__).with_name(format), tmp_path / format, ignore=ignore)
            / folder
        )

    return copy


@pytest.fixture
def format_1(copy_of):
    return copy_of("format-1")


def stored_games(folder):
    """Each finished game's seed and score, read without evotune."""
    games = set()
    for log in folder.rglob("*.jsonl"):
        for line in map(json.loads, log.read_text().splitlines()):
            seeds, scores = (
                np.ravel(line.get("seeds", [])),
                line.get("metrics", {}).get("score", []),
            )
            games |= set(zip(seeds.tolist(), np.ravel(scores).tolist(), strict=False))
    return {game for game in games if game[1] is not None}


@pytest.mark.parametrize("name", [f"{f.parts[-3]}/{f.parts[-2]}" for f in STORED])
def test_a_stored_folder_opens_without_its_game_and_is_reported(copy_of, name):
    folder = copy_of(name, shutil.ignore_patterns("*.py"))
    result = evo.load(folder)
    assert str(result.folder) in repr(result)
    if (folder / "result.json").exists():
        assert result.to_dict() == json.loads((folder / "result.json").read_bytes())
    if result.kind != "compare":
        table = result.to_dataframe()
        assert set(zip(table.seed, table.score, strict=True)) == stored_games(folder)
    write_report(result)
    assert (folder / "report.html").exists()


@pytest.mark.parametrize("state", ["finished", "in-search", "in-test"])
@pytest.mark.parametrize(
    "name", ["format-1/auto", "format-1/ga", "format-1/cma_es", "format-2/auto"]
)
def test_a_stored_run_is_resumed_and_extended_and_loses_no_game(copy_of, name, state):
    folder = copy_of(f"{name}-{state}")
    before, games = evo.load(folder), stored_games(folder)
    steps = history(before.records("search"), before.objective)[:-1]
    result = evo.run_config(folder, out=folder, resume=True, workers=1)
    played = sum(result.info["hosts"].values())  # over both releases
    assert played == sum(result.games.values())
    assert 275 < result.games["search"] + result.games["selection"] <= 300
    assert before.result in (None, result.result)
    extended = evo.run_config(folder, {"budget": 600}, out=folder, resume=True, workers=1)
    assert 590 < extended.games["search"] + extended.games["selection"] <= 600
    assert games < stored_games(folder)
    assert extended.history()[: len(steps)] == steps
    assert extended.info["format"] == extended["format"] == 2


@pytest.mark.parametrize("name", ["format-1/evaluate-unfinished", "format-2/evaluate-unfinished"])
def test_a_stored_evaluation_plays_only_what_is_left(copy_of, name):
    folder = copy_of(name)
    result = evo.evaluate_config(folder / "config.yaml", out=folder, resume=True, workers=1)
    assert sum(result.info["hosts"].values()) == 40
    assert (
        result.settings
        == evo.evaluate_config(folder / "config.yaml", out=folder.parent / "new").settings
    )


@pytest.mark.parametrize(
    "name", ["format-1/compare", "format-1/compare-unfinished", "format-2/compare-unfinished"]
)
def test_a_stored_comparison_is_resumed_with_more_repeats(copy_of, name):
    folder = copy_of(name)
    games = stored_games(folder)
    result = evo.compare_config(folder, {"repeats": 3}, out=folder, resume=True, workers=1)
    shutil.rmtree(folder / "unfinished", ignore_errors=True)
    assert games < stored_games(folder)
    assert [len(tuner["runs"]) for tuner in result.tuners.values()] == [3, 3]
    again = evo.compare_config(folder, out=folder, resume=True, workers=1)
    assert (again.result, again.info["hosts"]) == (result.result, result.info["hosts"])


def test_a_stored_study_takes_the_games_that_were_out(copy_of):
    study = evo.Study(copy_of("format-2/asked"))
    study.tell(1, 0.5)
    with pytest.raises(evo.InputError, match="already been told"):
        study.tell(2, 0.5)
    assert [game.id for game in study.ask(2, again=True)] == [0, 3]


def test_a_format_1_log_gives_the_stored_result(format_1):
    run = evo.load(format_1 / "run")
    *_, test = run.records("test")
    assert test.metrics["score"][0].mean() == pytest.approx(run.metrics["score"]["mean"])
    assert test.request.values["reach"][0] == run.best["reach"]
    assert run.history()[-1].games == run.games["search"] == 234
    stored = (run.folder / "history.csv").read_text().splitlines()[1:]
    for step, line in zip(run.history(), stored, strict=True):
        assert list(step) == pytest.approx([float(cell) for cell in line.split(",")])


def test_a_later_format_asks_for_an_upgrade(format_1):
    (format_1 / "run/run.json").write_text('{"format": 3}')
    with pytest.raises(evo.InputError, match="upgrade evotune"):
        evo.load(format_1 / "run")
