import evo
from evo.study.text import interval


def test_a_comparison_has_its_table_curves_and_gaps(project, report):
    tuners = {"<script>": "random", "$\\frac$": "random", "_grid": "grid", "de": "de"}
    result = evo.compare_tuners(
        lambda params, seed: params["x"] + seed % 3,
        {"x": {"type": "float", "low": 0, "high": 1}},
        budget=200,
        tuners=tuners,
        repeats=2,
        test_games=10,
        workers=1,
    )
    page = report(result)
    assert next(iter(result.tuners)) in page.opening
    assert all(interval(tuner["tested"]) in page.text for tuner in result.tuners.values())
    assert set(tuners) <= set(page.figures[0]) & set(page.figure_with("claimed by the search"))
    assert "<script" not in page.html

    (result.folder / "result.json").unlink()
    unfinished = report(evo.load(result.folder))
    assert "unfinished" in unfinished.opening
