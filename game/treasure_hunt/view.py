"""Treasure Hunt on screen, for replays and live play."""

import math
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from game.core.drawing import ARROWS, WASD, pushed, stamp
from game.treasure_hunt import view_art as art
from game.treasure_hunt.grid import STRAIGHT_TICKS
from game.treasure_hunt.hero import GUARD_TICKS
from game.treasure_hunt.hunt import Hunt, LiveMonster
from game.treasure_hunt.maps import Position
from game.treasure_hunt.view_camera import Camera

HERO = -1  # Its number among the monsters'.
HEART_ROWS, HEART_COLUMNS, HEART_SIZE = 2, 10, 16
GAUGE_HEIGHT = HEART_ROWS * HEART_SIZE + 6
FAIRY_TICKS = 1.5  # What the fairy takes to cross a cell.


class HuntScene(Hunt):
    """A hunt that the A* hero plays. A step is a tick."""

    rate = 60
    legend: Mapping[str, str] = {
        "route": art.ROUTE,
        "wandering": art.WANDERING,
        "hunting": art.HUNTING,
        "obstacle zone": art.ZONE_HEEDED,
    }

    def __init__(self, params: Mapping[str, Any], seed: int) -> None:
        super().__init__(params, seed)
        self._camera = Camera(self.layout.floor)
        self._kinds = art.kinds_of(self.layout.floor)
        self._figure = self._camera.cell * 3 // 2
        self._shown: dict[int, tuple[float, float]] = {}
        self._drawn_at = 0

    @property
    def status(self) -> str:
        score = self.score
        counts = f"kills {score['kills']}   plans {score['plans']}"
        if not self.over:
            return f"health {self.health}   {counts}   tick {self.tick}"
        if score["won"]:
            return f"Treasure found with health {score['health']}   {counts}"
        return f"{'Out of time' if self.health else 'The hero fell'}   {counts}"

    def draw(self) -> Image.Image:
        dungeon = self.draw_dungeon()
        width = max(dungeon.width, HEART_COLUMNS * (HEART_SIZE + 2))
        picture = Image.new("RGB", (width, GAUGE_HEIGHT + dungeon.height), art.NIGHT)
        picture.paste(dungeon, ((width - dungeon.width) // 2, GAUGE_HEIGHT))
        self._draw_hearts(picture)
        return picture

    def draw_dungeon(self) -> Image.Image:
        camera = self._camera
        camera.follow(self.hero)
        picture = art.terrain(self._seen_kinds(), camera.cell)
        stamp(picture, art.portal(camera.cell), *camera.pixel(self.layout.respawn))
        self._draw_route(picture)
        stamp(picture, art.chest(self._figure), *camera.pixel(self.layout.treasure))
        monsters = [monster for monster in self.monsters if camera.sees(monster.position)]
        self._glide({HERO: self.hero} | {monster.number: monster.position for monster in monsters})
        for monster in monsters:
            self._draw_monster(picture, monster)
        stamp(picture, art.hero(self._figure), *camera.pixel(self._shown[HERO]))
        self._draw_overview(picture)
        return picture

    def _seen_kinds(self) -> Any:
        window, zone = self._camera.window, art.HEEDED if self.wary else art.IGNORED
        return np.where(self.zones[window], zone, self._kinds[window])

    def _glide(self, cells: Mapping[int, Position]) -> None:
        """Move each figure towards its cell at walking pace. One that is new or far off jumps."""
        reach = (self.tick - self._drawn_at) / STRAIGHT_TICKS

        def nearer(shown: tuple[float, float], cell: Position) -> tuple[float, float]:
            gap = math.dist(shown, cell)
            if gap <= reach or gap > 2.5 or self.over:
                return cell
            share = reach / gap
            return shown[0] + (cell[0] - shown[0]) * share, shown[1] + (cell[1] - shown[1]) * share

        self._shown = {n: nearer(self._shown.get(n, cell), cell) for n, cell in cells.items()}
        self._drawn_at = self.tick

    def _draw_route(self, picture: Image.Image) -> None:
        """Dots, along which the paper's fairy glides from the treasure to the hero."""
        camera = self._camera
        route = [] if self.over else list(filter(camera.sees, self.route))
        for cell in route:
            stamp(picture, art.footprint(camera.cell // 4), *camera.pixel(cell))
        flown = int(self.tick / FAIRY_TICKS) % sum(camera.shape)
        if flown < len(route):
            stamp(picture, art.fairy(camera.cell), *camera.pixel(route[-1 - flown]))

    def _draw_monster(self, picture: Image.Image, monster: LiveMonster) -> None:
        size, (x, y) = self._figure, self._camera.pixel(self._shown[monster.number])
        stamp(picture, art.monster(size, monster.hunting), x, y)
        left, top = round(x - size / 2), round(y - size / 2) - 5
        filled = math.ceil((size - 2) * monster.health / self.values["enemy_health"])
        pen = ImageDraw.Draw(picture)
        pen.rectangle((left, top, left + size - 1, top + 4), art.NIGHT)
        pen.rectangle((left + 1, top + 1, left + filled, top + 3), art.HEART)
        if monster.hunting:
            stamp(picture, art.alarm(size // 2), x + size * 0.8, y - size * 0.5)

    def _draw_overview(self, picture: Image.Image) -> None:
        """In the lower corner that is farther from the hero."""
        if overview := self._camera.overview(self.hero, self.layout.treasure):
            overview = ImageOps.expand(overview, 3, art.NIGHT)
            hero_is_left = self._camera.pixel(self.hero)[0] < picture.width * 0.7
            left = picture.width - overview.width if hero_is_left else 0
            picture.paste(overview, (left, picture.height - overview.height))

    def _draw_hearts(self, picture: Image.Image) -> None:
        hearts = HEART_ROWS * HEART_COLUMNS
        tenths = math.ceil(10 * hearts * self.health / self.values["hero_health"])
        for number in range(hearts):
            row, column = divmod(number, HEART_COLUMNS)
            sprite = art.heart(HEART_SIZE, min(max(tenths - 10 * number, 0), 10))
            stamp(picture, sprite, (column + 0.5) * (HEART_SIZE + 2), (row + 0.5) * HEART_SIZE)


class LiveHuntScene(HuntScene):
    """A hunt in which a person steers the hero, who has no plan and so heeds no zones."""

    controls = "WASD or arrows: move"
    legend = {"wandering": art.WANDERING, "hunting": art.HUNTING}

    _steer = 0, 0
    _tap = 0, 0
    _tap_lasts_until = 0

    def press(self, keys: Set[str]) -> None:
        across, down = np.add(pushed(keys, WASD), pushed(keys, ARROWS)).tolist()
        if (down, across) not in ((0, 0), self._steer):
            # A waiting hero looks at the keys only once a turn, and a tap can be shorter.
            self._tap, self._tap_lasts_until = (down, across), self.tick + GUARD_TICKS
        self._steer = down, across

    def advance(self, ticks: int = 10, steer: tuple[int, int] | None = None) -> None:
        tapped = self._steer == (0, 0) and self.tick < self._tap_lasts_until
        super().advance(ticks, steer or (self._tap if tapped else self._steer))

    def _seen_kinds(self) -> Any:
        return self._kinds[self._camera.window]
