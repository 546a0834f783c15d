import math
import random
import re
import shlex

import matplotlib
import pytest
from PIL import Image

import evo
from evo.study.text import interval, values_text

X = {"x": {"type": "float", "low": 0, "high": 1}}
GA = {"name": "ga", "population": 10, "games": 2, "elitism": 1}


def hill(params, seed):
    return 10 - 20 * (params["x"] - 0.6) ** 2 + random.Random(seed).gauss(0, 1)


def tune(play=hill, parameters=X, objective=None, budget=200, tuner=GA, **more):
    return evo.tune(play, parameters, objective, budget, tuner=tuner, workers=1, **more)


def test_the_papers_run(project, report):
    result = evo.run_config("paper", out="a run")
    page = report(result)
    assert page.opening == result.conclusion
    assert all(re.search(rf"{name}\s+{value}\s", page.text) for name, value in result.best.items())
    assert interval(result.metrics["health"]) in page.opening
    assert "remapping_rate matters." in page.text
    assert page.figure_with("health_threshold: does not matter")
    assert page.figure_with("obstacle_radius: does not matter")
    assert page.figure_with(f"answer, tested: {result.metrics['health']['mean']:.1f}")
    assert len(page.figures) == 1 + 3 + 3 + 3 + 1
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="(.*?)"', page.html))
    assert len(page.html) < 2_000_000
    assert Image.open(result.folder / "fitness.png").width >= 1000
    command = shlex.split(re.search(r"python -m evo\.run .*'", page.text)[0])
    assert project.result("run", *command[3:]) == result.to_dict()


def test_names_and_values_stay_text(project, report):
    odd = ["<script>", "$\\frac$", "=1+1", "_é速度", "a\x00\nb"]
    parameters = {
        odd[1]: {"type": "choice", "values": odd, "default": odd[2]},
        odd[0]: {"type": "float", "low": 1e-4, "high": 1, "log": True, "default": 1},
        odd[3]: {"type": "int", "low": 1, "high": 9, "when": {odd[1]: odd[4]}, "default": 1},
    }

    def play(params, seed):
        if seed % 20 == 0:
            raise ValueError("<script>")
        return {"$x^$": odd.index(params[odd[1]]) + abs(math.log10(params[odd[0]]) + 2)}

    result = tune(play, parameters, {"minimize": "$x^$"}, 400, failures={"score": 3}, out="<b>")
    page = report(result)
    assert "<script" not in page.html
    assert "<b>" not in page.html
    assert "Gain over the defaults" in page.opening
    assert "ValueError: <script>" in page.text.partition("Failures")[2]
    assert "Switched off at these values: _é速度." in page.text
    assert {*odd[:4], "a  b"} <= set(page.figure_with("=1+1"))
    assert {"0.0001", "0.01", "1"} <= set(page.figure_with("<script>: "))
    assert page.figure_with("$x^$ (lower is better)")


def test_a_front_is_drawn_and_listed(project, report):
    def play(params, seed):
        return {"fun": params["x"], "cost": params["x"] ** 2 + seed % 3 / 10}

    goals = [{"maximize": "fun"}, {"minimize": "cost"}]
    result = tune(play, X, goals, 300, {"name": "nsga2", "population": 8, "games": 2})
    page = report(result)
    assert "cost (lower is better)" in " ".join(page.figure_with("the front, tested"))
    assert all(values_text(point["values"]) in page.text for point in result.front)


def test_a_missed_target_is_in_the_opening(project, report):
    page = report(tune(objective={"target": {"score": 15}}))
    assert "14.25 to 15.75, is missed" in page.opening
    assert page.figure_with("distance of score from 15")


def test_an_extended_run_shows_the_earlier_answer_and_the_new_one(project, report):
    tune(out="run")
    result = tune(budget=400, out="run", resume=True)
    page = report(result)
    assert page.figure_with("earlier answer, tested")
    assert page.figure_with(f"mean: {result.metrics['score']['mean']:.4g}")


@pytest.mark.parametrize(("batches", "words"), [(0, "no batch"), (3, "after 60 search games")])
def test_an_unfinished_run(project, report, batches, words):
    folder = tune().folder
    log = folder / "evaluations.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines[:batches]) + lines[batches][:30])
    (folder / "result.json").unlink()
    page = report(evo.load(folder))
    assert "unfinished" in page.opening
    assert words in page.opening
    assert "tested" not in " ".join(page.figures[0])
    assert (folder / "fitness.png").exists()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("play", "parameter", "budget"),
    [
        (lambda params, seed: 0.0, X["x"], 60),
        (lambda params, seed: 1e-9 * params["x"] + 1e-12 * (seed % 5), X["x"], 60),
        (lambda params, seed: 1e15 + 1e13 * params["x"], X["x"], 60),
        (lambda params, seed: seed % 2, {"type": "int", "low": 3, "high": 3}, 60),
        (lambda params, seed: seed % 2, {"type": "choice", "values": list(range(99))}, 60),
        (lambda params, seed: seed % 2, {"type": "bool"}, 3),
    ],
    ids=["constant", "tiny", "huge", "one value", "many choices", "three games"],
)
def test_degenerate_runs_get_a_sound_page(project, report, play, parameter, budget):
    page = report(tune(play, {"x": parameter}, budget=budget, test_games=5))
    words = " ".join([page.text, *map(" ".join, page.figures)])
    assert not re.search(r"\b(nan|inf|None)\b", words)


@pytest.mark.filterwarnings("error")
def test_long_choices_and_large_scores_leave_room_for_a_map(project, report):
    words = {"type": "choice", "values": ["W" * 30, "M" * 30]}
    page = report(tune(lambda p, seed: 1e11 * (p["a"] == p["b"]), {"a": words, "b": words} | X))
    assert page.figure_with("↑ ")


def test_a_report_leaves_matplotlib_as_it_was_and_ignores_its_settings(project, report):
    result = tune()
    plain = report(result).html
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "backend": "template"}):
        before = matplotlib.rcParams.copy()
        assert report(result).html == plain
        assert matplotlib.rcParams == before


def test_a_result_shows_itself_in_a_notebook_without_writing(project):
    result = tune()
    before = project.snapshot(result.folder)
    shown = result._repr_html_()
    assert interval(result.metrics["score"]) in shown
    assert (shown.count("<img"), shown.count("<body")) == (1, 0)
    assert project.snapshot(result.folder) == before
