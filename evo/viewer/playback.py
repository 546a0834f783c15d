"""A replay in a window."""

from evo.viewer.frames import Compositor
from evo.viewer.gif_export import speed_note
from evo.viewer.replays import FASTEST, SLOWEST, Replay
from evo.viewer.window import Window

KEYS = "Space: pause   ↑↓: speed   →: step   Enter: again"
STEP_SECONDS = 0.05


def play_back(replay: Replay, window: Window) -> None:
    """Show the replay until the user leaves; or, where no one can see it, until it ends."""
    compositor, now = Compositor(replay.stages()), replay.cut.start
    speed, paused = replay.cut.asked_speed or 1.0, False
    while True:
        window.show(compositor.frame(f"{speed_note(speed)}   {KEYS}".strip()))
        over = all(stage.over for stage in compositor.stages)
        if (over and not window.seen) or (inputs := window.wait()) is None:
            return
        if "return" in inputs.pressed:
            compositor, now, paused = Compositor(replay.stages()), replay.cut.start, False
        speed *= 2 ** (("up" in inputs.pressed) - ("down" in inputs.pressed))
        speed = min(max(speed, SLOWEST), FASTEST)
        paused ^= "space" in inputs.pressed
        if "right" in inputs.pressed:
            now, paused = now + max(STEP_SECONDS, 1 / compositor.stages[0].rate), True
        elif not paused:
            now += inputs.seconds * speed
        for stage in compositor.stages:
            stage.seek(now)
