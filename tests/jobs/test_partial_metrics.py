"""Required metrics that only some games report, or that none does."""

import itertools
import json
import math
import random
import sys

import numpy as np
import pytest

import evo
from evo.core.errors import InputError, RunError
from evo.problem.imputation import Tally
from evo.problem.objective import Objective
from evo.problem.requirements import Requirement
from evo.problem.scenarios import in_rounds
from evo.problem.table import Games, Request
from evo.storage.log import Log
from evo.study.tested import Tested as Figures
from evo.tuners import BUILT_IN

pytestmark = pytest.mark.usefixtures("project")

POWERS = {"knight": 5.8, "archer": 5.0, "mage": 4.2, "rogue": 5.0}
PAIRS = list(itertools.combinations(POWERS, 2))
PARAMETERS = {n: {"type": "float", "low": 0, "high": 10, "default": v} for n, v in POWERS.items()}
FAIR = {f"{side}_wins": [0.43, 0.57] for side in POWERS}
MATCHUPS = {"-".join(pair): {"pair": list(pair)} for pair in PAIRS}


def chance(values, first, second):
    return 1 / (1 + math.exp(0.6 * (values[second] - values[first])))


def true_wins(values):
    return [np.mean([chance(values, a, b) for b in POWERS if b != a]) for a in POWERS]


def duel(params, seed):
    rng = random.Random(seed)
    first, second = params.get("pair") or rng.choice(PAIRS)
    won = rng.random() < chance(params, first, second)
    return {f"{first}_wins": won, f"{second}_wins": not won}


def balance(play=duel, budget=300, require=FAIR, **keys):
    keys = {"workers": 1, "test_games": 120} | keys
    return evo.tune(play, PARAMETERS, "least_change", budget, require=require, **keys)


def stored(folder):
    return json.loads((folder / "result.json").read_text("utf-8"))


@pytest.mark.parametrize("keys", [{}, {"scenarios": MATCHUPS}], ids=["by seed", "by scenario"])
def test_single_duels_balance_a_roster(keys):
    result = balance(budget=6000, test_games=6000, **keys)
    assert true_wins(result.best) == pytest.approx([0.5] * 4, abs=0.07)
    assert sum(abs(result.best[side] - POWERS[side]) for side in POWERS) < 2
    for side, truth in zip(POWERS, true_wins(result.best), strict=True):
        tested = stored(result.folder)["metrics"][f"{side}_wins"]
        assert tested["mean"] == pytest.approx(truth, abs=tested["high"] - tested["low"])
        assert tested["games"] == pytest.approx(3000, rel=0.05)


def test_every_scenario_is_about_those_that_report_the_metric():
    require = {"knight_wins": {"min": 0.35, "max": 0.65, "every_scenario": True}}
    require |= {"mage_wins": {"min": 0.35, "every_scenario": True}}
    result = balance(budget=3000, test_games=6000, require=require, scenarios=MATCHUPS)
    verdict = stored(result.folder)["requirements"]["knight_wins"]
    assert list(verdict["scenarios"]) == ["knight-archer", "knight-mage", "knight-rogue"]
    assert verdict["verdict"] != "missed"
    assert 0.35 < chance(result.best, "knight", "mage") < 0.65


@pytest.mark.parametrize("tuner", [name for name in BUILT_IN if name != "nsga2"])
def test_a_game_that_leaves_a_metric_out_has_not_failed(tuner):
    assert stored(balance(tuner=tuner).folder)["failures"]["scored"] == 0


def test_failed_games_are_still_told_apart():
    def play(params, seed):
        return duel(params, seed) if seed % 10 else {"knight_wins": math.inf}

    found = stored(balance(play, failures={"avoid": True}, test_games=600).folder)
    assert found["failure_rate"]["mean"] == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("returned", [None, math.nan, {"knight_wins": "yes"}])
def test_a_result_that_is_no_number_still_fails(returned):
    with pytest.raises(RunError, match="a game failed"):
        balance(lambda params, seed: returned)


def test_batches_programs_and_telling_give_the_same_result(project):
    def padded(params, seed):
        return dict.fromkeys(FAIR) | duel(params, seed)

    def play_batch(params, seeds):
        games = [duel({n: params[n][i] for n in POWERS}, s) for i, s in enumerate(seeds.tolist())]
        names = {name for game in games for name in game}
        return {name: [game.get(name, np.nan) for game in games] for name in names}

    project.write(
        "duel.py",
        f"""
        import json, math, random, sys
        for line in sys.stdin:
            game = json.loads(line)
            rng, params = random.Random(game["seed"]), game["params"]
            a, b = rng.choice({PAIRS})
            won = rng.random() < 1 / (1 + math.exp(0.6 * (params[b] - params[a])))
            reply = {{"id": game["id"], a + "_wins": won, b + "_wins": not won}}
            print(json.dumps(reply), flush=True)
        """,
    )
    keys = {"parameters": PARAMETERS, "objective": "least_change", "require": FAIR}
    keys |= {"budget": 120, "test_games": 40}
    game = {"command": [sys.executable, "duel.py"], "lasting": True}
    project.write("duel.yaml", json.dumps(keys | {"game": game}))
    found = [project.result("run", "duel.yaml", "--workers", "2")]
    study = evo.Study("told", **keys)
    while not study.done:
        for asked in reversed(study.ask(50)):
            study.tell(asked.id, duel(asked.params, asked.seed))
    found += [stored(study.folder)]
    found += [stored(balance(f, 120, test_games=40).folder) for f in (duel, padded, play_batch)]
    for each in found:
        assert each["metrics"] == found[0]["metrics"]
        assert each.get("challenger") == found[0].get("challenger")


def test_a_bare_number_cannot_stand_for_one_of_several_required_metrics():
    study = evo.Study("s", parameters=PARAMETERS, objective="least_change", require=FAIR, budget=99)
    with pytest.raises(InputError, match="by name"):
        study.tell(study.ask()[0].id, 1)


def test_a_resume_is_exact_and_a_warm_start_keeps_every_game():
    calls = itertools.count()

    def interrupted(params, seed):
        if next(calls) == 170:
            raise KeyboardInterrupt
        return duel(params, seed)

    whole = balance(out="whole", scenarios=MATCHUPS)
    with pytest.raises(KeyboardInterrupt):
        balance(interrupted, out="cut", scenarios=MATCHUPS)
    resumed = balance(interrupted, out="cut", scenarios=MATCHUPS, resume=True)
    assert stored(resumed.folder) == stored(whole.folder)
    warm = balance(warm_start="whole", scenarios=MATCHUPS)
    assert stored(warm.folder)["warm_start"]["games"] == len(Log(whole.folder).table)
    with pytest.raises(InputError, match="reports"):
        balance(warm_start="whole", scenarios=MATCHUPS, require=FAIR | {"turns": {"max": 9}})


@pytest.mark.parametrize("games", [1, 4, 200])
def test_imputed_scores_have_the_mean_of_the_reported_ones(games):
    rng, truths = np.random.default_rng(1), np.array([0.2, 0.8])
    won = rng.random((80_000 // games, 2, games)) < truths[:, np.newaxis]
    scores = np.where(rng.random(won.shape) < 0.3, won, np.nan).reshape(-1, games)
    finished = np.ones(scores.shape, dtype=bool)
    imputed = Tally().seeing(scores, finished).imputed(scores, finished, (0, 1))
    assert imputed.reshape(won.shape).mean(axis=(0, 2)) == pytest.approx(truths, abs=0.012)


@pytest.mark.parametrize(
    ("shares", "truths"),
    [([0.3], [0.9]), ([1, 1, 0], [0.2, 0.6, 0]), ([0.9, 0.3, 0.02], [0.3, 0.6, 1.0])],
)
def test_the_interval_holds_the_mean_over_the_games_that_report(shares, truths):
    rng, labels = np.random.default_rng(1), list("abc"[: len(shares)])
    objective = Objective([], {"win": Requirement(min=0.5)}, labels)
    seeds, scenarios = in_rounds(labels, np.arange(60)[np.newaxis])
    truth, hits = np.average(truths, weights=shares), []
    for _ in range(400):
        shape = (60, len(shares))
        scores = np.where(rng.random(shape) < shares, rng.random(shape) < truths, np.nan).ravel()
        block = Games(Request("test", 0, {}, seeds, scenarios=scenarios))
        block.enter(np.arange(scores.size), {"win": scores})
        found = Figures([block], [], objective).estimates(0)["win"]
        assert found["mean"] == pytest.approx(np.nanmean(scores))
        hits.append(found["low"] <= truth <= found["high"])
    assert np.mean(hits) > 0.93


def test_a_few_equal_reports_do_not_settle_a_requirement():
    block = Games(Request("test", 0, {}, np.arange(4000)[np.newaxis]))
    block.enter(np.arange(4000), {"loot": np.where(np.arange(4000) < 5, 7.0, np.nan)})
    objective = Objective([], {"loot": Requirement(max=8)})
    assert Figures([block], [], objective).estimates(0)["loot"]["unsure"]


def test_a_misspelt_metric_stops_the_run_and_its_games_can_be_used(project):
    with pytest.raises(RunError) as stop:
        balance(budget=2000, require=FAIR | {"turns": {"max": 9}}, out="unlike")
    assert "'turns'. The game reports archer_wins, knight_wins, mage_wins and" in str(stop.value)
    with pytest.raises(RunError, match="'knigt_wins'; did you mean 'knight_wins'") as stop:
        balance(budget=2000, require={"knigt_wins": [0.4, 0.6]}, out="slip")
    assert "fail" not in str(stop.value)
    played = sum(int(block.done.sum()) for block in Log(project.folder / "slip").table.blocks)
    assert f"none of {played} games" in str(stop.value)
    assert played < 200
    assert stored(balance(warm_start="slip").folder)["warm_start"]["games"] == played


def test_a_metric_is_missed_in_a_named_scenario_and_in_a_tiny_run():
    with pytest.raises(RunError, match="games in archer-mage has reported the metric 'rogue_wins'"):
        balance(budget=900, require={"archer-mage.rogue_wins": [0, 1]}, scenarios=MATCHUPS)
    with pytest.raises(RunError, match="has reported the metric 'turns'"):
        balance(budget=8, test_games=4, require={"turns": {"max": 9}})


def test_a_misspelt_metric_stops_an_evaluation(project):
    project.write("duel.py", "def play(params, seed): return {'mage_wins': seed % 2}")
    project.write("duel.yaml", "{game: duel.py, require: {mage_win: [0, 1]}}")
    error = project.evo("evaluate", "duel.yaml", "--workers", "1", code=1).stderr
    assert "line 1: require.mage_win" in error
    assert "did you mean 'mage_wins'" in error
    assert "failures.avoid" not in error


def test_many_sides_are_waited_for():
    def play(params, seed):
        return {f"side{side}": seed % 2 for side in random.Random(seed).sample(range(40), 2)}

    balance(play, 400, {"side7": [0, 1], "side30": [0, 1]}, tuner="random", test_games=400)


def test_a_rare_metric_stops_a_run_only_for_a_while():
    def play(params, seed):
        return {"turns": 3} | ({"boss": 1} if stops else {})

    stops, keys = 0, {"require": {"boss": {"min": 0}}, "budget": 40, "test_games": 60}
    study = evo.Study("s", parameters=PARAMETERS, objective="least_change", **keys)
    while not study.done:
        try:
            for game in study.ask(20):
                study.tell(game.id, play(game.params, game.seed))
        except RunError:
            stops += 1
        assert stops <= 1
    assert stops == 1
