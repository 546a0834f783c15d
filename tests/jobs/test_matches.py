"""Two-player games, through whole runs and evaluations."""

import json
import random
import shlex
import sys

import pytest

import evo
from evo.core.errors import InputError, RunError
from evo.stats.elo import score_of

pytestmark = pytest.mark.usefixtures("project")

X = {"x": {"type": "float", "low": 0, "high": 10, "default": 3}}
GAME = """
import random

def strength(player):
    return -10 * (player["x"] - 7) ** 2 + player.get("bonus", 0)

def play_match(first, second, seed):
    lead = strength(first) - strength(second) + 50
    score = float(random.random() < 1 / (1 + 10 ** (-lead / 400)))
    return {"score": score, "first.x": first["x"], "second.x": second["x"]}
"""
PROGRAM = """
import json, sys
if sys.argv[1:]:
    print(float(float(sys.argv[1]) > float(sys.argv[2])))
for line in [] if sys.argv[1:] else sys.stdin:
    asked = json.loads(line)
    score = float(asked["first"]["x"] > asked["second"]["x"])
    print(json.dumps({"id": asked["id"], "score": score}), flush=True)
"""


def play_match(first, second, seed):
    lead = 10 * ((second["x"] - 7) ** 2 - (first["x"] - 7) ** 2) + first.get("bias", 50)
    return float(random.random() < score_of(lead))


def tune(game=play_match, parameters=X, budget=2000, **keys):
    return evo.tune(game, parameters, None, budget, **{"workers": 1, "spot_checks": False} | keys)


def evaluate(project, *flags, code=0, **keys):
    project.write("g.py", GAME)
    project.write("c.yaml", json.dumps({"game": "g.py", "parameters": X} | keys))
    if code:
        return project.evo("evaluate", "c.yaml", *flags, code=code).stderr
    return project.result("evaluate", "c.yaml", *flags)


def covers(elo, truth):
    """Within about three standard errors."""
    return abs(elo["mean"] - truth) < 0.75 * (elo["high"] - elo["low"]) < 40


@pytest.mark.parametrize("tuner", ["auto", "spsa", "cma_es", "ga"])
def test_a_player_is_tuned_in_pairs_and_tested_against_the_defaults(tuner):
    calls = []

    def counted(first, second, seed):
        calls.append((seed, first["x"], second["x"]))
        return play_match(first, second, seed)

    result = tune(counted, budget=3001, tuner=tuner, report=tuner == "spsa")
    x, stored = result.best["x"], result.to_dict()
    assert x == pytest.approx(7, abs=1.6)
    assert result.elo["mean"] == pytest.approx(160 - 10 * (x - 7) ** 2, abs=45)
    assert result.conclusion.startswith("Gain over the defaults: the new values rate +")
    assert sorted(calls) == sorted((seed, second, first) for seed, first, second in calls)
    assert len(calls) == sum(result.games.values()) == len(result.to_dataframe())
    assert result.games["search"] + result.games["selection"] <= 3001
    assert "defaults" not in result.games
    assert sum(stored["record"]["pentanomial"]) * 2 == result.games["test"]
    against_others = [call for call in calls if 3 not in call[1:]]
    assert bool(against_others) == (tuner in ("auto", "spsa"))


def test_defaults_that_cannot_be_beaten_are_kept():
    result = tune(parameters={"x": X["x"] | {"default": 7}}, budget=400, report=True)
    assert (result.best, result.elo) == ({"x": 7}, {"mean": 0, "low": 0, "high": 0})
    assert result.conclusion.startswith("Keep your values.")
    assert result.challenger["elo"]["low"] < 0


def test_with_another_opponent_the_defaults_are_tested_too():
    result = tune(opponent={"x": 6}, test_games=2000)
    assert covers(result.defaults["elo"], -147)
    assert result.elo["mean"] > -40
    assert "against the opponent, and yours rate -" in result.conclusion


def test_scenarios_are_openings_that_both_games_of_a_pair_share():
    openings = {"even": {"bias": 0}, "odd": {"bias": 200}, "wild": {"bias": -200}}
    result = tune(scenarios=openings, test_scenarios={"new": {"bias": 9}}, report=True)
    games = result.to_dataframe()
    assert games.groupby("seed").scenario.nunique().max() == 1
    assert set(games.groupby(["seed", "x"]).seat.mean()) == {1.5}
    assert result.scenarios["new"]["metrics"]["score"]["games"] == result.games["test"]


@pytest.mark.parametrize("tuner", ["auto", "spsa"])
def test_the_result_is_the_same_on_two_workers_and_after_a_resume(tuner):
    keys = {"tuner": tuner, "horizon": 800, "test_games": 100}
    whole = tune(budget=800, workers=2, spot_checks=True, **keys)
    tune(budget=300, out="part", **keys)
    resumed = tune(budget=800, out="part", resume=True, **keys)
    assert (resumed.best, resumed.elo) == (whole.best, whole.elo)
    assert tune(budget=200, warm_start="part").to_dict()["warm_start"]["games"] > 0
    with pytest.raises(InputError, match="opponent was"):
        tune(budget=900, out="part", resume=True, opponent={"x": 1}, **keys)


def test_a_gain_that_rests_on_failed_games_is_not_advised():
    def quitter(first, second, seed):
        score = float(random.Random(seed + first["x"]).random() < 0.5)
        lost = (first, second)[int(score)]
        assert lost["x"] == 3 or seed % 5 == 0, "it would mostly rather crash than lose"
        return score

    result = tune(quitter, {"x": X["x"] | {"low": 2.9, "high": 3}}, failures={"avoid": True})
    assert (result.best, result.defaults["verdict"]) == ({"x": 3}, "more failures")


@pytest.mark.parametrize(
    ("game", "keys", "message"),
    [
        (lambda params, seed: 1, {"opponent": {"x": 1}}, "for a two-player game"),
        (play_match, {"opponent": {"X": 1}}, "did you mean 'x'"),
        (play_match, {"opponent": {"x": [1, 2]}}, "expected a number"),
        (play_match, {"require": {"turns": {"max": 3}}}, "tuned to win"),
        (play_match, {"parameters": {"x": {"type": "bool"}}}, "or a value in opponent"),
        (lambda first, second, seed: -1, {}, "1 for a win, 0.5 for a draw or 0; got -1"),
    ],
)
def test_mistakes_are_named(game, keys, message):
    with pytest.raises((InputError, RunError), match=message):
        tune(game, **keys)


@pytest.mark.parametrize(
    "program",
    [
        {"command": [sys.executable, "-S", "p.py", "{first.x}", "{second.x}"]},
        {"command": [sys.executable, "p.py"], "lasting": True},
    ],
)
def test_a_program_gets_a_setting_for_each_seat(project, program):
    project.write("p.py", PROGRAM)
    result = evaluate(project, "--at", "x=5", "--games", 6, game=program | {"players": 2})
    assert result["settings"]["tested"]["record"]["wins"] == 6
    assert result["settings"]["tested"]["elo"]["high"] is None


def test_a_round_robin_rates_the_settings(project):
    settings = {"old": {}, "new": {"x": 7}, "helped": {"bonus": 80}}
    result = evaluate(project, "--games", 3000, settings=settings)
    old, new, helped = result["settings"].values()
    assert (result["anchor"], old["elo"]["mean"], len(result["pairings"])) == ("old", 0, 3)
    assert (covers(new["elo"], 157), covers(helped["elo"], 78)) == (True, True)
    assert (old["means"], new["means"]) == ({"x": 3}, {"x": 7})
    assert result["first_player_advantage"]["mean"] == pytest.approx(46, abs=12)


@pytest.mark.parametrize(("x", "verdict"), [(4, "passed"), (2.5, "failed")])
def test_a_sequential_test_stops_alike_on_any_workers(project, x, verdict):
    one, two = (
        evaluate(project, "--sprt", "0,20", "--at", f"x={x}", "--workers", workers)
        for workers in (1, 2)
    )
    assert one == two
    assert (one["sprt"]["verdict"], abs(one["sprt"]["llr"]) > 2.94) == (verdict, True)
    assert one["sprt"]["games"] < 3000


def test_a_sequential_test_of_a_runs_answer_has_fresh_games_and_can_go_on(project):
    project.write("g.py", GAME)
    project.write("c.yaml", json.dumps({"game": "g.py", "parameters": X, "budget": 1000}))
    project.result("run", "c.yaml", "--out", "run")
    short = project.result("evaluate", "run", "--sprt", "0,5", "--games", 20, "--out", "test")
    assert short["sprt"]["verdict"] == "undecided"
    shown = project.evo("evaluate", "--resume", "test", "--games", 5000).stdout
    assert shown.startswith("The test passed")
    seeds = [set(evo.load(folder).to_dataframe().seed) for folder in ("run", "test")]
    assert not seeds[0] & seeds[1]


@pytest.mark.parametrize(
    ("flags", "message"), [(["--sprt", "5,0"], "two rising"), (["--sprt", "0,5"], "same values")]
)
def test_a_senseless_sequential_test_is_refused(project, flags, message):
    assert message in evaluate(project, *flags, code=2)


def test_self_play_goes_on_where_the_opponent_is_always_beaten():
    def steep(first, second, seed):
        lead = 300 * (abs(second["x"] - 9) - abs(first["x"] - 9))
        return float(random.random() < score_of(lead))

    for seed in range(3):
        result = tune(steep, {"x": X["x"] | {"default": 0.5}}, seed=seed)
        assert result.best["x"] == pytest.approx(9, abs=0.25)
        assert result.elo["high"] is None


def test_self_play_tunes_choices_whole_numbers_and_what_they_switch_on():
    def strength(player):
        return 60 * (player["mode"] == "c") - 5 * (player["n"] - 6) ** 2 + 5 * player.get("x", 3)

    parameters = {
        "mode": {"type": "choice", "values": list("abcd"), "default": "a"},
        "n": {"type": "int", "low": 1, "high": 9, "default": 2},
        "x": X["x"] | {"when": {"mode": "c"}},
    }

    def game(first, second, seed):
        return float(random.random() < score_of(strength(first) - strength(second)))

    best = tune(game, parameters, 8000).best
    assert (best["mode"], best["n"]) == ("c", 6)
    assert best["x"] > 5


def test_self_play_stays_out_of_values_that_crash():
    def fragile(first, second, seed):
        assert max(first["x"], second["x"]) < 5.5
        return play_match(first, second, seed)

    result = tune(fragile, budget=4000, failures={"avoid": True}, report=True)
    assert 4.5 < result.best["x"] < 5.5
    page = (result.folder / "report.html").read_text("utf-8")
    assert ("played each other" in page, "What each parameter does" in page) == (True, False)


def test_a_failed_game_names_both_players_and_can_be_repeated(project):
    project.write("g.py", "def play_match(first, second, seed): return 1 / (second['x'] != 9) / 2")
    project.write("c.yaml", json.dumps({"game": "g.py", "parameters": X, "budget": 100}))
    settings = "settings={bad: {x: 9}, fine: {x: 1}}"
    error = project.evo("evaluate", "c.yaml", "--set", settings, "--workers", 1, code=1).stderr
    assert "with x=1.0 against x=9.0, and seed" in error
    (repeat,) = [line for line in error.splitlines() if "--game-seed" in line]
    assert "ZeroDivisionError" in project.evo("evaluate", *shlex.split(repeat)[3:], code=1).stderr

    flags = ["--at", "x=9", "--sprt", "-5,0", "--set", "failures.avoid=true"]
    assert "between tested and opponent" in project.evo("evaluate", "c.yaml", *flags, code=1).stderr


def test_a_sequential_test_ends_at_its_time_limit(project):
    result = evaluate(project, "--sprt", "0,0.01", "--at", "x=3.001", time_limit=0.01)
    assert (result["sprt"]["verdict"], result["sprt"]["games"] < 10_000) == ("undecided", True)
