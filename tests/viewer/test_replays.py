import importlib
import io
import json
import math
import random
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import evo
from evo.viewer import gif_export, stage
from evo.viewer.frames import Compositor
from evo.viewer.replays import watch

QUICK = ["--speed", 1000, "--out", "out.gif"]


def frames_of(content):
    gif = Image.open(io.BytesIO(content))
    return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


@pytest.fixture
def run(project):
    changes = {"tuner": "random", "budget": 200, "test_games": 4}
    return evo.run_config("ambush", changes, out="run", workers=1)


@pytest.mark.parametrize("game", ["treasure_hunt", "ant_hunter", "ant_hunter.foraging"])
@pytest.mark.parametrize("seed", [0, 2**31 - 1])
def test_frame_by_frame_a_scene_ends_with_the_batchs_score(game, seed):
    batch = importlib.import_module(f"game.{game}").play_batch({}, [5, seed])
    scores = {name: values[1] for name, values in batch.items() if math.isfinite(values[1])}
    replay = watch(game, seed=seed)
    (shown,) = replay.stages()
    for seconds in np.linspace(0, replay.cut.end + 1, 7):
        shown.seek(seconds)
        shown.picture()
    assert shown.over
    assert shown.metrics == replay.metrics["default"] == scores


def test_a_run_replays_a_logged_test_game_of_its_answer(run, command):
    printed = command("replay", "run", "--json", *QUICK)
    result, (logged,) = json.loads(printed.out), run.records("test")
    assert result["seed"] == logged.request.seeds[0, 0]
    metrics = {name: values[0, 0] for name, values in logged.metrics.items()}
    assert result["settings"] == {"best": {"values": run.best, "metrics": metrics}}
    assert Image.open(result["file"]).n_frames == 2
    assert "changed after" not in printed.err


def test_settings_stand_side_by_side(run):
    alone, both = watch(run), watch(run, settings=["best", "default"], speed=1000)
    assert both.metrics["best"] == alone.metrics["best"]
    assert both.settings[1].values["remapping_rate"] == 50
    assert frames_of(both.gif)[0][0].width > 1.9 * Compositor(alone.stages()).size[0]
    assert list(watch(run, "run").metrics) == ["run: best (1)", "run: best (2)"]


def test_versus_set_and_at_reach_the_game(command):
    flags = ["--set", "fixed.enemies=0", "--at", "hero_health=100", "--versus", "hero_health=150"]
    result = json.loads(command("replay", "paper", *flags, "--json", *QUICK).out)
    first, second = (setting["metrics"] for setting in result["settings"].values())
    assert list(result["settings"]) == ["hero_health=100", "hero_health=150"]
    assert (second["health"] - first["health"], first["kills"]) == (50, 0)


def test_an_evaluation_shows_its_settings_and_labels_stay_text(project):
    labels = ["<script>alert(1)</script>", r"$\frac$ =1+1", "Zoë Привет"]
    settings = {label: {"enemies": n} for n, label in enumerate(labels)}
    project.write("c.yaml", json.dumps({"game": "treasure_hunt", "settings": settings}))
    replay = watch(evo.evaluate_config("c.yaml", {"test_games": 2}, workers=1), speed=1000)
    assert list(replay.metrics) == labels
    assert "<script>" not in replay._repr_html_()
    assert "&lt;script&gt;" in replay._repr_html_()


def test_the_example_in_the_docs_runs(lander, root, command):
    page = (root / "docs" / "replays.md").read_text(encoding="utf-8")
    arguments = shlex.split(re.search(r"python -m evo.replay (lander.py .*)", page)[1])
    printed = command("replay", *arguments).out
    assert len(set(re.findall(r"cost \S+", printed))) == 2
    assert Image.open("lander.gif").n_frames > 50


def test_games_on_the_global_generators_do_not_disturb_each_other_or_the_caller(counter):
    replay = watch(counter(), versus={"steps": 5})
    before, stages = random.getstate(), replay.stages()
    gif_export.encode_gif(stages, replay.cut)
    assert [each.metrics for each in stages] == list(replay.metrics.values())
    assert random.getstate() == before


def test_a_change_to_the_game_since_the_run_is_noted(project, counter, capsys):
    evo.tune(
        counter(),
        {"steps": {"type": "int", "low": 1, "high": 3}},
        tuner="random",
        budget=20,
        out="run",
        workers=1,
    )
    counter("# changed")
    watch("run")
    assert "counter.py changed after run was made" in capsys.readouterr().err


@pytest.mark.parametrize(("steps", "speed", "is_whole"), [(20, 1, 1), (100, 5, 1), (9999, 1, 0)])
def test_a_gif_is_bounded_in_length_and_size(counter, monkeypatch, steps, speed, is_whole):
    monkeypatch.setattr(gif_export, "LONGEST", 1)
    monkeypatch.setattr(gif_export, "MOST_BYTES", 200_000)
    replay = watch(counter(), at={"steps": steps})
    frames = frames_of(replay.gif)
    assert sum(duration for _, duration in frames) == 1000 + gif_export.LAST_FRAME_MS
    assert len(frames) > 3
    assert len(replay.gif) < 200_000 + 3 * 60_000  # A frame of noise takes about 55,000.
    assert (replay.cut.speed, not replay.cut.remark()) == (speed, is_whole)


@pytest.mark.parametrize(
    ("more", "code", "message"),
    [
        ("del open_scene", 2, "needs a Python file with open_scene"),
        ("del Counter.draw", 2, "has no `draw`"),
        ("Counter.rate = 0", 2, "steps a second"),
        ("Counter.draw = lambda _: np.zeros((9, 9, 3))", 2, "got float64 (9, 9, 3)"),
        ("Counter.over = False", 2, "not `over` after 1,000 steps"),
        ("def play(params, seed): return -1", 1, "but the game scores score -1"),
    ],
)
def test_a_faulty_scene_is_named(counter, command, monkeypatch, project, more, code, message):
    monkeypatch.setattr(stage, "MOST_STEPS", 1000)
    assert message in command("replay", counter(more), *QUICK, code=code).err
    assert not list(project.folder.glob("*.gif"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("paper --seed -1", "seed runs from 0"),
        ("paper --out a.png", "saved as a GIF"),
        ("paper --speed nan", "speed runs from"),
        ("paper --start 1000", "must lie in the game"),
        ("paper --setting defualt", "did you mean 'default'"),
        ("paper --at enemys=3", "did you mean enemies"),
        ("paper paper paper paper paper", "room for 4"),
        ("treasure_hunt --set fixed.enemies=1", "use --at"),
        ("treasure_hnut", "did you mean 'treasure_hunt'"),
        ("nowhere.yaml", "no such file"),
        (".", "not a run folder"),
    ],
)
def test_bad_input_gets_its_mend(command, line, message):
    assert message in command("replay", *QUICK, *line.split(), code=2).err


def test_tuning_imports_no_drawing_and_a_gif_no_pygame(project):
    script = """
import sys, game.treasure_hunt, game.ant_hunter.foraging
assert "PIL" not in sys.modules
sys.modules["pygame"] = None
from evo.replay import main
main(["treasure_hunt", "--speed", "1000", "--out", "new/Zoë.GIF"])
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert Image.open("new/Zoë.GIF").format == "GIF"


def test_a_front_and_a_comparison_offer_their_answers(project, command):
    front = evo.run_config("front", {"budget": 600, "test_games": 4}, out="front", workers=1)
    last = watch(front, settings=f"front-{len(front['front'])}")
    assert last.settings[0].values == front["front"][-1]["values"]
    tuners = ["--set", "tuners={a: random, b: grid}", "--set", "repeats=2", "--set", "budget=300"]
    printed = command(
        "compare", "ambush", *tuners, "--workers=1", "--out=c", "--json", "--no-report"
    )
    answers = {name: t["runs"][0]["best"] for name, t in json.loads(printed.out)["tuners"].items()}
    assert {setting.label: setting.values for setting in watch("c").settings} == answers


def test_a_runs_tuned_values_reach_live_play(run, command, keyboard):
    keyboard("w.")
    result = json.loads(command("play", "run", "--json").out)
    assert result["values"] == run.config.fixed | run.best
