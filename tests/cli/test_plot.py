import subprocess
import sys

import pytest

import evo

STARTS = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}


def tune(out, name="x", objective=None):
    parameters = {name: {"type": "float", "low": 0, "high": 1}}
    play = lambda params, seed: params[name] + seed % 3  # noqa: E731
    return evo.tune(play, parameters, objective, 300, tuner="random", out=out, workers=1)


def test_every_figure_is_saved_in_every_format_inside_the_folder(project):
    folder = tune("run", name="../$\\frac$ é速").folder
    project.evo("plot", "run", *(f"--format={kind}" for kind in STARTS))
    for kind, start in STARTS.items():
        files = list((folder / "figures").glob(f"*.{kind}"))
        assert len(files) == 4
        assert all(file.read_bytes().startswith(start) for file in files)
    assert (folder / "report.html").exists()
    assert (folder / "fitness.png").read_bytes() == (folder / "figures/fitness.png").read_bytes()


def test_runs_are_overlaid_under_names_that_tell_them_apart(project):
    tune("a/run")
    (tune("b/run").folder / "result.json").unlink()
    project.evo("plot", "a/run", "b/run", "--out", "new/both.SVG")
    svg = (project.folder / "new/both.SVG").read_text(encoding="utf-8")
    assert "a/run: tested" in svg
    assert "b/run: unfinished" in svg


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "not a run folder"),
        (["up", "down"], "different objectives"),
        (["up", "--out", "curve.jpg"], ".png, .svg or .pdf"),
    ],
)
def test_bad_input_is_named(project, arguments, words):
    tune("up")
    tune("down", objective={"minimize": "score"})
    assert words in project.evo("plot", *arguments, code=2).stderr


def test_a_report_loads_no_window_tuner_or_game(project):
    tune("run")
    script = (
        "import sys; from evo.report import write_report; from evo.storage import Run;"
        "write_report(Run('run')); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib.pyplot", "scipy.stats", "evo.tuners", "evo.adapters", "game"} & {
        *loaded
    }
