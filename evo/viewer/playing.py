"""A person plays a game in a window."""

from dataclasses import replace

from evo.viewer.csv_log import CsvLog
from evo.viewer.frames import Compositor
from evo.viewer.stage import Setting, Stage
from evo.viewer.window import FrameInput, Window

PAUSE, AGAIN = "p", "return"


class LiveGame:
    """One live game. It waits for a key before it starts, and after a pause."""

    def __init__(self, setting: Setting, seed: int, waiting: bool) -> None:
        # No label: whoever takes part in a trial must not see which group they are in.
        self.stage = Stage(replace(setting, label=""), seed, live=True)
        self.compositor, self._waiting = Compositor([self.stage]), waiting
        self._seconds = 0.0
        self._pending: set[str] = set()  # Keys pressed since the last step, which may be up again.

    def update(self, inputs: FrameInput) -> None:
        if inputs.pressed:
            self._waiting = PAUSE in inputs.pressed and not self._waiting
        if self._waiting or self.stage.over:
            return
        self._seconds += inputs.seconds
        self._pending |= inputs.pressed
        steps = self.stage.steps
        self.stage.press(inputs.held | self._pending)
        self.stage.seek(self._seconds)
        if self.stage.steps > steps:
            self._pending.clear()

    def show(self, window: Window) -> None:
        controls, banner = getattr(self.stage.scene, "controls", ""), ""
        if self.stage.over:
            banner = "Enter: another game   Esc: leave"
        elif self._waiting:
            banner = f"Press a key to {'go on' if self._seconds else 'start'}"
        window.show(self.compositor.frame(f"{controls}   P: pause".strip(), banner))


def play(setting: Setting, seed: int, window: Window, csv_log: CsvLog) -> list[Stage]:
    """Play until the user leaves, each new game on the next seed. Returns the games begun.

    Where no one can see the window, one game starts at once, and its end is the end.
    """
    live = LiveGame(setting, seed, waiting=window.seen)
    stages = [live.stage]
    with csv_log.keeping(stages):
        while True:
            live.show(window)
            if (live.stage.over and not window.seen) or (inputs := window.wait()) is None:
                return [stage for stage in stages if stage.steps]
            if live.stage.over and AGAIN in inputs.pressed:
                live = LiveGame(setting, (seed + len(stages)) % 2**31, waiting=True)
                stages.append(live.stage)
            else:
                live.update(inputs)
            csv_log.update()
