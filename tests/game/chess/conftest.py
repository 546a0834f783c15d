import sys
from pathlib import Path

import pytest

from game.chess import play_match
from game.chess.pool import close_idle


class Fake:
    """The fake engine, with all that its processes were told."""

    def __init__(self, log):
        self.log = log
        script = Path(__file__).with_name("fake_engine.py")
        self.values = {"engine": [sys.executable, str(script)], "max_plies": 12}

    def play(self, first=None, second=None, seed=0, **both):
        values = self.values | both
        return play_match(values | (first or {}), values | (second or {}), seed)

    def heard(self, start):
        lines = [line.partition(" ")[2] for line in self.log.read_text().splitlines()]
        return [line for line in lines if line.startswith(start)]

    def pids(self):
        return {int(line.split()[0]) for line in self.log.read_text().splitlines()}


@pytest.fixture
def fake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield Fake(tmp_path / "engine.log")
    close_idle()
