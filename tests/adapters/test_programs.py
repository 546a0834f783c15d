import shutil
import sys

import pytest

import evo
from evo.adapters.programs import fill
from evo.config import load_config

X = {"x": {"type": "int", "low": 0, "high": 3}}

pytestmark = pytest.mark.usefixtures("project")


def tune(game, **options):
    small = {"tuner": {"name": "grid", "games": 1}, "test_games": 2, "workers": 1}
    return evo.tune(game, X, budget=4, **small | options)


def shell(script):
    return {"command": ["sh", "-c", script, "sh", "{x}", "{seed}"]}


def lasting(body):
    script = f"import json, sys, time\nfor line in sys.stdin:\n game = json.loads(line)\n {body}"
    return {"command": [sys.executable, "-uc", script], "lasting": True}


def test_arguments_are_filled_in_as_text_and_inactive_ones_are_dropped():
    command = ["go", "--a={a}", "--off", "{off}", "--also={off}", "{b}", "{{a}}", '{"k": {c}}']
    values = {"a": "x y; $(z) {b}", "b": True, "c": 0.1}
    expected = ["go", "--a=x y; $(z) {b}", "true", "{a}", '{"k": 0.1}']
    assert fill(command, values, {"a", "b", "c", "off"}) == expected


@pytest.mark.parametrize(
    "script",
    [
        "echo hello; echo $1",
        r"printf '\357\273\277%s.0e0 \r\n\r\n' $1",
        r"""printf '\377\n{"score": %s, "who": "red"}' $1; echo warning >&2""",
    ],
)
def test_the_last_line_is_the_result(script):
    result = tune(shell(script))
    assert (result.best, result.metrics["score"]["mean"]) == ({"x": 3}, 3)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (shell("echo 1; echo no disk >&2; exit 4"), "exited with code 4(.|\n)*no disk"),
        (shell("echo 1,5"), "as the last line, got '1,5'"),
        (shell("echo NaN"), "finite number"),
        (shell("yes"), "more than the limit of 32 MiB"),
        (shell("yes >&2"), "more than the limit of 32 MiB"),
        (lasting("sys.exit('no map')"), "exited with code 1 before it answered(.|\n)*no map"),
        (lasting("print(3)"), "expected one JSON object"),
        (lasting("print((json.dumps(dict(score=1, id=game['id'])) + '\\n') * 2)"), '"id": 2'),
        (lasting("while True: print('y\\n' * 9999)"), "more than the limit of"),
    ],
)
def test_a_failing_program_is_explained(game, message):
    with pytest.raises(evo.RunError, match=message):
        tune(game)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"command": ["no-such-engine", "{x}"]}, "not a program that can be run"),
        ({"command": ["echo", "{sead}"]}, "did you mean 'seed'"),
        ({"command": ["echo", "{x}"], "lasting": True}, "reads x from its input"),
    ],
)
def test_a_bad_command_is_refused(game, message):
    with pytest.raises(evo.InputError, match=message):
        tune(game)


def test_a_lasting_program_starts_once_and_again_after_a_timeout():
    body = "time.sleep(600 * (game['params']['x'] == 1)); import os; "
    body += "print('{debug}\\n2027-01-02'); "
    body += "print(json.dumps(dict(id=game['id'], score=game['params']['x'], pid=os.getpid())))"
    result = tune(lasting(body) | {"startup": 3}, timeout=1, failures={"score": -1})
    pids = {
        pid for r in result.records() if not r.failed for pid in r.metrics["pid"].ravel() if pid > 0
    }
    assert (result.best, result.failures["scored"], len(pids)) == ({"x": 3}, 1, 2)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_node_example(root):
    result = evo.run_config(root / "examples/archer.yaml", {"budget": 30, "test_games": 5})
    assert 30 < result.best["angle"] < 60


def test_the_lasting_example(root):
    assert 6 < evo.run_config(root / "examples/engine.yaml").best["price"] < 8.5


def test_arguments_reach_the_program_as_typed(project):
    project.write("c.yaml", "game:\n  command: [echo, 1.10, 007, 1e6, True, null]")
    assert load_config("c.yaml").game.command == ["echo", "1.10", "007", "1e6", "True", "null"]
