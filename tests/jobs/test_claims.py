"""Whole runs on games of known truth. What they say must be true."""

import itertools
import json
import math
import os
import random
import re
import time
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.report import report_html
from evo.tuners import BUILT_IN, Tuner

X = {"type": "float", "low": 0, "high": 10}
QUICK = {"name": "random", "games": 4}

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def clock(monkeypatch):
    """A clock that only sleeping moves."""
    now = [0.0]
    for name in ("monotonic", "perf_counter"):
        monkeypatch.setattr(time, name, lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now.pop() + seconds))
    return time.monotonic


def tune(play, objective=None, budget=200, x=X, **more):
    return evo.tune(play, {"x": x}, objective, budget, **{"workers": 1} | more)


def luck(params, seed):
    """Any change of a value gives another game."""
    return random.Random(f"{seed} {params}")


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def matchup(chance):
    return lambda params, seed: {"won": luck(params, seed).random() < chance}


def test_a_matchup_that_nothing_changes_never_meets_its_target():
    aim = {"target": {"won": 0.5}}
    runs = [tune(matchup(0.6), aim, tuner=QUICK, seed=seed) for seed in range(20)]
    assert {run.targets["won"]["verdict"] for run in runs} <= {"missed", "undecided"}
    assert not any(run.targets["won"]["reached"] for run in runs)
    assert (
        tune(matchup(0.6), aim, tuner=QUICK, test_games=2000).targets["won"]["verdict"] == "missed"
    )


def test_a_verdict_states_its_band():
    result = tune(matchup(0.9), {"target": {"won": 0.99}}, tuner=QUICK, test_games=1000)
    assert result.targets["won"]["band"] == [0.9405, 1.0395]
    assert "0.9405 to 1.0395, is missed" in result.conclusion


def test_the_games_that_an_undecided_target_asks_for_settle_it():
    aim = {"target": {"won": [0.45, 0.55]}}
    few = tune(matchup(0.5), aim, tuner=QUICK, out="r").targets["won"]
    assert (few["verdict"], few["band"]) == ("undecided", [0.45, 0.55])
    more = tune(
        matchup(0.5), aim, tuner=QUICK, out="r", resume=True, test_games=few["games_needed"]
    )
    assert more.targets["won"]["verdict"] == "met"
    assert more.targets["won"]["reached"]


@pytest.mark.parametrize("band", [[0.5], [0.6, 0.4], [0.5, 0.5], [0, 1, 2], ["a", 1], "high"])
def test_a_bad_band_is_refused(band):
    with pytest.raises(evo.InputError, match=r"target\.won"):
        tune(matchup(0.5), {"target": {"won": band}})


def needle(params, seed):
    return (180 if abs(params["x"] - 7.3) < 1e-9 else 49 - params["x"]) + random.gauss(0, 5)


@pytest.mark.parametrize("tuner", sorted(set(BUILT_IN) - {"nsga2"}))
def test_defaults_that_nothing_beats_are_the_answer(tuner):
    result = tune(needle, budget=600, x=X | {"default": 7.3}, tuner=tuner)
    assert result.best == {"x": 7.3}
    assert result.metrics == result.defaults["metrics"]
    assert result.challenger["metrics"]["score"]["high"] < 60 < result.metrics["score"]["low"]
    assert result.conclusion.startswith("Keep your values: the defaults are better.")
    search = next(result.records("search")).request.values["x"]
    if tuner != "auto":  # it has no race
        assert 7.3 in next(result.records("selection")).request.values["x"]
    assert (7.3 in search) == (tuner not in ("ga", "grid", "ntbea", "spsa"))  # grids, and pairs


def test_a_front_does_not_replace_defaults_that_dominate_it():
    def play(params, seed):
        return {"a": needle(params, seed), "b": needle(params, seed) + 2 * params["x"]}

    aims = [{"maximize": "a"}, {"maximize": "b"}]
    result = tune(play, aims, 900, X | {"default": 7.3}, tuner="nsga2")
    assert result.best == {"x": 7.3}
    assert "Keep your values" in report_html(result)


def test_a_front_does_not_trade_away_what_the_defaults_have():
    def play(params, seed):
        return {"a": params["x"] + random.random(), "b": random.random() - params["x"] ** 2}

    aims = [{"maximize": "a"}, {"maximize": "b"}]
    result = tune(play, aims, 900, X | {"default": 1}, tuner="nsga2")
    assert (result.best, result.defaults["verdict"]) == ({"x": 1}, "trade-off")
    assert len(result.front) > 3


def test_a_score_that_never_varied_meets_no_target_in_a_few_games():
    aim = {"target": {"score": [2.99, 3.01]}}
    few, many = (tune(lambda params, seed: 3, aim, games, tuner=QUICK) for games in (40, 2000))
    assert few.metrics["score"]["unsure"]
    assert [run.targets["score"]["verdict"] for run in (few, many)] == ["undecided", "met"]


def test_defaults_that_are_nearer_the_target_are_called_so():
    result = tune(needle, {"target": {"score": 200}}, x=X | {"default": 7.3}, tuner="ga")
    assert result.best == {"x": 7.3}
    assert "the defaults are nearer the target" in result.conclusion
    assert "190 to 210, is missed: its mean is 1" in result.conclusion


def test_shared_luck_does_not_make_a_gain_towards_a_target():
    def play(params, seed):
        return 0.001 * params["x"] + random.gauss(0, 1)

    options = {"x": X | {"default": 0}, "tuner": QUICK, "budget": 40}
    runs = [tune(play, {"target": {"score": 0}}, seed=seed, **options) for seed in range(20)]
    assert {run.best["x"] for run in runs} == {0}


def test_every_place_says_the_same_conclusion_beside_old_and_new_values(project):
    project.write("g.py", "def play(params, seed): return seed % 7 - abs(params['x'] - 3)")
    config = {"game": "g.py", "parameters": {"x": X | {"default": 8}}, "budget": 100}
    project.write("c.yaml", json.dumps(config))
    ran = project.evo("run", "c.yaml", "--out", "r")
    result = evo.load("r")
    assert result.conclusion.startswith("Gain over the defaults: ")
    assert ran.stdout.startswith(result.conclusion)
    assert result.conclusion in Path("r/report.html").read_text()
    assert result.conclusion in result._repr_html_()
    assert re.search(rf"\nx +8 +{result.best['x']:.6g}\n", ran.stdout)
    assert "This will play 200 games in all, and up to 8 spot checks." in ran.stderr
    assert sum(result.games.values()) == 200


@pytest.mark.parametrize("default", [None, 50])
def test_effects_below_the_noise_are_not_claimed(default):
    def play(params, seed):
        elo, rng = -sum(0.5 * ((v - 50) / 50) ** 2 for v in params.values()), luck(params, seed)
        return 0.5 if rng.random() < 0.6 else float(rng.random() < 0.5 + elo / 278)

    parameter = {"type": "int", "low": 0, "high": 100, "default": default}
    result = evo.tune(play, dict.fromkeys("abcd", parameter), budget=4000, workers=1)
    assert not result.effect_shown
    assert re.match(r"No effect was shown.* about [\d,]+ games would show", result.conclusion)
    assert default is None or set(result.best.values()) == {50}


@pytest.mark.parametrize("tuner", ["auto", "ga", "ntbea"])
def test_an_effect_without_noise_is_shown_in_a_few_games(tuner):
    assert tune(lambda params, seed: params["x"], budget=40, tuner=tuner).effect_shown


def crashing(chance):
    """Fewer turns are better, and the fewest are where it crashes."""

    def play(params, seed):
        if params["x"] > 8 and luck(params, seed).random() < chance:
            raise MemoryError("too fast")
        return {"turns": 60 - 4 * params["x"] + random.gauss(0, 3)}

    return play


@pytest.mark.parametrize("failures", [{"score": 0}, {"score": 999}, {"avoid": True}], ids=str)
@pytest.mark.parametrize(
    ("tuner", "budget"),
    [("auto", 100), ("auto", 1000), *((t, 1000) for t in ("ga", "cma_es", "ntbea"))],
)
def test_no_setting_wins_by_failing(failures, tuner, budget):
    x = X | {"default": 2}
    result = tune(crashing(0.9), {"minimize": "turns"}, budget, x, tuner=tuner, failures=failures)
    assert 6 < result.best["x"] <= 8
    assert result.failure_rate["mean"] == 0 < result.failure_rate["high"]
    assert holds(result.metrics["turns"], 60 - 4 * result.best["x"])
    assert "MemoryError: too fast" in report_html(result)


def test_timing_out_on_the_longest_games_is_no_gain():
    def play(params, seed):
        turns = luck(params, seed).lognormvariate(3, 1)
        assert params["x"] == 0 or turns < 72  # one game in ten is longer
        return turns

    options = {"x": X | {"default": 0}, "tuner": QUICK, "failures": {"avoid": True}, "budget": 40}
    runs = [tune(play, {"minimize": "score"}, seed=seed, **options) for seed in range(40)]
    assert sum(run.best["x"] != 0 for run in runs) <= 2


def test_failures_that_strike_all_settings_alike_do_not_spoil_a_target():
    def play(params, seed):
        assert luck(params, seed).random() > 0.3
        return params["x"] + random.gauss(0, 0.3)

    options = {"failures": {"avoid": True}, "budget": 400}
    found = [tune(play, {"target": {"score": 5}}, seed=s, **options).best["x"] for s in range(5)]
    assert found == pytest.approx([5] * 5, abs=0.3)


def test_a_test_that_failed_in_an_outage_is_played_again(monkeypatch):
    played = itertools.count()

    def play(params, seed):
        assert next(played) < 150 or os.environ["SERVER"] == "up"
        return params["x"]

    options = {"budget": 150, "failures": {"avoid": True}, "out": "r", "resume": True}
    monkeypatch.setenv("SERVER", "down")
    with pytest.raises(evo.RunError, match="a resume plays the test again"):
        tune(play, **options)
    monkeypatch.setenv("SERVER", "up")
    assert tune(play, **options).failure_rate["mean"] == 0


def test_a_tuner_without_an_answer_loses_a_comparison_and_does_not_end_it():
    class Stuck(Tuner):
        def search(self):
            while True:
                yield self.batch([[0.99]], 4)

    options = {"tuners": {"stuck": {"name": Stuck}, "random": QUICK}, "repeats": 3, "workers": 1}
    options |= {"failures": {"avoid": True}, "out": "r", "resume": True}
    for _ in range(2):
        result = evo.compare_tuners(crashing(1), {"x": X}, {"minimize": "turns"}, 100, **options)
        assert list(result.tuners) == ["random", "stuck"]


def test_failures_do_not_pull_a_mean_onto_its_target():
    keys = {"objective": {"target": {"turns": 12}}, "budget": 1000, "failures": {"score": 0}}
    _, middle, highest = sorted(tune(crashing(0.5), **keys, seed=s).best["x"] for s in (1, 2, 3))
    assert 7.5 < middle <= highest <= 8


@pytest.mark.parametrize("failures", [{"score": 999}, {"avoid": True}], ids=str)
def test_the_mean_is_of_finished_games_beside_the_failure_rate(failures):
    def play(params, seed):
        assert luck(params, seed).random() > 0.1
        return {"turns": 66 - random.random() - 4 * abs(params["x"] - 10) / 10}

    result = tune(play, {"minimize": "turns"}, 400, failures=failures, test_games=500)
    assert 61 < result.metrics["turns"]["mean"] < 63
    assert holds(result.failure_rate, 0.1)
    assert result.metrics["turns"]["games"] == round(500 * (1 - result.failure_rate["mean"]))
    assert "These values fail in" in result.conclusion
    assert max(step.mean for step in result.history()) < 66


@pytest.mark.parametrize(
    ("low", "default", "verdict"), [(8.1, 2, "more failures"), (0, 10, "fewer failures")]
)
def test_the_setting_that_fails_less_is_advised(project, low, default, verdict):
    project.write(
        "g.py",
        f"""
        DEFAULTS = {{"x": {default}}}
        def play(params, seed):
            assert params["x"] < 8 or (params["x"] < 10 and seed % 2)
            return params["x"]
        """,
    )
    parameters = {"x": X | {"low": low, "high": 9.9}, "y": X | {"default": 1}}
    result = evo.tune("g.py", parameters, budget=200, failures={"avoid": True}, workers=1)
    assert result.defaults["verdict"] == verdict
    assert result.best["x"] < 8
    assert "fail" in result.conclusion in report_html(result)


def test_an_evaluation_and_a_comparison_give_no_credit_for_failing(project):
    project.write("g.py", "def play(params, seed): return 10 / (params['x'] < 8 or seed % 2)")
    config = {"game": "g.py", "parameters": {"x": X}, "objective": {"minimize": "score"}}
    project.write("c.yaml", json.dumps(config | {"failures": {"score": 0}, "test_games": 40}))
    swept = evo.evaluate_config("c.yaml", {"sweep.x": [1, 9]}, workers=1, report=True).settings
    assert [each["metrics"]["score"]["mean"] for each in swept.values()] == [10, 10]
    assert holds(swept["x=9"]["failure_rate"], 0.5)
    changes = {"parameters.x.low": 8, "tuners": ["random"], "repeats": 2, "budget": 100}
    compared = evo.compare_config("c.yaml", changes, workers=1)
    assert compared.tuners["random"]["tested"]["mean"] >= 10


def test_a_game_that_breaks_for_good_gives_its_own_error():
    played = itertools.count()

    def play(params, seed):
        if next(played) > 1000:
            raise ConnectionError("no licence")
        return params["x"]

    with pytest.raises(evo.RunError, match="ConnectionError: no licence"):
        tune(play, budget=20_000, tuner="ga", failures={"score": 0}, out="r")
    assert "ConnectionError: no licence" in Path("r/error.txt").read_text()


def test_a_failure_is_kept_in_the_folder_and_its_advice_works():
    options = {"objective": {"minimize": "turns"}, "out": "r", "resume": True}
    with pytest.raises(evo.RunError) as stopped:
        tune(crashing(1), **options)
    assert 'failures={"avoid": True}' in stopped.value.__notes__[0]
    assert re.search(r"x=.* and seed \d+(.|\n)*MemoryError", Path("r/error.txt").read_text())
    assert tune(crashing(1), failures={"avoid": True}, **options).best["x"] <= 8
    assert not Path("r/error.txt").exists()


def test_a_study_can_be_told_that_a_game_failed():
    study = evo.Study("s", parameters={"x": X}, budget=100)
    while not study.done:
        for game in evo.Study("s").ask(50):
            if game.params["x"] > 8:
                study.fail(game.id, "froze")
            else:
                study.tell(game.id, game.params["x"])
    result = evo.load("s")
    assert 6 < result.best["x"] <= 8
    assert list(result.failures["reasons"]) == ["froze"]


@pytest.mark.parametrize(
    ("score", "mean", "budget"),
    [
        (lambda rng: 100.0 * (rng.random() < 0.99), 99, 400),
        (lambda rng: 1000 if rng.random() < 0.002 else rng.gauss(10, 1), 11.98, 2000),
        (lambda rng: rng.lognormvariate(0, 2), math.e**2, 1000),
    ],
    ids=["99% wins", "jackpot", "lognormal"],
)
def test_intervals_hold_for_rare_games_and_long_tails(score, mean, budget):
    options = {"x": X | {"default": 5}, "tuner": QUICK, "test_games": min(budget // 4, 250)}
    runs = [
        tune(lambda params, seed: score(luck(params, seed)), budget=budget, seed=seed, **options)
        for seed in range(40)
    ]
    assert np.mean([holds(run.metrics["score"], mean) for run in runs]) >= 0.93
    assert np.mean([holds(run.defaults["gain"], 0) for run in runs]) >= 0.93


def test_a_long_tail_is_called_unsure():
    result = tune(lambda params, seed: random.lognormvariate(0, 2), tuner=QUICK)
    assert result.metrics["score"]["unsure"]
    assert "The mean of score is unsure" in result.conclusion


def test_a_test_without_variation_has_width_if_the_search_saw_some():
    def play(params, seed):
        return 100 if params["x"] > 5 or seed % 2 else random.uniform(0, 50)

    tested = tune(play, tuner=QUICK).metrics["score"]
    assert tested["low"] < tested["mean"] == tested["high"] == 100


def test_three_wins_to_none_is_no_proof(project):
    project.write("g.py", "def play(params, seed): return params['wins']")
    project.write("c.yaml", "{game: g.py, settings: {a: {wins: 1}, b: {wins: 0}}, test_games: 3}")
    (pair,) = evo.evaluate_config("c.yaml", workers=1).differences
    assert pair["p"] == pytest.approx(0.25)
    assert pair["low"] < 0 < pair["high"] <= 1


def test_a_metric_that_few_games_have_states_its_own_count():
    def play(params, seed):
        return {"score": random.random()} | ({"boss": seed % 5} if seed % 10 == 0 else {})

    result = tune(play, tuner=QUICK, test_games=200)
    count = f"from {result.metrics['boss']['games']} games"
    assert re.search(rf"\nboss .*{count}\n", repr(result))
    assert count in report_html(result)


def test_a_map_that_cannot_be_won_is_explained():
    result = evo.run_config("paper", {"fixed.hero_health": 30, "tuner.generations": 2})
    assert result.conclusion.startswith("No effect was shown: every game scored the same")
    assert "Raise hero_health above 47" in result.conclusion
    assert "Best" not in repr(result)


@pytest.mark.parametrize(
    "keys",
    [
        {"tuner": {"name": "grid", "points": 5}, "budget": None},
        {"tuner": {"name": "grid", "points": 5}, "budget": 10**6},
        {"tuner": "auto", "budget": None},
        {"tuner": "ga", "budget": 10**6},
    ],
    ids=str,
)
def test_a_time_limit_bounds_the_whole_run(clock, keys):
    def play(params, seed):
        time.sleep(0.02)
        return params["x"] + random.gauss(0, 1)

    options = {"x": X | {"default": 5}, "out": "r", "resume": True, **keys}
    result = tune(play, time_limit="10s", **options)
    assert 9 < clock() <= 10
    assert result.games["test"] == result.games["defaults"] >= 10
    assert result.best["x"] > 8
    assert tune(play, time_limit="11s", **options).games["test"] > result.games["test"]


def test_a_time_limit_bounds_a_slow_batch_function(clock):
    def play_batch(params, seeds):
        time.sleep(0.02 * len(seeds))
        return params["x"] + seeds % 3

    assert tune(play_batch, budget=None, time_limit="10s", x=X | {"default": 5}).best["x"] > 8
    assert clock() < 11


def test_a_game_that_hangs_past_the_time_limit_ends_the_run():
    def play(params, seed):
        time.sleep(600 * (params["x"] > 9.5))
        return 0

    with pytest.raises(evo.RunError, match=r"time limit has passed.*timeout"):
        tune(play, budget=None, time_limit=1, workers=2, tuner=QUICK, spot_checks=False)
