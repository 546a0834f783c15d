import pytest

import evo
from evo.adapters.game import Game
from evo.config import load_config

REST = "parameters: {x: {type: int, low: 1, high: 3}}\ntuner: grid\nbudget: 60\n"


@pytest.mark.parametrize("reference", ["game.py", "game.py:play", "game:play", "bots.duel:fight"])
def test_games_come_from_files_and_modules_beside_the_config(project, reference):
    (project.folder / "mine/bots").mkdir(parents=True)
    project.write("mine/game.py", "def play(p, seed): return p['x'] * int(open('k.txt').read())")
    project.write("mine/bots/duel.py", "from game import play as fight")
    project.write("mine/k.txt", "2")
    project.write("mine/c.yaml", f"game: {reference}\n{REST}")
    result = project.result("run", "mine/c.yaml", "--workers", 1)
    assert result["metrics"]["score"]["mean"] == 6
    assert len(list(project.folder.glob("runs/c-*"))) == 1


def test_a_users_game_py_does_not_hide_the_built_in_games(project):
    project.write("game.py", "raise SystemExit")
    project.write("c.yaml", "game: treasure_hunt")
    assert "health" in project.result("evaluate", "c.yaml")["settings"]["default"]["metrics"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def play(:", "SyntaxError"),
        ("import no_such_engine", "No module named 'no_such_engine'"),
        ("def run(params, seed): ...", "defines no play"),
        ("def play(params): ...", "two arguments"),
    ],
)
def test_a_game_that_cannot_be_used_is_bad_input(project, code, message):
    project.write("g.py", code)
    project.write("c.yaml", f"game: g.py\n{REST}")
    with pytest.raises(evo.InputError, match=f"line 1: game: (.|\n)*{message}"):
        evo.run_config("c.yaml")


def test_a_games_files_are_its_code_its_imports_and_what_the_config_names(project):
    for name in ["helper.py", "unused.py", "level.txt", "weights.bin"]:
        project.write(name, "")
    project.write("g.py", "import json\ndef play(params, seed):\n    import helper")
    project.write("c.yaml", "game: g.py\nfixed: {map: level.txt, a: b}\nfiles: [weights.bin]")
    assert Game.find(load_config("c.yaml")).files == [
        "g.py",
        "helper.py",
        "level.txt",
        "weights.bin",
    ]


HABITS = {
    "reads a file on import": "SCORE = int(open('level.txt').read())",
    "changes directory": "import os; os.chdir(os.path.dirname(__file__)); SCORE = 2",
    "parses arguments": "import argparse; argparse.ArgumentParser().parse_args(); SCORE = 2",
    "leaves a thread": "import threading as t; t.Thread(target=t.Event().wait).start(); SCORE = 2",
    "has neighbours with standard names": "SCORE = 2",
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_game_with_a_scripts_habits_runs_from_another_folder(project, habit):
    (project.folder / "mine").mkdir()
    project.write("mine/g.py", f"{HABITS[habit]}\ndef play(params, seed): return SCORE")
    project.write("mine/level.txt", "2")
    project.write("mine/c.yaml", f"game: g.py\n{REST}")
    for name in ["random", "secrets", "mmap"] if "neighbours" in habit else []:
        project.write(f"mine/{name}.py", "raise SystemExit")
    result = project.result("run", "mine/c.yaml", "--out", "r", "--workers", 1)
    assert result["metrics"]["score"]["mean"] == 2
    assert evo.load("r").to_dict() == result


def test_a_game_may_use_a_process_pool(project):
    game = """
        from concurrent.futures import ProcessPoolExecutor
        def double(x): return 2 * x
        def play(params, seed):
            with ProcessPoolExecutor(1) as pool:
                return pool.submit(double, seed).result()
    """
    project.write("pooled.py", game)
    project.write("c.yaml", "game: pooled.py")
    played = project.result("evaluate", "c.yaml", "--game-seed", 4)
    assert played["settings"]["default"]["metrics"]["score"]["mean"] == 8


def test_sets_of_words_have_one_order_on_all_workers(project):
    project.write("g.py", "def play(params, seed): return hash('rock') % 1000 + 2")
    project.write("c.yaml", "game: g.py")
    first, second = (evo.evaluate_config("c.yaml", workers=n).settings for n in (1, 2))
    assert first == second
