"""What the games' views share: sprites drawn in code, and reading the keys."""

import functools
from collections.abc import Callable, Set
from typing import Concatenate, ParamSpec, cast

from PIL import Image, ImageDraw

WASD = ("w", "a", "s", "d")
ARROWS = ("up", "left", "down", "right")

Looks = ParamSpec("Looks")

_CANVAS = 160  # Pixels a side. A sprite is drawn large and then shrunk, which smooths its edges.
_UNIT = _CANVAS / 100


class Sketch:
    """A square sprite in the making. Coordinates run from 0 to 100, as x, y, x, y..."""

    def __init__(self) -> None:
        self.image = Image.new("RGBA", (_CANVAS, _CANVAS))
        self._pen = ImageDraw.Draw(self.image)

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

    def turn(self, clockwise: float) -> None:
        """Turn all that is drawn so far by so many degrees."""
        self.image.paste(self.image.rotate(-clockwise, Image.Resampling.BILINEAR))


def sprite(
    draw: Callable[Concatenate[Sketch, Looks], None],
) -> Callable[Concatenate[int, Looks], Image.Image]:
    """Turn `draw(sketch, ...)` into a cached `draw(size, ...)`, which returns the picture."""

    def drawn(size: int, /, *args: Looks.args, **kwargs: Looks.kwargs) -> Image.Image:
        draw(sketch := Sketch(), *args, **kwargs)
        return sketch.image.resize((size, size), Image.Resampling.BOX)

    return cast(Callable[..., Image.Image], functools.lru_cache(maxsize=256)(drawn))


def _scaled(numbers: tuple[float, ...]) -> list[float]:
    return [number * _UNIT for number in numbers]


def stamp(picture: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Put `sprite` on `picture`, with its centre at (x, y)."""
    picture.paste(sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2)), sprite)


def pushed(keys: Set[str], cluster: tuple[str, str, str, str]) -> tuple[int, int]:
    """The (rightward, downward) step that the held keys of `WASD` or `ARROWS` ask for."""
    up, left, down, right = (key in keys for key in cluster)
    return right - left, down - up
