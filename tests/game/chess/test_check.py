import os
import re
import subprocess
import sys

import psutil
import pytest

from game.chess import DEFAULTS, check


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("engine", None, "is required"),
        ("engine", 3, "a path or a command"),
        ("engine", "./missing --uci", "as a list"),
        ("engine", [sys.executable, "-c", ""], "not a working UCI engine"),
        ("Style (Midgame)", 1, "did you mean Style (Middle Game)?"),
        ("node", 1, "did you mean nodes?"),
        ("Style (Middle Game)", -6, "from -5 to 100, not -6"),
        ("Score", True, "must be a number"),
        ("Fault", "Burn", "one of Off, Crash, Hang, Illegal, Null Move"),
        ("Ponder", 2, "one of true, false"),
        ("Script", "a\nb", "one line"),
        ("Weight[0]", [1], "one line"),
        ("Clear Hash", True, "button"),
        ("UCI_Chess960", True, "standard chess"),
        ("nodes", 0, "whole number"),
        ("increment", 1, "needs `time`"),
        ("book", "missing.epd", "cannot read"),
        ("fen", 3, "must be text"),
        ("fen", "8/8/8/8/8/8/8/8 w - -", "not a legal position"),
        ("fen", "k7/8/K7/8/8/8/8/8 w - -", "already over"),
    ],
)
def test_a_bad_value_is_refused_by_name(fake, name, value, problem):
    with pytest.raises(ValueError, match=f"^{re.escape(name)}: .*{re.escape(problem)}"):
        check(fake.values | {name: value})


def test_the_engine_is_started_once_and_ended(fake):
    for score in (-2000, 2000):
        check({**DEFAULTS, **fake.values, "Score": score})
    (pid,) = fake.pids()
    assert not psutil.pid_exists(pid)


def test_a_rebuilt_engine_is_asked_again(fake, tmp_path):
    script = tmp_path / "engine.py"
    values = {"engine": [sys.executable, "engine.py"], "New": True}
    script.write_text("print('uciok')")
    with pytest.raises(ValueError, match="it has none"):
        check(values)
    script.write_text("print('option name New type check default false\\nuciok')")
    os.utime(script, (1, 1))
    check(values)


def test_a_missing_extra_gives_the_install_command():
    script = "import sys; sys.modules['chess'] = None; import game.chess"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[chess]"' in ran.stderr
