"""The foraging demonstration on screen."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from game.ant_hunter import view_art as art
from game.ant_hunter.foraging import Foraging
from game.ant_hunter.view_ground import SIDE, ground
from game.core.drawing import stamp

SMALLEST_FIGURE = 12  # Pixels.


class ForagingScene(Foraging):
    """A step is a tick, in which each ant moves one square."""

    rate = 20
    legend = {"ant": art.FORAGER, "source": art.REMAINS, "goal": art.GOAL, "trail": art.TRAIL}

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        super().__init__(params, seed)
        self._scale = SIDE / self.setting.grid_size
        self._before = self._squares()

    def advance(self, ticks: int = 1) -> None:
        self._before = self._squares()
        super().advance(ticks)

    @property
    def status(self) -> str:
        return f"arrived {self.score['arrived']:.0f} of {self.setting.ants}   tick {self.tick}"

    def draw(self) -> Image.Image:
        scale = self._scale
        picture, size = ground(self.pheromones, scale), max(round(scale * 1.3), SMALLEST_FIGURE)
        for (x, y), colour in ((self.source, art.REMAINS), (self.goal, art.GOAL)):
            stamp(picture, art.target(size, colour), (x + 0.5) * scale, (y + 0.5) * scale)
        squares, searching = self._squares(), self.ants["arrived"] == 0
        eighths = np.rint(np.angle(squares - self._before, deg=True) / 45).astype(int) % 8
        places = (squares + 0.5 + 0.5j) * scale
        ants = dict(zip(places[searching].tolist(), eighths[searching].tolist(), strict=True))
        for place, eighth in ants.items():
            sprite = art.ant(size, art.FORAGER, eighth * art.HEADINGS // 8)
            stamp(picture, sprite, place.real, place.imag)
        return picture

    def _squares(self) -> Any:
        """Each ant's square, as x + iy."""
        bodies = self.ants["body"]
        return bodies["x"] + 1j * bodies["y"]
