"""Fitting a game of any length into a GIF of bounded length and size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from evo.viewer.frames import Compositor
from evo.viewer.gif import Gif
from evo.viewer.stage import Stage

FRAME_MS, LAST_FRAME_MS = 50, 2500
LONGEST = 30  # Seconds, before the last frame.
MOST_SPEEDUP = 8  # Any faster, and a game is a flicker; its opening shows more.
MOST_BYTES = 8_000_000


@dataclass(frozen=True)
class Clip:
    """The GIF shows from second `start` to `stop` of a game that lasts until `end`."""

    start: float
    end: float
    asked_speed: float | None

    @property
    def speed_for_all(self) -> int:
        return max(math.ceil((self.end - self.start) / LONGEST), 1)

    @property
    def speed(self) -> float:
        return self.asked_speed or (self.speed_for_all if self.speed_for_all <= MOST_SPEEDUP else 1)

    @property
    def stop(self) -> float:
        return min(self.start + LONGEST * self.speed, self.end)

    def remark(self) -> str:
        """What is left out, if anything is, and how to see it."""
        if self.stop == self.end:
            return ""
        return (
            f"It shows seconds {self.start:g} to {self.stop:g}, and then the end. "
            f"Choose another part with --start, or all with --speed {self.speed_for_all}."
        )


def encode_gif(stages: Sequence[Stage], clip: Clip) -> bytes:
    """The clip, and then how the games end.

    A frame is left out while the file is ahead of its share of `MOST_BYTES`.
    """
    note, stride = speed_note(clip.speed), clip.speed * FRAME_MS / 1000
    frames = round((clip.stop - clip.start) / stride)
    compositor = Compositor(stages)
    gif = Gif(compositor.frame(note), FRAME_MS)
    first = len(gif)
    for number in range(1, frames):
        if len(gif) - first > MOST_BYTES * number / frames:
            gif.hold(FRAME_MS)
            continue
        for stage in stages:
            stage.seek(clip.start + number * stride)
        gif.add(compositor.frame(note), FRAME_MS)
    for stage in stages:
        stage.finish()
    last_note = note if clip.stop == clip.end else "skipped to the end"
    gif.add(compositor.frame(last_note), LAST_FRAME_MS)
    return gif.finish()


def speed_note(speed: float) -> str:
    return "" if speed == 1 else f"speed ×{speed:g}"
