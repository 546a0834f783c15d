"""One game's score is never reported for another."""

import importlib
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import evo

X = {"x": {"type": "float", "low": 0, "high": 10, "default": 8}}
QUICK = {"name": "random", "games": 2}
USES_RULES = "import rules\ndef play(params, seed): return rules.score(params['x'], seed)\n"
RULES = "PEAK = 3\ndef score(x, seed): return 100 - 5 * (x - PEAK) ** 2 + seed % 10\n"

pytestmark = pytest.mark.usefixtures("project")


def configure(project, game, **keys):
    config = {"game": game, "parameters": X, "tuner": QUICK, "budget": 60, "test_games": 20}
    project.write("c.yaml", json.dumps(config | keys))


def tune(play, **more):
    return evo.tune(play, X, **{"budget": 100, "tuner": QUICK, "workers": 1} | more)


@pytest.fixture(params=["evo.tune", "program", "sys.path.insert"])
def run(request, project, monkeypatch):
    """Runs or resumes a game that reaches `lib/rules.py` in one of three ways."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    Path("lib").mkdir()
    project.write("lib/rules.py", RULES)
    main = "print(play({'x': float(sys.argv[1])}, int(sys.argv[2])))"
    project.write("lib/g.py", f"import sys\n{USES_RULES}{main}")
    project.write("far.py", "import sys\nsys.path.insert(0, 'lib')\n" + USES_RULES)
    command = {"command": [sys.executable, "-S", "lib/g.py", "{x}", "{seed}"]}
    configure(project, command if request.param == "program" else "far.py")
    call = "evo.run_config('c.yaml', out='r', resume=True, workers=2)"
    if request.param == "evo.tune":
        call = f"from far import play; evo.tune(play, {X}, budget=60, out='r', resume=True)"
    project.write("script.py", f"import evo\n{call}")
    return lambda code=0: project.python("script.py", code=code)


def test_a_resume_is_refused_after_a_helper_changed_the_scores(project, run):
    run()
    before = project.snapshot("r")
    project.write("lib/rules.py", RULES.replace("3", "8"))
    assert "the game has changed (lib/rules.py)" in run(code=1).stderr
    assert project.snapshot("r") == before


def test_the_test_is_played_again_after_any_change_to_a_helper(project, run):
    run()
    (test,) = evo.load("r").records("test")
    jackpot = f" + 1000 * (seed == {test.request.seeds[0, 3]})\n"
    project.write("lib/rules.py", RULES.rstrip() + jackpot)
    run()
    result = evo.load("r")
    assert result.defaults["metrics"]["score"]["mean"] > test.metrics["score"][1].mean() + 10
    assert (result.to_dataframe().phase == "test").sum() == 2 * len(test)
    assert "The game was changed" in repr(result)


@pytest.mark.parametrize("command", ["run", "evaluate"])
def test_a_change_to_another_metric_is_not_reported_as_it_was(project, command):
    configure(project, "g.py", objective={"maximize": "score"})
    game = "def play(params, seed): return {'score': seed % 9, 'turns': 5}"
    project.write("g.py", game)
    project.result(command, "c.yaml", "--out", "r")
    project.write("g.py", game.replace("5", "77"))
    result = project.result(command, "--resume", "r")
    assert result.get("settings", {"default": result})["default"]["metrics"]["turns"]["mean"] == 77


def test_a_comparison_tests_its_answers_again_after_a_change(project):
    configure(project, "g.py", tuners=["random"], repeats=2)
    project.write("g.py", "def play(params, seed): return 0")
    evo.compare_config("c.yaml", out="r", workers=1)
    *_, test = evo.load(next(Path("r/runs").iterdir())).records("test")
    project.write(
        "g.py", f"def play(params, seed): return 20 * (seed == {test.request.seeds[0, 3]})"
    )
    again = evo.compare_config("c.yaml", out="r", resume=True, workers=1)
    assert again.tuners["random"]["tested"]["mean"] == 1


def test_a_helper_that_is_edited_during_a_run_stops_it_with_one_game_in_the_log(project):
    edit = "echo x >> played; [ $(wc -l < played) = 30 ] && echo 'echo 2' > helper.sh"
    project.write("run.sh", f"{edit}\nsh helper.sh\n")
    project.write("helper.sh", "echo 1\n")
    configure(project, {"command": ["sh", "run.sh", "{x}"]})
    with pytest.raises(evo.RunError, match=r"helper\.sh was changed during the run"):
        evo.run_config("c.yaml", out="r", workers=1)
    assert set(evo.load("r").to_dataframe().score) == {1}
    project.write("helper.sh", "echo 1\n")
    Path("played").write_text("x\n" * 31)
    assert evo.run_config("c.yaml", out="r", resume=True).metrics["score"]["mean"] == 1


def test_a_script_that_the_game_writes_is_not_its_code(project):
    project.write("run.sh", 'echo "echo $1" > values.sh\nsh values.sh\n')
    project.write("values.sh", "")
    configure(project, {"command": ["sh", "run.sh", "{x}"]})
    first = evo.run_config("c.yaml", out="r", workers=1)
    assert evo.run_config("c.yaml", out="r", resume=True, workers=1).info == first.info


def test_a_change_that_no_file_shows_is_found_at_the_end_and_nothing_is_lost():
    played, bonus = [], 50

    def play(params, seed):
        played.append(seed)
        return seed % 10 + bonus * (len(played) > 60)

    with pytest.raises(evo.RunError, match=r"the game changed during the run(.|\n)*warm_start"):
        tune(play, out="r")
    assert evo.load("r").result is None
    assert len(evo.load("r").to_dataframe()) == 200
    assert tune(play, out="r", resume=True, trust_log=True).metrics["score"]["low"] > 50


@pytest.mark.parametrize("as_module", [False, True])
def test_a_value_that_was_set_in_the_caller_is_never_ignored(project, monkeypatch, as_module):
    project.write("mygame.py", RULES + "def play(params, seed): return score(params['x'], seed)")
    monkeypatch.syspath_prepend(project.folder)
    monkeypatch.delitem(sys.modules, "mygame", raising=False)
    mygame = importlib.import_module("mygame")
    game = mygame if as_module else mygame.play
    assert tune(game, workers=2).best["x"] == pytest.approx(3, abs=0.5)
    mygame.PEAK = 7
    with pytest.raises(evo.RunError, match=r"another game than this process has(.|\n)*`fixed`"):
        tune(game, workers=2)
    assert tune(mygame.play, workers=1).best["x"] == pytest.approx(7, abs=0.5)


def test_a_game_that_draws_from_a_set_of_words_still_runs_on_workers(project):
    game = "lambda params, seed: random.choice(list(set(map(str, range(50))))).count('1') + 0.1"
    call = f"evo.tune({game}, {X}, budget=2000, tuner='random', workers=2).best"
    project.write("script.py", f"import evo, random\nassert {call} == {call}")
    assert "Error" not in project.python("script.py").stderr


@pytest.mark.parametrize("seed", range(3))
def test_a_changed_constant_is_found_though_wins_often_agree(project, monkeypatch, seed):
    game = "def play(params, seed): return random.random() < 0.9 - abs(params['x'] - PEAK) / 10"
    project.write("coin.py", f"import random\nPEAK = 3\n{game}")
    monkeypatch.syspath_prepend(project.folder)
    monkeypatch.delitem(sys.modules, "coin", raising=False)
    coin = importlib.import_module("coin")
    coin.PEAK = 7
    with pytest.raises(evo.RunError, match="another game than this process has"):
        tune(coin.play, workers=2, seed=seed)


@pytest.mark.parametrize(
    "score",
    ["time.sleep(0.02) or random.Random(int(time.time())).random()", "MAP + seed % 9"],
    ids=["seeded from the clock", "a map drawn at import"],
)
def test_other_ways_to_ignore_a_seed_are_not_stopped(project, score):
    start = "import random, time\nMAP = random.random()\n"
    project.write("g.py", f"{start}def play(params, seed): return {score}")
    configure(project, "g.py", budget=100)
    assert evo.run_config("c.yaml", workers=2).repeatable is False


@pytest.mark.parametrize(
    "turns",
    [
        "sys.path.insert(0, 'lib') or __import__('rules').TURNS",
        "int(open('lib/turns.txt').read())",
        "int(os.environ['TURNS'])",
    ],
)
def test_a_change_that_no_import_shows_has_the_test_played_again(project, monkeypatch, turns):
    def play_with(value):
        project.write("lib/rules.py", f"TURNS = {value}")
        project.write("lib/turns.txt", str(value))
        monkeypatch.setenv("TURNS", str(value))
        return evo.run_config("c.yaml", out="r", resume=True, workers=1)

    Path("lib").mkdir()
    configure(project, "g.py")
    game = f"def play(params, seed): return {{'score': seed % 9, 'turns': {turns}}}"
    project.write("g.py", f"import os, sys\n{game}")
    assert [play_with(value).metrics["turns"]["mean"] for value in (5, 77)] == [5, 77]


def test_a_log_and_a_time_are_no_change_to_the_game(project):
    game = "print(seed, file=open('game.log', 'a')) or {'score': seed % 9, 'at': time.time() % 9}"
    project.write("g.py", f"import time\ndef play(params, seed): return {game}")
    project.write("game.log", "")
    configure(project, "g.py", fixed={"log": "game.log"})
    first = evo.run_config("c.yaml", out="r", workers=1)
    assert evo.run_config("c.yaml", out="r", resume=True, workers=1).info == first.info


def test_a_deck_that_is_shuffled_in_place_is_said_not_to_repeat():
    deck = list(range(52))

    def play(params, seed):
        random.shuffle(deck)
        return sum(deck[:5]) + params["x"]

    result = tune(play)
    assert result.repeatable is False
    assert "cannot be repeated" in repr(result)


@pytest.mark.parametrize("draw", [random.random, np.random.rand])
def test_games_on_threads_do_not_disturb_the_global_generators(draw):
    def play(params, seed):
        time.sleep(0.0005)
        return params["x"] + draw()

    with ThreadPoolExecutor(4) as threads:
        assert tune(play, workers=4, executor=threads).to_dict() == tune(play).to_dict()


@pytest.mark.parametrize("chance", [0.5, 0.8, 0.97])
def test_a_game_that_ignores_its_seed_is_never_stopped(chance):
    rng = random.Random(0)

    def play(params, seed):
        return rng.random() < chance

    with ThreadPoolExecutor(2) as threads:
        for seed in range(25):
            options = {"workers": 2, "executor": threads, "out": f"r{seed}", "seed": seed}
            tune(play, **options)
            result = tune(play, budget=150, resume=True, **options)
    assert chance > 0.5 or result.repeatable is False


@pytest.mark.parametrize(("budget", "most"), [(40, 8), (2000, 60)])
@pytest.mark.parametrize("noise", [random.random, time.perf_counter])
def test_the_checks_cost_two_percent_or_eight_games(budget, most, noise):
    def play(params, seed):
        with Path("played").open("a") as file:
            file.write("x")
        return noise()

    result = tune(play, budget=budget, workers=2)
    assert 0 < len(Path("played").read_text()) - sum(result.games.values()) <= most


@pytest.mark.parametrize("score", ["$2 % 1000 / 1000 - ($1 - 3) ^ 2", "int($2 / 7) % 2"])
def test_copies_that_share_a_file_stop_the_run_until_each_has_its_own_folder(project, score):
    Path("game").mkdir()
    project.write("game/run.sh", 'echo "$1 $2" > new.$$; mv new.$$ settings.txt\nsh $3\n')
    project.write("outside.sh", f"sleep 0.03; awk '{{ print {score} }}' settings.txt\n")
    command = ["sh", "run.sh", "{x}", "{seed}", "../outside.sh"]
    configure(project, {"command": command}, folder="game", budget=200)
    stopped = project.evo("run", "c.yaml", "--out=r", "--workers=2", code=1).stderr
    assert "copies of the game disturb each other" in stopped
    assert "--set private_folder=true" in stopped
    assert evo.load("r").to_dataframe().empty
    Path("game/settings.txt").unlink()
    changes = {"private_folder": True, "budget": 40}
    result = evo.run_config("r", changes, out="r", resume=True, workers=2)
    games = result.to_dataframe()
    truth = games.seed // 7 % 2 if "int" in score else games.seed % 1000 / 1000 - (games.x - 3) ** 2
    assert games.score.tolist() == pytest.approx(truth.tolist(), abs=1e-3)
    assert not Path("game/settings.txt").exists()


def test_a_python_function_gets_a_private_folder_without_the_runs(project):
    project.write("level.txt", "4")

    def play(params, seed):
        Path("mine").write_text(str(seed))
        assert not list(Path().glob("runs/*"))
        return int(Path("level.txt").read_text())

    assert tune(play, workers=2, private_folder=True).metrics["score"]["mean"] == 4
    assert not Path("mine").exists()


def test_a_folder_that_is_too_large_to_copy_is_refused():
    with Path("huge").open("wb") as file:
        file.truncate(3 * 2**30)
    with pytest.raises(evo.InputError, match="too large to copy"):
        tune(lambda params, seed: 0, private_folder=True)


@pytest.mark.parametrize("seconds", [0, 0.02], ids=["quick", "a call outlasts the timeout"])
def test_a_timeout_that_never_fires_does_not_change_a_batch_function(seconds):
    def play_batch(params, seeds):
        time.sleep(seconds * len(seeds))
        return params["x"] + np.random.default_rng(seeds).random(len(seeds))

    options = {"budget": 40, "test_games": 10}
    timed = tune(play_batch, timeout=0.4 if seconds else 60, **options)
    assert timed.to_dict() == tune(play_batch, **options).to_dict()
    assert "repeatable" not in timed.to_dict()


def test_a_batch_function_that_seeds_once_per_call_is_checked_call_by_call():
    shift = 0

    def play_batch(params, seeds):
        return shift + np.random.default_rng(seeds).random(len(seeds))

    tune(play_batch, out="r")
    assert "repeatable" not in tune(play_batch, out="r", resume=True, budget=200).to_dict()
    shift = 1
    with pytest.raises(evo.InputError, match="the game has changed"):
        tune(play_batch, out="r", resume=True, budget=300)


def test_a_game_that_hangs_in_a_batch_is_found():
    def play_batch(params, seeds):
        time.sleep(600 * (params["x"] == 8).any())
        return params["x"]

    with pytest.raises(evo.RunError, match=r"x=8(.|\n)*timeout"):
        tune(play_batch, timeout=0.5, spot_checks=False)
