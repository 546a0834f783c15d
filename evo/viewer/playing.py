"""A person plays a game in a window."""

from dataclasses import replace

from evo.viewer.csv_log import CsvLog
from evo.viewer.frames import Framer
from evo.viewer.stage import Setting, Stage
from evo.viewer.window import Moment, Window

PAUSE, AGAIN = "p", "return"


class Sitting:
    """One live game. It waits for a key before it starts, and after a pause."""

    def __init__(self, setting: Setting, seed: int, waiting: bool) -> None:
        # No label: whoever takes part in a trial must not see which group they are in.
        self.stage = Stage(replace(setting, label=""), seed, live=True)
        self.framer, self._waiting = Framer([self.stage]), waiting
        self._seconds = 0.0
        self._unheard: set[str] = set()  # Keys struck since the last step, which may be up again.

    def go_on(self, moment: Moment) -> None:
        if moment.struck:
            self._waiting = PAUSE in moment.struck and not self._waiting
        if self._waiting or self.stage.over:
            return
        self._seconds += moment.seconds
        self._unheard |= moment.struck
        steps = self.stage.steps
        self.stage.press(moment.held | self._unheard)
        self.stage.seek(self._seconds)
        if self.stage.steps > steps:
            self._unheard.clear()

    def show(self, window: Window) -> None:
        controls, banner = getattr(self.stage.scene, "controls", ""), ""
        if self.stage.over:
            banner = "Enter: another game   Esc: leave"
        elif self._waiting:
            banner = f"Press a key to {'go on' if self._seconds else 'start'}"
        window.show(self.framer.frame(f"{controls}   P: pause".strip(), banner))


def play(setting: Setting, seed: int, window: Window, csv_log: CsvLog) -> list[Stage]:
    """Play until the user leaves, each new game on the next seed. Returns the games begun.

    Where no one can see the window, one game starts at once, and its end is the end.
    """
    sitting = Sitting(setting, seed, waiting=window.seen)
    stages = [sitting.stage]
    with csv_log.keeping(stages):
        while True:
            sitting.show(window)
            if (sitting.stage.over and not window.seen) or (moment := window.wait()) is None:
                return [stage for stage in stages if stage.steps]
            if sitting.stage.over and AGAIN in moment.struck:
                sitting = Sitting(setting, (seed + len(stages)) % 2**31, waiting=True)
                stages.append(sitting.stage)
            else:
                sitting.go_on(moment)
            csv_log.update()
