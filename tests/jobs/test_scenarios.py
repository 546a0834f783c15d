import json
import random

import numpy as np
import pytest

import evo
from evo.config import load_config
from evo.core.errors import InputError
from evo.problem.scenarios import round_means, scenarios_of

pytestmark = pytest.mark.usefixtures("project")

X = {"x": {"type": "float", "low": 0, "high": 10, "default": 9}}
LEVELS = {
    "cave": {"top": 2, "base": 0},
    "town": {"top": 4, "base": 1000},
    "sea": {"top": 6, "base": 50},
}


def play(params, seed):
    return params["base"] - (params["x"] - params["top"]) ** 2 + random.gauss(0, 2)


def play_batch(params, seeds):
    assert np.ndim(params["top"]) == 0
    return params["base"] - (params["x"] - params["top"]) ** 2 + seeds % 5


def tune(game=play, objective=None, budget=900, **keys):
    return evo.tune(game, X, objective, budget, **{"workers": 1, "scenarios": LEVELS} | keys)


@pytest.mark.parametrize(("game", "tuner"), [(play, "auto"), (play_batch, "auto"), (play, "de")])
def test_scenarios_are_played_evenly_and_weigh_equally(game, tuner):
    result = tune(game, tuner=tuner, budget=3000)
    assert result.best["x"] == pytest.approx(4, abs=0.8)
    games = result.to_dataframe()
    assert games[games.phase == "search"].scenario.value_counts(normalize=True).min() > 0.3
    seeds = games[games.phase == "test"].groupby(["x", "scenario"]).seed.apply(tuple)
    assert len(seeds) == 6
    assert seeds.nunique() == 1
    means = [each["metrics"]["score"]["mean"] for each in result.scenarios.values()]
    score = result.metrics["score"]
    assert score["mean"] == pytest.approx(np.mean(means))
    assert score["high"] - score["low"] < 1  # the scenarios' differences are not noise
    assert score["games"] == result.games["test"] == 750


def test_unseen_scenarios_are_never_searched_and_show_the_gap():
    result = tune(
        test_scenarios={"keep": {"top": 9, "base": 350}, "hill": {"top": 3, "base": 350}},
        report=True,
    )
    games = result.to_dataframe()
    assert set(games[games.phase != "test"].scenario) == set(LEVELS)
    assert list(result.scenarios) == ["keep", "hill"]
    x, gap = result.best["x"], result.gap["score"]
    losses = [np.mean((x - np.array(tops)) ** 2) for tops in ([9, 3], [2, 4, 6])]
    assert gap["low"] < losses[0] - losses[1] < gap["high"] < gap["low"] + 2
    assert gap["change"]["mean"] > 10
    assert len(games) == sum(result.games.values())
    assert "Unseen" in repr(result)


def test_a_requirement_can_hold_in_every_scenario():
    def costs(params, seed):
        return {"score": params["x"], "cost": params["x"] * params["top"] + random.gauss(0, 1)}

    overall = tune(costs, require={"cost": {"max": 24}})
    each = tune(costs, require={"cost": {"max": 24, "every_scenario": True}}, report=True)
    assert 5.5 < overall.best["x"] < 6
    assert 3.8 < each.best["x"] < 4
    assert each.games["search"] == 900
    assert each.requirements["cost"]["scenarios"]["town"]["verdict"] == "met"
    assert each.defaults["requirements"]["cost"]["scenarios"]["cave"]["verdict"] == "met"
    assert each.defaults["requirements"]["cost"]["verdict"] == "missed"


@pytest.mark.parametrize("tuner", ["auto", "cma_es"])
def test_an_objective_can_name_one_scenario(tuner):
    result = tune(objective={"maximize": "sea.score"}, budget=3000, tuner=tuner)
    assert result.best["x"] == pytest.approx(6, abs=0.6)


@pytest.mark.parametrize("objective", [None, {"maximize": "sea.score"}])
def test_workers_a_resume_and_ask_and_tell_give_the_same_result(objective):
    keys = {"objective": objective, "horizon": 300, "test_games": 30}
    whole = tune(budget=300, **keys)
    tune(budget=101, out="part", **keys)
    assert tune(budget=300, out="part", resume=True, workers=2, **keys).metrics == whole.metrics
    study = evo.Study("asked", parameters=X, scenarios=LEVELS, budget=300, **keys)
    while not study.done:
        for game in study.ask(50):
            random.seed(game.seed)
            study.tell(game.id, play(game.params, game.seed))
    assert evo.load("asked").best == whole.best


def test_failures_among_many_scenarios_leave_a_true_figure():
    def flaky(params, seed):
        if random.Random(f"{seed} {params['scenario']}").random() < 0.1:
            raise ValueError
        return params["scenario"] * 10 - params["x"] + random.gauss(0, 1)

    result = tune(flaky, scenarios=list(range(60)), failures={"avoid": True})
    score = result.metrics["score"]
    assert score["low"] < 295 - result.best["x"] < score["high"] < score["low"] + 3
    assert result.failure_rate["mean"] == pytest.approx(0.1, abs=0.03)


def test_a_time_limit_cuts_the_test_at_a_whole_round():
    result = tune(budget=None, time_limit=1.5, test_games=3_000_000)
    assert len({each["metrics"]["score"]["games"] for each in result.scenarios.values()}) == 1


def test_a_warm_start_never_learns_from_unseen_scenarios():
    first = tune(budget=300, test_scenarios=[{"top": 9, "base": 0}], test_games=30)
    second = tune(budget=60, warm_start=first)
    assert second.warm_start["games"] == 300 + first.games["gap"]


def test_an_evaluation_and_a_comparison_play_the_scenarios(project):
    project.write("g.py", "def play(params, seed): return params['base'] - params['x'] + seed % 2")
    project.write("c.yaml", json.dumps({"game": "g.py", "parameters": X, "scenarios": LEVELS}))
    (setting,) = evo.evaluate_config("c.yaml", {"test_games": 20}).settings.values()
    assert setting["games"] == 21
    assert setting["scenarios"]["town"]["metrics"]["score"]["mean"] == pytest.approx(991.5, abs=0.5)
    changes = {"tuners": ["auto", "random"], "budget": 200, "repeats": 2}
    tested = evo.compare_config("c.yaml", changes, report=True).tuners["auto"]["tested"]
    assert 345 < tested["low"] < tested["high"] < 356


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("{cave: {map: c.txt}, plain: }", {"cave": {"map": "c.txt"}, "plain": {}}),
        ("[{map: c.txt}, {a: 1, b: 2}]", {"c.txt": {"map": "c.txt"}, "a=1, b=2": {"a": 1, "b": 2}}),
        ("[easy, 2]", {"easy": {"scenario": "easy"}, "2": {"scenario": 2}}),
        ("{skill: [1, 2]}", {"1": {"skill": 1}, "2": {"skill": 2}}),
        ("{map: maps/*.txt}", {"a": {"map": "maps/a.txt"}, "b": {"map": "maps/b.txt"}}),
        ("maps/a*.txt", {"a": {"scenario": "maps/a.txt"}}),
        (
            "{x: {map: maps/a*, n: 1}, y: {rule: a*b}}",
            {"x/a": {"map": "maps/a.txt", "n": 1}, "y": {"rule": "a*b"}},
        ),
    ],
)
def test_the_ways_of_writing_scenarios(project, written, expected):
    (project.folder / "maps").mkdir()
    project.write("maps/a.txt", "")
    project.write("maps/b.txt", "")
    project.write("c.yaml", f"scenarios: {written}".replace("plain: }", "plain: {}}"))
    assert load_config("c.yaml").scenarios == expected


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scenarios": {"map": "maps/*.txt"}}, "no file in .* matches maps/"),
        ({"scenarios": ["a", "a"]}, "two scenarios are called 'a'"),
        ({"scenarios": [{"x": 1}]}, "also in parameters"),
        ({"test_scenarios": {"other": LEVELS["sea"]}}, "would not be unseen"),
        ({"test_scenarios": ["new"], "objective": {"maximize": "sea.score"}}, "not both searched"),
    ],
)
def test_bad_scenarios_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        tune(pytest.fail, **keys)


@pytest.mark.parametrize("size", [2, 3, 8, 50])
def test_each_round_has_every_scenario_and_no_place_keeps_one(size):
    rounds = scenarios_of(
        list(map(str, range(size))), np.arange(size * size * 20).reshape(-1, size)
    )
    assert all(len(set(each)) == size for each in rounds)
    assert len(set(rounds[:, 0])) == size


def test_the_error_of_round_means_is_right_when_games_are_missing():
    rng, means, errors = np.random.default_rng(0), [], []
    for _ in range(500):
        games = np.tile([0, 100, 500], 60) + rng.normal(size=180) + rng.normal(size=60).repeat(3)
        rounds = round_means(np.where(rng.random(180) < 0.3, np.nan, games), 3)
        means.append(rounds.mean())
        errors.append(rounds.var(ddof=1) / len(rounds))
    assert np.mean(means) == pytest.approx(200, abs=0.03)
    assert np.var(means) == pytest.approx(np.mean(errors), rel=0.15)


def test_a_miss_in_unseen_scenarios_alone_is_no_conflict():
    def turns(params, seed):
        return {"turns": params["x"] + params["base"] + random.gauss(0, 1)}

    keys = {"scenarios": {"a": {"base": 0}}, "test_scenarios": {"b": {"base": 5}}}
    result = tune(turns, "least_change", require={"turns": {"max": 6}}, **keys)
    assert result.requirements["turns"]["verdict"] == "missed"
    assert "conflict" not in result.to_dict()
    assert "In those that it was tuned on, the mean of turns is 5." in result.conclusion
