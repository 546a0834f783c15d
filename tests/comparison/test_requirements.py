"""Comparisons with `require`, `least_change` and `test_scenarios`."""

import csv
import random

import pytest

import evo
from evo.report import report_html
from evo.tuners import Tuner

pytestmark = [pytest.mark.usefixtures("project"), pytest.mark.filterwarnings("error")]

X = {"x": {"type": "float", "low": 0, "high": 1, "default": 1}}
CHEAP = {"cost": {"max": 0.5}}
SCENARIOS = {
    "scenarios": {"a": {"top": 0.9}, "b": {"top": 1.0}},
    "test_scenarios": {"c": {"top": 0.1}, "d": {"top": 0.2}, "e": {"top": 0.3}},
}


def play(params, seed):
    x = params["x"]
    return {
        "score": random.gauss(-abs(x - params.get("top", 1)), 0.02),
        "cost": random.gauss(x + params.get("top", 0), 0.02),
    }


def stuck_at(x):
    class Stuck(Tuner):
        def search(self):
            while True:
                yield self.batch([[x]], 2)

    return Stuck


def compare(places, objective=None, game=play, parameters=X, **keys):
    tuners = {str(x): {"name": stuck_at(x)} for x in places}
    keys = {"tuners": tuners, "repeats": 2, "test_games": 30, "workers": 1} | keys
    return evo.compare_tuners(game, parameters, objective, 80, **keys)


@pytest.mark.parametrize(
    "objective", [{"maximize": "score"}, {"target": {"cost": 2}}, "least_change"], ids=str
)
def test_breaking_a_requirement_never_pays(objective):
    result = compare([1.0, 0.6, 0.1, 0.4], objective, require=CHEAP)
    tuners = result.tuners
    assert list(tuners) == ["0.4", "0.1", "0.6", "1.0"]
    assert all(pair["verdict"] == "better" for pair in result.pairs)
    for points in zip(*(tuner["curve"] for tuner in tuners.values()), strict=True):
        means = [result.sign * point["tested"]["mean"] for point in points]
        assert means == sorted(means, reverse=True)
    assert tuners["0.4"]["requirements"] == {"met": 2, "undecided": 0, "missed": 0, "penalized": 0}
    assert tuners["0.6"]["requirements"] == {"met": 0, "undecided": 0, "missed": 2, "penalized": 2}


def test_the_text_the_files_and_the_report_say_how_often_they_were_met():
    result = compare([1.0, 0.4], "least_change", require=CHEAP)
    assert result.tuners["0.4"]["tested"] == pytest.approx({"mean": 0.6, "low": 0.6, "high": 0.6})
    broken = result.tuners["1.0"]["runs"][0]
    assert broken["requirements"] == {"cost": "missed"}
    assert broken["tested"] - broken["penalty"] == pytest.approx(0)
    with (result.folder / "comparison.csv").open(encoding="utf-8-sig") as file:
        assert [(r["met"], r["missed"]) for r in csv.DictReader(file)] == [("2", "0"), ("0", "2")]
    page = report_html(result)
    assert "meet every requirement in 2 of 2 runs" in page
    for text in (repr(result), page):
        assert "penalized" in text
        assert "claimed" not in text
    own = evo.load(result.folder / "runs" / str(result.tuners["0.4"]["runs"][0]["seed"]))
    assert "Every requirement is met" in own.conclusion
    assert "your values stay" not in own._repr_html_()
    assert "Keep your values" not in own.conclusion


def test_it_is_said_when_no_answer_meets_them():
    assert "No run's answer was shown to meet" in repr(compare([0.7, 0.9], require=CHEAP))


def test_an_answer_whose_games_fail_is_penalized():
    def fragile(params, seed):
        assert params["x"] < 0.9
        return play(params, seed)

    result = compare(
        [1.0, 0.1], game=fragile, require=CHEAP, failures={"score": {"score": -1, "cost": 0}}
    )
    assert list(result.tuners) == ["0.1", "1.0"]
    assert result.tuners["1.0"]["requirements"]["penalized"] == 2


def test_tuners_are_ranked_on_the_unseen_scenarios():
    result = compare([0.9, 0.2], **SCENARIOS)
    assert list(result.tuners) == ["0.2", "0.9"]
    assert result.tuners["0.9"]["tested"]["mean"] == pytest.approx(-0.7, abs=0.03)
    assert result.test_scenarios == ["c", "d", "e"]
    assert all("no search saw" in text for text in (repr(result), report_html(result)))


def test_a_requirement_holds_in_every_unseen_scenario():
    require = {"cost": {"max": 0.55, "every_scenario": True}}
    tuners = compare([0.3, 0.1], require=require, **SCENARIOS).tuners
    assert [(label, each["requirements"]["met"]) for label, each in tuners.items()] == [
        ("0.1", 2),
        ("0.3", 0),
    ]


def test_a_resume_keeps_the_result_and_refuses_another_test():
    keys = {"require": CHEAP, "out": "out", **SCENARIOS, "tuners": ["auto", "random"]}
    first = compare([], "least_change", **keys)
    keys["resume"] = True
    assert compare([], "least_change", **keys).tuners == first.tuners
    with pytest.raises(evo.InputError, match="test_scenarios was"):
        compare([], "least_change", **keys | {"test_scenarios": {"f": {"top": 0.4}}})
    with pytest.raises(evo.InputError, match="defaults was"):
        compare([], "least_change", parameters={"x": X["x"] | {"default": 0.9}}, **keys)
