import json
import shlex
import signal
import time
from pathlib import Path

import numpy as np
import pytest

import evo

CONFIG = """
game: game.py
parameters:
  x: {type: int, low: 0, high: 9}
  mode: {type: choice, values: [on, "it's"]}
tuner: {name: random, games: 2}
budget: 200
test_games: 20
"""


def write_game(project, trouble):
    game = f"""
        import os, pathlib, signal, subprocess, sys, time
        print("loading")
        def play(params, seed):
            print("chatter")
            os.write(1, b"from C\\n")
            if params["x"] == 7:
                {trouble}
            return params["x"]
    """
    project.write("game.py", game)
    project.write("c.yaml", CONFIG)


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("raise KeyError('sword')", "game.py\", line 8, in play(.|\n)*KeyError: 'sword'"),
        ("return float('nan')", "returned nan; expected a finite number"),
        ("return 1e300", "within ±1e.100"),
        ("return None", "returned None"),
        ("return {'scor': 1}", "without the metric 'score'; did you mean 'scor'"),
        ("sys.exit(0)", "SystemExit"),
        ("os._exit(3)", "exited with code 3"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "killed by SIGKILL(.|\n)*chatter"),
        ("while True: print('x' * 100_000)", "more than the limit of 32 MiB"),
    ],
)
def test_a_failure_stops_the_run_and_names_its_game(project, trouble, message):
    write_game(project, trouble)
    with pytest.raises(evo.RunError, match=rf"x=7, mode=.* and seed \d+:(.|\n)*{message}"):
        evo.run_config("c.yaml", workers=1)


def test_the_failed_game_can_be_repeated_and_the_mended_run_resumed(project):
    write_game(project, "raise ValueError(f'boom {seed} {params}')")
    failed = project.evo("run", "c.yaml", "--out", "r", code=1).stderr.splitlines()
    (cause,) = [line for line in failed if line.startswith("ValueError: boom")]
    (repeat,) = [shlex.split(line) for line in failed if "evo.evaluate" in line]
    assert cause in project.evo("evaluate", *repeat[3:], code=1).stderr
    write_game(project, "pass")
    assert project.result("run", "--resume", "r") == evo.run_config("c.yaml", workers=1).to_dict()


def test_a_game_that_prints_leaves_the_output_clean(project):
    write_game(project, "pass")
    ran = project.evo("run", "c.yaml", "--json", "--no-report")
    assert json.loads(ran.stdout)["best"]["x"] == 9
    assert "chatter" not in ran.stderr
    assert (
        "from C"
        in project.evo(
            "evaluate", "c.yaml", "--at", "x=1", "--at", "mode=on", "--game-seed", 5
        ).stderr
    )


@pytest.mark.parametrize("trouble", ["return float('inf')", "os._exit(1)"])
def test_failed_games_can_be_scored_and_are_counted(project, trouble):
    write_game(project, trouble)
    result = evo.run_config("c.yaml", {"failures.score": -5, "budget": 50}, workers=2)
    games = [
        (r.request.take(np.arange(len(r))).values["x"], r.metrics["score"])
        for r in result.records()
    ]
    xs, scores = (np.concatenate([game[i].ravel() for game in games]) for i in (0, 1))
    assert scores.tolist() == np.where(xs == 7, -5, xs).tolist()
    assert result.failures["scored"] == (xs == 7).sum() > 0
    assert f"{result.failures['scored']} games failed." in repr(result)
    assert result.best["x"] == 9


def test_a_retry_plays_the_same_seed_again(project):
    marker = "pathlib.Path(str(seed))"
    write_game(project, f"{marker}.exists() or {marker}.touch() or 1 / 0")
    result = evo.run_config("c.yaml", {"failures.retries": 1}, workers=1)
    assert result.failures["retried"] == len(list(project.folder.glob("[0-9]*"))) > 0
    assert result.failures["scored"] == 0


@pytest.mark.parametrize("trouble", ["raise", "nan"])
def test_the_guilty_game_of_a_batch_is_found(project, trouble):
    def play_batch(params, seeds):
        if trouble == "raise" and (params["x"] == 7).any():
            raise ValueError
        return {"score": np.where(params["x"] == 7, np.nan, 1.0)}

    with pytest.raises(evo.RunError, match="with x=7 and seed"):
        evo.tune(play_batch, {"x": {"type": "int", "low": 0, "high": 9}}, None, 900, workers=1)


HANG = (
    "pathlib.Path('pids').write_text(' '.join(str(subprocess.Popen(['sleep', '600'], "
    "start_new_session=own).pid) for own in (False, True)) + f' {os.getpid()}\\n'); "
)


def test_a_timeout_ends_the_whole_process_tree(project):
    write_game(project, HANG + "sum(range(10**15))")  # it holds the GIL, too
    with pytest.raises(evo.RunError, match=r"x=7(.|\n)*timeout of 2 s"):
        evo.run_config("c.yaml", {"timeout": 2}, workers=1)
    project.wait_for(lambda: all(project.is_gone(int(p)) for p in Path("pids").read_text().split()))


@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_no_engine_outlives_a_stopped_run(project, stop, code):
    write_game(project, HANG + "time.sleep(600)")
    run = project.start(
        "run", "c.yaml", "--workers", 1, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
    )
    project.wait_for(lambda: Path("pids").exists() and Path("pids").read_text().endswith("\n"))
    for _ in range(3):  # an impatient user
        run.send_signal(getattr(signal, stop))
        time.sleep(0.005)
    assert ("--resume" in run.communicate()[1]) == (code > 0)
    assert run.returncode == code
    project.wait_for(lambda: all(project.is_gone(int(p)) for p in Path("pids").read_text().split()))


def test_a_restarted_worker_never_plays_an_edited_game(project):
    write_game(project, "open(__file__, 'a').write('#'); os._exit(1)")
    with pytest.raises(evo.RunError, match=r"game.py was changed during the run"):
        evo.run_config("c.yaml", {"failures.score": 0}, workers=1)


def test_a_game_that_always_fails_has_no_answer(project):
    project.write("game.py", "def play(params, seed): return params['typo']")
    project.write("c.yaml", CONFIG)
    with pytest.raises(evo.RunError, match="failed every test game: KeyError: 'typo'"):
        evo.run_config("c.yaml", {"failures.score": 0}, workers=1)


def test_each_of_several_metrics_needs_its_own_score_for_failures(project):
    def play(params, seed):
        return {"won": 1 / (params["x"] > 0) * params["x"], "turns": params["x"]}

    def tune(score):
        space, aims = (
            {"x": {"type": "int", "low": 0, "high": 3}},
            [{"maximize": "won"}, {"minimize": "turns"}],
        )
        return evo.tune(play, space, aims, 900, tuner="nsga2", failures={"score": score}, workers=1)

    with pytest.raises(evo.InputError, match="a score for each metric"):
        tune(0)
    assert {point["values"]["x"] for point in tune({"won": 0, "turns": 9}).front} == {1, 2, 3}
