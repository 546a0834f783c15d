"""Every way of playing gives the same results and the same logs."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from loky import ProcessPoolExecutor

import evo

SEARCH = """
parameters: {x: {type: float, low: 0, high: 1}, mode: {type: choice, values: [a, b]}}
tuner: {name: ga, population: 6, generations: 3, games: 2}
test_games: 12
seed: 5
"""
PLAY = """
import random
def play(params, seed):
    print("chatter")
    return random.gauss(params["x"], 1) + (params["mode"] == "a")
"""
PLAY_BATCH = """
import numpy as np
def play_batch(params, seeds):
    return params["x"] + np.random.default_rng(seeds[0]).normal(size=len(seeds))
"""
LASTING = """
import json, random, sys
for line in sys.stdin:
    game = json.loads(line)
    score = game["params"]["x"] + random.Random(game["seed"]).random()
    print(json.dumps({"id": game["id"], "score": score}), flush=True)
"""
PLAY_MATCH = """
import random
def play_match(first, second, seed):
    return float(random.gauss(first["x"], 1) > second["x"])
"""
TUNER = """
from evo.tuners import find_tuner
class Mine(find_tuner("random")):
    pass
"""
GAMES = {
    "function": f"game: game.py{SEARCH}",
    "batch": f"game: batch.py{SEARCH}",
    "match": "game: match.py\nbudget: 200\n"
    "parameters: {x: {type: int, low: 0, high: 9, default: 2}}",
    "program": f"game: {{command: [./once.sh, '{{x}}', '{{mode}}', '{{seed}}']}}{SEARCH}",
    "lasting": f"game: {{command: ['{sys.executable}', lasting.py], lasting: true}}{SEARCH}",
    "built-in": "game: treasure_hunt\nobjective: {maximize: health}\nbudget: 600\ntuner: random\n"
    "parameters: {health_threshold: {type: int, low: 1, high: 200}}\nseed: 5\n",
}


@pytest.fixture
def games(project):
    project.write("game.py", PLAY)
    project.write("batch.py", PLAY_BATCH)
    project.write("match.py", PLAY_MATCH)
    project.write("lasting.py", LASTING)
    project.write("once.sh", '#!/bin/sh\necho "$1$3"\n')
    (project.folder / "once.sh").chmod(0o755)
    project.write("hosts", "localhost 2\n")
    return project


def record(project, folder):
    names = ("result.json", "evaluations.jsonl")
    return {name: (project.folder / folder / name).read_bytes() for name in names}


@pytest.mark.parametrize("kind", GAMES)
def test_every_kind_of_game_on_both_launchers(games, native, kind):
    games.write("config.yaml", GAMES[kind])
    launched = native("run", "config.yaml", "--out=native", "--no-report", "--json")
    serial = evo.run_config("config.yaml", out="serial", workers=1)
    evo.run_config("config.yaml", out="hosts-run", hosts="hosts")
    out, err = launched.communicate(timeout=120)
    assert json.loads(out) == serial.to_dict(), err
    assert err.count("`--hosts FILE`") == 1
    assert record(games, "native") == record(games, "hosts-run") == record(games, "serial")


@pytest.mark.parametrize("kind", ["function", "built-in"])
def test_serial_threads_and_processes(games, kind):
    games.write("config.yaml", GAMES[kind])
    evo.run_config("config.yaml", out="serial", workers=1)
    evo.run_config("config.yaml", out="default", workers=3)
    # Threads share the global generators, which only the built-in game leaves alone.
    executor = ThreadPoolExecutor(3) if kind == "built-in" else ProcessPoolExecutor(2)
    with executor:
        evo.run_config("config.yaml", out="executor", executor=executor)
    assert record(games, "default") == record(games, "executor") == record(games, "serial")


@pytest.mark.parametrize(
    ("command", "config"),
    [
        ("evaluate", "game: game.py\nsettings: {one: {x: 1, mode: a}, two: {x: 2, mode: b}}\n"),
        (
            "compare",
            "game: game.py\nparameters: {x: {type: float, low: 0, high: 1}}\nfixed: {mode: a}\n"
            "tuners: {plain: random, mine: mine.py}\nrepeats: 2\nbudget: 80\ntest_games: 10\n",
        ),
    ],
    ids=["evaluate", "compare"],
)
def test_the_other_commands(games, native, command, config):
    games.write("config.yaml", config + "seed: 5\n")
    games.write("mine.py", TUNER)
    launched = native(command, "config.yaml", "--out=native", "--no-report", "--json")
    serial = games.result(command, "config.yaml", "--out=serial", "--workers=1")
    assert games.result(command, "config.yaml", "--out=hosts-run", "--hosts=hosts") == serial
    out, err = launched.communicate(timeout=120)
    assert json.loads(out) == serial, err
    assert record(games, "native") == record(games, "hosts-run") == record(games, "serial")
