import random
import shutil

import numpy as np
import pytest

import evo
from evo.tuners import BUILT_IN, Tuner

X = {"type": "float", "low": 0, "high": 1}
MODE = {"type": "choice", "values": ["a", "b"]}

pytestmark = pytest.mark.usefixtures("project")


def play(params, seed):
    rng = random.Random(f"{seed} {params['x']}")
    return rng.gauss(-9 * (params["x"] - 0.3) ** 2 - (params.get("mode") == "b"), 0.3)


def tune(parameters, budget, play=play, **keys):
    return evo.tune(play, parameters, budget=budget, **{"test_games": 50, "workers": 1} | keys)


def told(parameters, **keys):
    """What a tuner is given by a warm start from the folder `old`."""
    problems = []

    class Spy(Tuner):
        def search(self):
            problems.append(self.problem)
            yield self.batch(self.problem.starts[:1], 2)

    result = tune(parameters, 10, tuner=Spy, **{"warm_start": "old"} | keys)
    (problem,) = problems
    settings = [
        problem.space.values(point)
        for scores in problem.known
        for point in scores.points.repeat(scores.seeds.shape[1], axis=0)
    ]
    assert result.warm_start["games"] == len(settings)
    return settings, problem.starts


def test_a_tenth_of_the_games_keeps_the_earlier_answers_quality_in_a_wider_range():
    def bowl(params, seed):
        rng = random.Random(f"{seed} {params}")
        return rng.gauss(-sum((value - 0.3) ** 2 for value in params.values()), 0.3)

    def regret(result):
        return sum((value - 0.3) ** 2 for value in result.best.values())

    narrow = dict.fromkeys("abcd", X)
    wide, rows = narrow | {"a": X | {"low": -1, "high": 2}}, []
    for seed in range(3):
        old = tune(narrow, 1500, bowl, seed=seed)
        runs = [old, *(tune(wide, 150, bowl, seed=seed, warm_start=w) for w in (old, []))]
        rows.append(list(map(regret, runs)))
    earlier, warm, cold = np.mean(rows, axis=0)
    assert warm < min(1.5 * earlier, cold)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "nsga2"])
def test_every_tuner_starts_warm_and_no_old_seed_is_played_again(name):
    results = [tune({"x": X}, 300, out="old")]
    for source in (["old"], ["old", "runs"]):
        folders = [results[-1].folder if each == "runs" else each for each in source]
        results.append(tune({"x": X | {"high": 2}}, 60, tuner=name, warm_start=folders))
        assert results[-1].games["search"] + results[-1].games["selection"] <= 60
        assert results[-1].metrics["score"]["games"] == 50
        assert results[-1].best["x"] == pytest.approx(0.3, abs=0.15)
    assert [result.warm_start["games"] for result in results[1:]] == [350, 350 + 110]
    seeds = [set(result.to_dataframe().seed) for result in results]
    assert sum(map(len, seeds)) == len(set.union(*seeds))


def test_games_outside_the_new_ranges_are_left_out():
    table = tune({"x": X, "mode": MODE}, 200, out="old").to_dataframe()
    settings, _ = told({"x": X | {"high": 0.5}, "mode": MODE | {"values": ["c", "a"]}})
    kept = table[(table.x <= 0.5) & (table["mode"] == "a")]
    assert sorted(each["x"] for each in settings) == pytest.approx(sorted(kept.x))
    assert {each["mode"] for each in settings} == {"a"}


def test_a_new_parameter_had_its_fixed_value_or_its_default():
    tune({"x": X}, 100, fixed={"mode": "b"}, out="old")
    parameters = {"x": X | {"default": 0}, "mode": MODE | {"default": "a"}}
    settings, _ = told(parameters | {"y": X | {"default": 0.25}})
    assert len(settings) == 150
    assert {(each["mode"], each["y"]) for each in settings} == {("b", 0.25)}


@pytest.mark.parametrize(
    "change",
    [
        {"parameters": {"x": X, "y": X}},
        {"parameters": {"x": X}, "fixed": {"mode": "b"}},
        {"parameters": {"x": X}, "play": lambda params, seed: params["x"]},
    ],
    ids=["unknown value", "other fixed value", "other game"],
)
def test_scores_that_no_longer_hold_give_only_starting_points(change):
    old = tune({"x": X}, 300, out="old")
    settings, starts = told(**change)
    assert not settings
    assert starts[0, 0] == pytest.approx(old.best["x"])


def test_a_grid_that_was_all_played_before_goes_straight_to_the_test():
    grid = {"name": "grid", "points": 11, "games": 40}
    tune({"x": X}, None, tuner=grid, out="old")
    result = tune({"x": X}, None, tuner=grid, warm_start="old", report=True)
    assert (result.games["search"], result.best["x"]) == (0, pytest.approx(0.3, abs=0.11))


def test_a_warm_run_is_resumed_without_the_earlier_folder():
    tune({"x": X}, 200, out="old")
    whole = tune({"x": X}, 120, warm_start="old", horizon=60)
    tune({"x": X}, 60, warm_start="old", out="new")
    shutil.rmtree("old")
    assert tune({"x": X}, 120, warm_start="old", out="new", resume=True).best == whole.best


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"warm_start": "nowhere"}, "warm_start.0: .*nowhere is not a run folder"),
        ({"parameters": {"x": X | {"low": 5, "high": 6}}}, "no game of old lies within"),
        ({"objective": {"maximize": "fun"}}, "reports fun"),
    ],
)
def test_a_folder_that_cannot_help_is_refused(project, keys, message):
    tune({"x": X}, 50, out="old")
    with pytest.raises(evo.InputError, match=message):
        tune(**{"parameters": {"x": X}, "budget": 50, "warm_start": "old"} | keys)
    assert not (project.folder / "runs").exists()
