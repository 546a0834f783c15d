"""Frames a second in live play, and the cost of a GIF.

    python -m benchmarks.frames

Live play is `evo.play`'s own loop, with a key held down. It opens a real window if there is a
display, and else draws offscreen. A frame's work is all but the wait: rules, drawing, the log and
the copy to the screen. At 60 frames a second there are 16.7 ms for it.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from evo.viewer.csv_log import CsvLog
from evo.viewer.playing import play
from evo.viewer.replays import watch
from evo.viewer.sources import Origin
from evo.viewer.window import FrameInput, open_window

FRAMES = 300
STURDY = {"hero_health": 100_000, "time_limit": 100_000}


class Timed:
    """A window whose player walks in a square and fires, and leaves after `FRAMES` frames."""

    seen = True

    def __init__(self, window):
        self.show, self._wait = window.show, window.wait
        self.began, self.work = [], []

    def wait(self):
        if self.began:
            self.work.append(time.thread_time() - self._resumed)
        inputs = self._wait()
        self._resumed = time.thread_time()
        self.began.append(time.perf_counter())
        keys = frozenset({"dwas"[len(self.work) // 30 % 4], "up"})
        return (
            FrameInput(inputs.seconds, keys, keys) if inputs and len(self.work) < FRAMES else None
        )


def live(name, game, values, folder):
    setting = Origin(game, {}).setting("default", values)
    log = folder / f"{name}.csv" if game == "ant_hunter" else None
    with open_window("set SDL_VIDEODRIVER=dummy") as window:
        timed = Timed(window)
        play(setting, 1, timed, CsvLog(log, {}))
    rate = (len(timed.began) - 1) / (timed.began[-1] - timed.began[0])
    median, slow = np.percentile(timed.work, [50, 99]) * 1000
    print(f"{name:<36}{rate:>9.1f}{median:>16.1f}{slow:>12.1f}")


def gif(name, game, values):
    began = time.process_time()
    size = len(watch(game, seed=1, at=values).gif)
    print(f"{name:<36}{time.process_time() - began:>9.1f}{size / 1e6:>16.1f}")


def large_map(folder):
    """1,024 cells a side, with scattered blocks of wall."""
    blocks = np.random.default_rng(1).random((256, 256)) < 0.2
    cells = np.where(blocks.repeat(4, 0).repeat(4, 1), "#", ".")
    path = folder / "large.txt"
    path.write_text("\n".join(map("".join, cells)))
    return {"map": str(path), "enemies": 100, **STURDY}


def main():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [
            ("Treasure Hunt", "treasure_hunt", {}),
            ("Treasure Hunt, 1,024 cells a side", "treasure_hunt", large_map(folder)),
            ("Ant Hunter", "ant_hunter", {}),
            ("Ant Hunter, 200 enemies", "ant_hunter", {"enemies": 200, "node_size": 8}),
        ]
        print(f"{'Live play':<36}{'frames/s':>9}{'work: median ms':>16}{'99th, ms':>12}")
        for label, game, values in cases:
            live(label, game, values | (STURDY if game == "treasure_hunt" else {}), folder)
        print(f"\n{'GIF':<36}{'CPU s':>9}{'MB':>16}")
        for case in cases:
            gif(*case)


if __name__ == "__main__":
    main()
