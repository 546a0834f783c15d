"""What the games' views share: a scene's base, sprites drawn in code, and reading the keys."""

from collections.abc import Mapping, Set
from typing import Any

from PIL import Image, ImageDraw

WASD = ("w", "a", "s", "d")
ARROWS = ("up", "left", "down", "right")

_CANVAS = 160  # Pixels a side. A sprite is drawn large and then shrunk, which smooths its edges.
_UNIT = _CANVAS / 100


class Scene:
    """The view of a game in progress. docs/replays.md lists what else a scene has."""

    def __init__(self, game: Any) -> None:
        self._game = game

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def score(self) -> Mapping[str, float]:
        return self._game.score


class Sketch:
    """A square sprite in the making. Coordinates run from 0 to 100, as x, y, x, y..."""

    def __init__(self) -> None:
        self._image = Image.new("RGBA", (_CANVAS, _CANVAS))
        self._pen = ImageDraw.Draw(self._image)

    def oval(self, colour: str, *box: float) -> None:
        self._pen.ellipse(_scaled(box), colour)

    def ring(self, colour: str, width: float, *box: float) -> None:
        self._pen.ellipse(_scaled(box), outline=colour, width=round(width * _UNIT))

    def block(self, colour: str, rounding: float, *box: float) -> None:
        self._pen.rounded_rectangle(_scaled(box), rounding * _UNIT, colour)

    def shape(self, colour: str, *corners: float) -> None:
        self._pen.polygon(_scaled(corners), colour)

    def line(self, colour: str, width: float, *points: float) -> None:
        self._pen.line(_scaled(points), colour, round(width * _UNIT), joint="curve")

    def sprite(self, size: int, clockwise: float = 0) -> Image.Image:
        """The finished picture, `size` pixels a side, turned by so many degrees."""
        turned = self._image.rotate(-clockwise, Image.Resampling.BILINEAR)
        return turned.resize((size, size), Image.Resampling.BOX)


def _scaled(numbers: tuple[float, ...]) -> list[float]:
    return [number * _UNIT for number in numbers]


def stamp(picture: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Put `sprite` on `picture`, with its centre at (x, y)."""
    picture.paste(sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2)), sprite)


def pushed(keys: Set[str], cluster: tuple[str, str, str, str]) -> tuple[int, int]:
    """The (rightward, downward) step that the held keys of `WASD` or `ARROWS` ask for."""
    up, left, down, right = (key in keys for key in cluster)
    return right - left, down - up
