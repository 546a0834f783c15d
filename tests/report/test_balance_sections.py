"""Changed values, requirements and scenarios in the reports."""

import json
import random
import re

import pytest

import evo
from evo.study.text import interval

pytestmark = [pytest.mark.usefixtures("project"), pytest.mark.filterwarnings("error")]

X = {"type": "float", "low": 0, "high": 10, "default": 9}
LEVELS = {"cave": {"top": 2}, "<script>": {"top": 4}, "$\\frac$": {"top": 6}}


def play(params, seed):
    x, top = params["x"], params.get("top", 5)
    return {"score": random.gauss(-((x - top) ** 2), 2), "cost": random.gauss(x * top, 2)}


def tune(objective=None, budget=300, parameters=None, **keys):
    return evo.tune(play, parameters or {"x": X}, objective, budget, workers=1, **keys)


def words_of(page):
    return " ".join([page.text, *map(" ".join, page.figures)])


def test_the_least_change_shows_what_changed_and_each_band(report):
    parameters = {"idle": X | {"size": 2}, "x": X | {"type": "int"}}
    result = tune("least_change", 600, parameters, require={"cost": [27, 33]})
    page = report(result)
    assert re.search(r"Change\s+x\s+9\s+6\s+-3 \(-33%\)\s+Values that stay.*: 2 of 3", page.text)
    assert f"met: {interval(result.metrics['cost'])}" in page.text
    assert f"missed: {interval(result.defaults['metrics']['cost'])}" in page.text
    assert {"Yours", "New", "allowed"} <= set(page.figure_with("cost: 27 to 33"))
    assert "answer: 0.3000" in page.figure_with("total change")
    assert not re.search(r"\b(race|luckiest|partly luck)\b", words_of(page))
    assert result._repr_html_().count("<img") == 2


def test_a_changed_item_of_a_long_vector_is_named():
    def last_item(params, seed):
        return {"cost": params["v"][-1]}

    keys = {"require": {"cost": {"max": 8}}, "workers": 1}
    result = evo.tune(last_item, {"v": X | {"size": 45}}, "least_change", 600, **keys)
    assert "v[44]" in repr(result)
    assert "44 of 45" in result._repr_html_()


def test_kept_values_are_not_shown_as_changed(report):
    page = report(tune("least_change", require={"cost": {"max": 60}}))
    assert "All your values stay" in page.text
    assert page.figure_with("defaults (kept): 0")


@pytest.mark.parametrize("objective", ["least_change", {"maximize": "cave.score"}])
def test_an_extended_run_shows_its_earlier_answer(report, objective):
    keys = {"scenarios": LEVELS, "require": {"cost": {"max": 30}}, "out": "run"}
    tune(objective, **keys)
    page = report(tune(objective, 450, resume=True, **keys))
    assert page.figure_with("earlier answer")
    assert set(LEVELS) <= set(page.figure_with("cost by scenario"))
    assert "<script" not in page.html


def test_the_gap_sets_tuned_against_unseen(report):
    result = tune(scenarios=LEVELS, test_scenarios={"keep": {"top": 5}})
    page = report(result)
    assert interval(result.gap["score"]) in page.text
    assert interval(result.scenarios["keep"]["metrics"]["score"]) in page.text
    assert {"keep", *LEVELS} <= set(page.figure_with("tuned on"))
    assert page.figure_with("answer, unseen scenarios")


def test_many_scenarios_are_sorted_and_folded(report):
    levels = {f"level {n}": {"top": 1 + n / 20} for n in range(60)}
    require = {"cost": {"max": 20, "every_scenario": True}}
    result = tune(budget=600, scenarios=levels, require=require, test_games=240, tuner="random")
    page = report(result)
    assert "all 60, sorted by mean" in page.figure_with("60 means: at most 20")
    assert page.text.count("40 more rows") == 3
    assert "level 59.cost" not in page.text.partition("Requirements")[0]
    assert not re.search(r"\b(nan|inf|None)\b", words_of(page))


@pytest.mark.parametrize("points", [0, 2, 7])
def test_an_evaluation_shows_its_scenarios(project, report, points):
    project.write("g.py", "def play(p, seed): return {'cost': p['x'] * p['top'] + seed % 3}")
    config = {"game": "g.py", "parameters": {"x": X}, "scenarios": LEVELS, "test_games": 30}
    config |= {"objective": "least_change", "require": {"cave.cost": {"max": 9}}}
    project.write("c.yaml", json.dumps(config))
    sweep = {"sweep": {"x": list(range(points))}} if points else {}
    result = evo.evaluate_config("c.yaml", sweep, workers=1)
    page = report(result)
    for setting in result.settings.values():
        assert interval(setting["scenarios"]["<script>"]["metrics"]["cost"]) in page.text
    assert "<script" not in page.html
    (result.folder / "result.json").unlink()
    assert "total change" not in words_of(report(evo.load(result.folder)))


def test_of_many_kept_values_only_those_that_differ_are_printed():
    held = {name: {"type": "choice", "values": [1], "default": 1} for name in "abcdefghi"}
    text = repr(tune(parameters=held | {"x": X | {"default": 5}}, tuner="random"))
    assert re.search(r"Tried +Change\nx +5 .*\nValues that are the same in both: 9", text)


def test_the_least_change_fits_no_effects(report):
    page = report(tune("least_change", require={"cost": [27, 33]}))
    assert "Effects are not worked out for least_change" in page.text
    assert "change in cost" not in words_of(page)


def test_effects_never_move_a_value_that_a_constraint_ties(report):
    parameters = {"x": X, "on": {"type": "bool", "default": True}, "b": X, "c": X | {"size": 2}}
    parameters["a"] = X | {"when": {"on": True}}
    keys = {"constraints": ["a + b <= 18", "sum(c) <= 18"], "tuner": "random"}
    page = report(tune(parameters=parameters, **keys))
    assert "No effect is given for on, b, c and a:" in page.text
    assert sum("change in score" in texts for texts in page.figures) == 1
    assert "Pairs of parameters" not in page.text
    page = report(tune(constraints=["x <= 9"], tuner="random"))
    assert "No effect is given for x:" in page.text


def test_the_metrics_without_effects_are_named(report):
    require = {"cost": {"max": 30, "every_scenario": True}}
    page = report(tune(scenarios=LEVELS | {"last": {"top": 3}}, require=require, tuner="random"))
    assert "the first 4 metrics, and not for last.cost." in page.text


def test_an_evaluation_of_many_values_names_those_that_differ(project, report):
    project.write("g.py", "def play(p, seed): return seed % 3")
    project.write(
        "c.yaml", json.dumps({"game": "g.py", "parameters": dict.fromkeys("abcdefghij", X)})
    )
    page = report(result := evo.evaluate_config("c.yaml", at={"c": 2}, workers=1))
    assert repr(result).startswith("default (c=2, and the defaults of 9 other values), 200 games")
    assert page.opening.startswith("At c=2, and the defaults of 9 other values, mean score")
