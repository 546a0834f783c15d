import subprocess
import sys

import psutil
import pytest

from game.chess import METRICS
from game.chess.pool import MAX_IDLE

STYLE = "Style (Middle Game)"


def faults(metrics):
    assert tuple(metrics) == METRICS
    return [name for name, value in metrics.items() if "." in name and value]


@pytest.mark.parametrize(
    ("values", "score", "plies"),
    [
        ({"Script": "f2f3 e7e5 g2g4 d8h4"}, 0, 4),
        ({"Script": "g1f3 g8f6 f3g1 f6g8"}, 0.5, 8),
        ({"Script": "a1a8", "fen": "7k/8/6K1/8/8/8/8/R7 w - - 99 80"}, 1, 1),
        ({"Script": "a1a2", "fen": "7k/8/6K1/8/8/8/8/R7 w - - 99 80"}, 0.5, 1),
        ({}, 0.5, 12),
    ],
)
def test_the_rules_end_a_game(fake, values, score, plies):
    metrics = fake.play(random_plies=0, **values)
    assert (metrics["score"], metrics["plies"]) == (score, plies)


@pytest.mark.parametrize(
    ("white", "black", "rules", "score", "plies"),
    [
        (600, -600, {}, 1, 6),
        (-600, 600, {}, 0, 6),
        (600, -599, {}, 0.5, 12),
        (600, 600, {}, 0.5, 12),
        (600, -600, {"resign_moves": 0}, 0.5, 12),
        (10, -10, {"draw_after": 4, "draw_moves": 2}, 0.5, 8),
        (11, 0, {"draw_after": 0, "draw_moves": 2}, 0.5, 12),
        (0, 0, {"draw_after": 0, "draw_moves": 0}, 0.5, 12),
    ],
)
def test_adjudication_needs_both_engines(fake, white, black, rules, score, plies):
    metrics = fake.play({"Score": white}, {"Score": black}, **rules)
    assert (metrics["score"], metrics["plies"], faults(metrics)) == (score, plies, [])


@pytest.mark.parametrize("seat", ["first", "second"])
@pytest.mark.parametrize(
    ("values", "fault"),
    [
        ({"Fault": "Crash"}, "crashed"),
        ({"Fault": "Crash", "time": 60}, "crashed"),
        ({"Fault": "Illegal"}, "illegal_move"),
        ({"Fault": "Null Move"}, "illegal_move"),
        ({"Fault": "Hang", "move_timeout": 0.05}, "hung"),
        ({"Fault": "Hang", "time": 0.05}, "lost_on_time"),
    ],
)
def test_a_fault_loses_and_the_engine_is_started_again(fake, seat, values, fault):
    metrics = fake.play(**{seat: values})
    assert (metrics["score"], faults(metrics)) == (seat == "second", [f"{seat}.{fault}"])
    assert faults(fake.play(**{seat: {"Fault": "Off"}})) == []
    assert sorted(map(psutil.pid_exists, fake.pids())) == [False, True, True]


def test_a_clock_runs_down_and_gains_its_increment(fake):
    assert faults(fake.play({"Delay": 60, "time": 0.1, "time_margin": 0})) == ["first.lost_on_time"]
    fake.log.write_text("")
    fake.play({"time": 10, "increment": 100}, {"time": 20}, max_plies=2)
    first, second = fake.heard("go")
    assert first == "go wtime 10000 winc 100000 btime 20000 binc 0"
    assert 100_000 < int(second.split()[2]) <= 110_000


def test_each_seat_has_its_own_limit(fake):
    fake.play({"depth": 3.0}, max_plies=2)
    assert fake.heard("go") == ["go depth 3", "go nodes 50000"]


def test_the_seats_must_agree_on_the_rules(fake):
    with pytest.raises(ValueError, match=r"^max_plies: must be the same"):
        fake.play({"max_plies": 3})


def test_options_are_sent_as_engines_take_them(fake):
    fake.play({STYLE.upper(): 6.6, "Weight[0]": 1e-5, "Fault": False, "OwnBook": True})
    assert [line.removeprefix("setoption name ") for line in fake.heard("setoption")] == [
        *(f"{STYLE} value 7", "Weight[0] value 0.00001", "Fault value Off"),
        *("Threads value 1", "OwnBook value true", "Ponder value false", "Clear Hash"),
        *("Threads value 1", "OwnBook value false", "Ponder value false", "Clear Hash"),
    ]


def test_earlier_games_change_nothing(fake):
    def moves(first):
        fake.play(first)
        return fake.heard("position")[-1]

    plain, styled = moves({}), moves({STYLE: 1})
    assert len({plain, styled, moves({STYLE: 2})}) == 3
    assert (moves({}), moves({STYLE: 1})) == (plain, styled)
    assert len(fake.pids()) == 3


def test_few_engines_are_kept(fake):
    for name in (STYLE, "Score", "Delay", "Weight[0]", "Threads"):
        fake.play({name: 1}, max_plies=1)
    assert sum(map(psutil.pid_exists, fake.pids())) == MAX_IDLE


def test_an_engine_that_died_between_games_loses_nothing(fake, project):
    fake.play()
    pid = min(fake.pids())
    psutil.Process(pid).kill()
    project.wait_for(lambda: project.is_gone(pid))
    assert faults(fake.play()) == []


@pytest.mark.parametrize("ending", ["", "import os; os._exit(0)"])
def test_engines_end_with_python(fake, project, ending):
    script = f"from game.chess import play_match; v = {fake.values}; play_match(v, v, 0); {ending}"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
    project.wait_for(lambda: all(map(project.is_gone, fake.pids())))
