"""A replay in a window."""

from evo.viewer.frames import Framer
from evo.viewer.gif_export import speed_note
from evo.viewer.replays import FASTEST, SLOWEST, Replay
from evo.viewer.window import Window

KEYS = "Space: pause   ↑↓: speed   →: step   Enter: again"
STEP_SECONDS = 0.05


def screen(replay: Replay, window: Window) -> None:
    """Show the replay until the user leaves; or, where no one can see it, until it ends."""
    framer, now = Framer(replay.stages()), replay.cut.start
    speed, paused = replay.cut.asked_speed or 1.0, False
    while True:
        window.show(framer.frame(f"{speed_note(speed)}   {KEYS}".strip()))
        over = all(stage.over for stage in framer.stages)
        if (over and not window.seen) or (moment := window.wait()) is None:
            return
        if "return" in moment.struck:
            framer, now, paused = Framer(replay.stages()), replay.cut.start, False
        speed *= 2 ** (("up" in moment.struck) - ("down" in moment.struck))
        speed = min(max(speed, SLOWEST), FASTEST)
        paused ^= "space" in moment.struck
        if "right" in moment.struck:
            now, paused = now + max(STEP_SECONDS, 1 / framer.stages[0].rate), True
        elif not paused:
            now += moment.seconds * speed
        for stage in framer.stages:
            stage.seek(now)
