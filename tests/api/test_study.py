"""Studies whose games the user plays: `evo.Study`, `evo.ask` and `evo.tell`."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

import evo

X = {"x": {"type": "float", "low": 0, "high": 1, "default": 0.9}}
KEYS = {"parameters": X, "budget": 160, "test_games": 10, "fixed": {"levels": [1, 2]}}
GA = {"name": "ga", "population": 6, "games": 2}

pytestmark = pytest.mark.usefixtures("project")


def play(params, seed):
    return random.Random(seed).gauss(-abs(params["x"] - 0.3), 0.1)


def finish(study, size=50):
    while games := study.ask(size):
        for game in games:
            study.tell(game.id, play(game.params, game.seed))
    assert study.done
    return evo.load(study.folder)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by so many seconds."""
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


@pytest.mark.parametrize("tuner", ["auto", GA], ids=["auto", "ga"])
def test_any_order_of_tells_by_any_number_of_openers_gives_the_result_of_a_run(tuner):
    first = evo.Study("s", **KEYS, tuner=tuner)
    openers, rng, out = [first, evo.Study("s")], random.Random(0), []
    while not first.done:
        study = evo.Study("s") if rng.random() < 0.05 else rng.choice(openers)
        out += study.ask(rng.randint(1, 5))
        rng.shuffle(out)
        for game in (out.pop() for _ in range(min(len(out), rng.randint(1, 4)))):
            assert game.params["levels"] == [1, 2]
            rng.choice(openers).tell(game.id, {"score": play(game.params, game.seed)})
    run = evo.tune(play, **KEYS, tuner=tuner, workers=1)
    assert evo.load("s").to_dict() == run.to_dict()
    logs = [(folder / "evaluations.jsonl").read_bytes() for folder in (first.folder, run.folder)]
    assert logs[0] == logs[1]
    assert first.ask(5) == []


def test_processes_share_a_study_and_no_game_is_handed_out_twice():
    script = f"""
import evo, random
study = evo.Study("s", **{KEYS}, timeout="1h")
while not study.done:
    for game in study.ask(3):
        study.tell(game.id, random.Random(game.seed).gauss(-abs(game.params["x"] - 0.3), 0.1))
        print(game.id)
"""
    line = [sys.executable, "-c", script]
    processes = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(3)]
    ids = [int(id) for each in processes for id in each.communicate(timeout=200)[0].split()]
    assert sorted(ids) == list(range(180))
    assert evo.load("s").to_dict() == evo.tune(play, **KEYS, workers=1).to_dict()


@pytest.mark.parametrize(("keys", "seconds"), [({}, 3600), ({"timeout": "2d"}, 3 * 86_400)])
def test_a_game_that_is_never_told_is_handed_out_again(later, keys, seconds):
    study = evo.Study("s", **KEYS, **keys, tuner=GA)
    lost, *others = study.ask(100)
    for game in others:
        study.tell(game.id, 1)
    assert study.ask(5) == []
    if keys:
        later(86_400)
        assert study.ask(5) == []
    later(seconds)
    assert evo.Study("s").ask(5) == [lost]
    assert study.ask(5) == []
    study.tell(lost.id, 2)
    study.tell(lost.id, 3)  # both who were given it may answer
    with pytest.raises(evo.InputError, match="already been told"):
        study.tell(lost.id, 4)
    assert finish(study).to_dataframe().score[lost.id] == 2


def test_games_of_which_none_was_told_come_back_after_a_day_or_on_request(later):
    study = evo.Study("s", **KEYS, tuner=GA)
    games = study.ask(100)
    assert study.ask(2, again=True) == games[:2]
    later(90_000)
    assert study.ask(100) == games


def test_an_asynchronous_study_goes_on_without_a_late_game_and_can_be_replayed():
    study = evo.Study("s", **KEYS, asynchronous=True, parallel=4)
    (late,) = study.ask()
    while games := evo.Study("s").ask(7):
        for game in games:
            study.tell(game.id, play(game.params, game.seed))
    assert len(evo.load("s").to_dataframe()) == 179
    study.tell(late.id, 0)
    assert study.done
    assert evo.load("s").info["repeatable"]


@pytest.mark.parametrize(
    ("id", "result", "message"),
    [
        (0, 1, "game 0 has already been told"),
        (7, 1, "game 7 was never handed out"),
        (-1, 1, "never handed out"),
        ("1", 1, "id: expected the whole number"),
        (1, {"scor": 1}, "without the metric 'score'; did you mean 'scor'"),
        (1, float("nan"), "expected a finite number"),
        (1, None, "Nothing was saved"),
    ],
)
def test_a_bad_tell_is_refused_and_changes_nothing(project, id, result, message):
    study = evo.Study("s", **KEYS)
    study.ask(2)
    study.tell(0, 1)
    before = project.snapshot("s")
    with pytest.raises(evo.InputError, match=message):
        study.tell(id, result)
    assert project.snapshot("s") == before
    study.tell(1, 1)


def test_a_result_that_reached_only_the_first_file_is_not_lost():
    study = evo.Study("s", **KEYS)
    study.ask(2)
    pending = Path("s/pending.jsonl").read_bytes()
    study.tell(1, 5)
    Path("s/pending.jsonl").write_bytes(pending)
    assert [game.id for game in evo.Study("s").ask(1, again=True)] == [0]
    assert evo.load("s").to_dataframe().score.tolist() == [5]


def test_keywords_extend_a_study_but_cannot_change_its_problem():
    study = evo.Study("s", **KEYS)
    first = finish(study)
    assert evo.Study("s", **KEYS).done
    with pytest.raises(evo.InputError, match="seed was 1"):
        evo.Study("s", seed=2)
    evo.Study("s", budget=200)
    assert not study.done
    assert evo.load("s").best == first.best
    assert finish(study).games["search"] == 200


def test_games_that_are_out_can_be_told_after_the_tuner_has_changed():
    games = evo.Study("s", **KEYS).ask(3)
    study = evo.Study("s", tuner=GA)
    for game in games:
        study.tell(game.id, 7)
    table = finish(study).to_dataframe()
    assert table[table.score == 7].x.tolist() == [game.params["x"] for game in games]


def test_a_lower_budget_ends_the_search_with_the_games_that_were_handed_out():
    study = evo.Study("s", **KEYS | {"budget": 2000}, tuner="ga")
    for game in study.ask(30)[:25]:
        study.tell(game.id, 1)
    evo.Study("s", budget=10)
    for game in study.ask(5, again=True):
        study.tell(game.id, 1)
    result = finish(study)
    assert (result.games["search"], result.info["repeatable"]) == (30, False)


def test_test_games_that_are_told_after_an_extension_are_not_asked_for_again():
    study = evo.Study("s", **KEYS | {"budget": 16})
    for game in study.ask(16):
        study.tell(game.id, 1)
    out = study.ask(20)
    evo.Study("s", budget=60)
    for game in out:
        study.tell(game.id, 7)
    assert finish(study).defaults["metrics"]["score"]["mean"] == 7


def test_auto_takes_over_in_the_middle_of_a_generation():
    study = evo.Study("s", **KEYS | {"budget": 400}, tuner="ga")
    study.tell(study.ask()[0].id, 0)
    assert finish(evo.Study("s", tuner="auto")).games["search"] == 400


def test_bad_keywords_make_no_folder():
    with pytest.raises(evo.InputError, match="time_limit"):
        evo.Study("s", parameters=X, time_limit=5)
    with pytest.raises(evo.InputError, match="not a run folder"):
        evo.Study("s")
    with pytest.raises(TypeError, match="budgett"):
        evo.Study("s", parameters=X, budgett=5)
    with pytest.raises(evo.InputError, match="give keys by name"):
        evo.Study("s", X, budget=5)
    assert not Path("s").exists()


def test_the_commands(project):
    config = {"parameters": X, "budget": 2, "test_games": 2, "objective": {"maximize": "fun"}}
    project.write("c.yaml", json.dumps(config))
    forms = iter([["fun=4", "won=true"], ['{"fun": -1e-3}'], *[["2"]] * 4])
    source = ["c.yaml", "--out", "s"]
    while asked := project.evo("ask", *source, "--games", 9).stdout.splitlines():
        for game in map(json.loads, asked):
            assert game.keys() == {"id", "params", "seed"}
            told = project.evo("tell", "s", game["id"], *next(forms))
        source = ["s"]
    assert told.stdout.startswith(evo.load(project.folder / "s").conclusion)
    assert Path("s/report.html").exists()
    assert evo.load("s").to_dataframe().fun.tolist() == [4, -0.001, 2, 2, 2, 2]
    assert json.loads(project.evo("ask", "s", "--json").stdout)["done"]
    assert "never handed out" in project.evo("tell", "s", 99, "-1e-3", code=2).stderr
