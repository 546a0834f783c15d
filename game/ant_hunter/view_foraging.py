"""The foraging demonstration on screen."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from game.ant_hunter import view_art as art
from game.ant_hunter.foraging import Foraging
from game.ant_hunter.view_ground import SIDE, ground
from game.core.drawing import Scene, stamp

SMALLEST_FIGURE = 12  # Pixels.


class ForagingScene(Scene):
    """A step is a tick, in which each ant moves one square."""

    rate = 20
    legend = {"ant": art.FORAGER, "source": art.REMAINS, "goal": art.GOAL, "trail": art.TRAIL}

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        self.foraging = Foraging(params, seed)
        super().__init__(self.foraging)
        self._scale = SIDE / self.foraging.setting.grid_size
        self._before = self._squares()

    def advance(self, steps: int) -> None:
        self._before = self._squares()
        self.foraging.advance(steps)

    @property
    def status(self) -> str:
        ants, tick = self.foraging.setting.ants, self.foraging.tick
        return f"arrived {self.score['arrived']:.0f} of {ants}   tick {tick}"

    def draw(self) -> Image.Image:
        foraging, scale = self.foraging, self._scale
        picture, size = ground(foraging.pheromones, scale), max(round(scale * 1.3), SMALLEST_FIGURE)
        for (x, y), colour in ((foraging.source, art.REMAINS), (foraging.goal, art.GOAL)):
            stamp(picture, art.target(size, colour), (x + 0.5) * scale, (y + 0.5) * scale)
        squares, searching = self._squares(), foraging.ants["arrived"] == 0
        eighths = np.rint(np.angle(squares - self._before, deg=True) / 45).astype(int) % 8
        places = (squares + 0.5 + 0.5j) * scale
        ants = dict(zip(places[searching].tolist(), eighths[searching].tolist(), strict=True))
        for place, eighth in ants.items():
            sprite = art.ant(size, art.FORAGER, eighth * art.HEADINGS // 8)
            stamp(picture, sprite, place.real, place.imag)
        return picture

    def _squares(self) -> Any:
        """Each ant's square, as x + iy."""
        bodies = self.foraging.ants["body"]
        return bodies["x"] + 1j * bodies["y"]
