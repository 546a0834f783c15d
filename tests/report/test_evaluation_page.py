import pytest

import evo
from evo.study.text import interval


@pytest.fixture
def evaluate(project):
    project.write(
        "toy.py",
        """
        def play(params, seed):
            return {"score": params["a"] * params["b"] + seed % 5, "moves": seed % 3}
        """,
    )
    project.write("toy.yaml", "{game: toy.py, fixed: {a: 1, b: 2, mode: x}, test_games: 20}")
    return lambda **changes: evo.evaluate_config("toy.yaml", changes, workers=1)


def test_one_setting(evaluate, report):
    result = evaluate()
    page = report(result)
    assert interval(result.settings["default"]["metrics"]["score"]) in page.opening
    assert page.figure_with("moves")


def test_settings_stand_side_by_side_with_their_tests(evaluate, report):
    result = evaluate(settings={"<script>": {"a": 1}, "$\\frac$": {"a": 4}, "_same": {"a": 1}})
    page = report(result)
    assert "2 of the 3 pairs differ" in page.opening
    assert {"<script>", "$\\frac$", "_same"} <= set(page.figures[0])
    assert all(interval(pair) in page.text for pair in result.differences)
    assert "<script" not in page.html
    assert (result.folder / "fitness.png").exists()


@pytest.mark.parametrize("sweep", [{"a": [3, 1, 2, 2]}, {"mode": ["x", "y"]}])
def test_a_sweep_has_a_curve_for_each_setting(evaluate, report, sweep):
    result = evaluate(sweep=sweep, settings={"_low": {"b": 1}, "high": {"b": 5}})
    page = report(result)
    assert {"_low", "high", *sweep} <= set(page.figures[0])
    for label, setting in result.settings.items():
        assert f"{label}  {interval(setting['metrics']['score'])}" in page.text


def test_a_map_is_drawn_even_of_half_a_sweep(evaluate, report):
    result = evaluate(sweep={"a": [1, 2, 3], "b": [10, 20]})
    assert "for a=3, b=20" in report(result).opening
    log = result.folder / "evaluations.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:3]))
    (result.folder / "result.json").unlink()
    page = report(evo.load(result.folder))
    assert "3 of 6 settings" in page.opening
    assert {"a", "↑ b", "10", "20"} <= set(page.figures[0])
