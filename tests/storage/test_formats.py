"""Folders as each released format wrote them. They must open, whole, in every later release."""

import json
import shutil
from pathlib import Path

import pytest

import evo
from evo.report import write_report


@pytest.fixture
def format_1(tmp_path):
    """Without the game, for opening a folder must not need it."""
    stored = Path(__file__).with_name("format-1")
    return shutil.copytree(stored, tmp_path / "copy", ignore=shutil.ignore_patterns("*.py"))


@pytest.mark.parametrize("kind", ["run", "evaluate", "compare"])
def test_format_1_opens_and_is_reported(format_1, kind):
    result = evo.load(format_1 / kind)
    assert result.kind == kind
    assert result.to_dict() == json.loads((format_1 / kind / "result.json").read_bytes())
    assert list(result.config.parameters) == ["reach", "style", "depth"]
    assert str(result.folder) in repr(result)
    write_report(result)
    assert (format_1 / kind / "report.html").exists()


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
    (format_1 / "run/run.json").write_text('{"format": 2}')
    with pytest.raises(evo.InputError, match="upgrade evotune"):
        evo.load(format_1 / "run")
