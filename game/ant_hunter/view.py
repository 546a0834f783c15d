"""Ant Hunter on screen, for replays and live play."""

import math
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from game.ant_hunter import view_art as art
from game.ant_hunter.compass import DX, DY
from game.ant_hunter.state import ATTACKING, DEAD
from game.ant_hunter.trial import Keys, Trial
from game.ant_hunter.view_ground import SIDE, ground
from game.core.drawing import ARROWS, WASD, pushed, stamp

SMALLEST_ANT, SMALLEST_PLAYER, LARGEST_FIGURE = 30, 22, 300  # Pixels.
LASER_LENGTH = 24
TURNING_TICKS = 8  # An ant faces the way that it has gone in about so many ticks.


class TrialScene(Trial):
    """A trial of the simulated player. A step is a tick, and a logged minute takes a minute."""

    legend = {
        "player": art.PLAYER,
        "searching": art.SEARCHING,
        "attacking": art.ATTACKING,
        "trail": art.TRAIL,
    }

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        super().__init__(params, seed)
        self.rate = self.setting.ticks_per_minute / 60
        self._scale = SIDE / self.setting.arena_size
        self._tails, self._drawn_at = self._places(self.enemies), 0

    @property
    def status(self) -> str:
        minute, second = divmod(int(self.tick / self.rate), 60)
        counts = f"kills {self.player['kills']}   deaths {self.player['deaths']}"
        return f"{counts}   {minute}:{second:02} of {self.setting.minutes}:00"

    def draw(self) -> Image.Image:
        setting, player = self.setting, complex(self._places(self.player))
        picture = ground(self.pheromones, self._scale)
        pen = ImageDraw.Draw(picture)
        pen.circle((player.real, player.imag), setting.sight * self._scale, outline=art.SIGHT)
        self._draw_enemies(picture, player)
        self._draw_lasers(pen, player)
        size = self._pixels(setting.player_size * 1.4, SMALLEST_PLAYER)
        stamp(picture, art.player(size), player.real, player.imag)
        return picture

    def _draw_enemies(self, picture: Image.Image, player: complex) -> None:
        places, states = self._places(self.enemies), self.enemies["state"]
        ticks, self._drawn_at = self.tick - self._drawn_at, self.tick
        self._tails += (places - self._tails) * ticks / (ticks + TURNING_TICKS)
        facing = np.where(states == ATTACKING, player - places, places - self._tails)
        headings = np.rint(np.angle(facing) / math.tau * art.HEADINGS).astype(int) % art.HEADINGS
        size = self._pixels(self.setting.enemy_size * 1.6, SMALLEST_ANT)
        for place, state, heading in zip(
            places.tolist(), states.tolist(), headings.tolist(), strict=True
        ):
            colour = art.ATTACKING if state == ATTACKING else art.SEARCHING
            alive = art.ant(size, colour, heading, state == ATTACKING)
            stamp(picture, art.remains(size) if state == DEAD else alive, place.real, place.imag)

    def _draw_lasers(self, pen: ImageDraw.ImageDraw, player: complex) -> None:
        for tip, direction in zip(self._places(self.lasers), self.lasers["direction"], strict=True):
            length = min(LASER_LENGTH, abs(tip - player))
            tail = tip - complex(DX[direction], DY[direction]) * length
            pen.line((tail.real, tail.imag, tip.real, tip.imag), art.LASER, 4)

    def _places(self, records: Any) -> Any:
        """Where these bodies are in the picture, each as x + iy."""
        return (records["body"]["x"] + 1j * records["body"]["y"]) * self._scale

    def _pixels(self, length: float, fewest: int) -> int:
        return min(max(round(length * self._scale), fewest), LARGEST_FIGURE)


class LiveTrialScene(TrialScene):
    """A person's trial. It runs at normal speed unless the values give a `game_speed`."""

    controls = "WASD: move   arrows: fire"

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        super().__init__({"game_speed": 1, **params}, seed)
        self._keys = Keys()
        self._deaths, self._born_at = 0, 0

    def press(self, keys: Set[str]) -> None:
        self._keys = Keys(move=pushed(keys, WASD), fire=pushed(keys, ARROWS))

    def advance(self, ticks: int = 1, keys: Keys | None = None) -> None:
        super().advance(ticks, keys or self._keys)

    @property
    def log(self) -> list[dict[str, float]]:
        """A row for each minute begun. The last may have fewer than 60 `seconds`."""
        minutes = [{"seconds": 60.0, **minute} for minute in self.minutes]
        if ticks := self.tick % self.setting.ticks_per_minute:
            minutes.append({"seconds": round(ticks / self.rate, 2), **self.this_minute})
        return [
            {"trail_length": self.setting.trail_length, "minute": number, **minute}
            for number, minute in enumerate(minutes, 1)
        ]

    def draw(self) -> Image.Image:
        """With a ring that closes in on the player for a second, wherever it has been put."""
        picture = super().draw()
        if self.player["deaths"] != self._deaths:
            self._deaths, self._born_at = int(self.player["deaths"]), self.tick
        if (age := (self.tick - self._born_at) / self.rate) < 1:
            player = complex(self._places(self.player))
            pen = ImageDraw.Draw(picture)
            pen.circle((player.real, player.imag), 70 - 55 * age, outline=art.PLAYER, width=4)
        return picture
