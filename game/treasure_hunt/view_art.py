"""Treasure Hunt's colours, tiles and sprites."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from game.core.drawing import Sketch, sprite

NIGHT = "#14161f"
HERO, ROUTE, HEART = "#56c2f5", "#ffe08a", "#f2545b"
WANDERING, HUNTING = "#a08bf0", "#ff8a3d"
ZONE_HEEDED, ZONE_IGNORED = "#573446", "#2f2c40"
STONE, FLOOR = "#69728f", "#232838"

OPEN, IGNORED, HEEDED, WALL, WALL_FACE = range(5)
"""The kinds of cell. A wall shows its face where there is floor below it."""


def terrain(kinds: NDArray[np.int_], cell: int) -> Image.Image:
    """The picture of a grid of kinds, at `cell` pixels to each."""
    rows, columns = kinds.shape
    pixels = _tiles(cell)[kinds].swapaxes(1, 2)
    return Image.fromarray(pixels.reshape(rows * cell, columns * cell, 3))


def kinds_of(floor: NDArray[np.bool_]) -> NDArray[np.int_]:
    floor_below = np.pad(floor[1:], ((0, 1), (0, 0)))
    return np.where(floor, OPEN, np.where(floor_below, WALL_FACE, WALL))


@cache
def _tiles(cell: int) -> NDArray[np.uint8]:
    """[kind, y, x, colour]"""
    colours = [FLOOR, ZONE_IGNORED, ZONE_HEEDED, STONE, STONE]
    tiles = np.empty((len(colours), cell, cell, 3), np.uint8)
    tiles[:] = np.array([ImageColor.getrgb(colour) for colour in colours])[:, None, None]
    tiles[:WALL, 0] -= 5  # The joints between flagstones.
    tiles[:WALL, 1:, 0] -= 5
    face = tiles[WALL_FACE, cell // 2 :]
    face[:] = ImageColor.getrgb("#454c66")
    course = len(face) // 2
    face[course] = face[:course, 0] = face[course:, cell // 2] = ImageColor.getrgb("#353a50")
    face[0] = ImageColor.getrgb("#8790ad")
    return tiles


@sprite
def hero(art: Sketch) -> None:
    """A knight with a plume, a sword and a round shield."""
    art.block("#2b7fb8", 4, 34, 78, 47, 98)
    art.block("#2b7fb8", 4, 53, 78, 66, 98)
    art.block(HERO, 12, 28, 48, 72, 86)
    art.oval(HEART, 40, 0, 62, 20)
    art.block("#e8eef7", 18, 27, 11, 73, 54)
    art.block(NIGHT, 4, 35, 29, 68, 39)
    art.shape("#ffffff", 80, 66, 80, 22, 85, 10, 90, 22, 90, 66)
    art.block(ROUTE, 2, 73, 64, 97, 72)
    art.oval("#e8eef7", 6, 50, 42, 86)
    art.oval("#2b7fb8", 13, 57, 35, 79)


@sprite
def monster(art: Sketch, hunting: bool) -> None:
    """A horned blob. On the hunt it changes colour, frowns and bares its teeth."""
    colour = HUNTING if hunting else WANDERING
    art.shape("#f3ead7", 16, 44, 12, 8, 40, 28)
    art.shape("#f3ead7", 84, 44, 88, 8, 60, 28)
    art.oval(colour, 10, 20, 90, 90)
    art.shape(colour, 10, 55, 10, 96, 30, 84, 50, 96, 70, 84, 90, 96, 90, 55)
    for left in (23, 53):
        art.oval("#ffffff", left, 38, left + 24, 62)
        art.oval(NIGHT, left + 6, 45, left + 18, 58)
    if hunting:
        art.shape(colour, 20, 33, 50, 50, 80, 33)
        art.block(NIGHT, 4, 32, 68, 68, 80)
        art.shape("#ffffff", 36, 68, 42, 79, 48, 68, 52, 68, 58, 79, 64, 68)


@sprite
def alarm(art: Sketch) -> None:
    """The exclamation mark beside a monster that is hunting."""
    art.oval(ROUTE, 0, 0, 100, 100)
    art.block(NIGHT, 4, 40, 14, 60, 58)
    art.block(NIGHT, 4, 40, 70, 60, 87)


@sprite
def chest(art: Sketch) -> None:
    art.block("#f5b93c", 16, 4, 16, 96, 70)
    art.block("#f5b93c", 4, 4, 50, 96, 90)
    art.block("#a8602a", 8, 16, 25, 84, 46)
    art.block("#80451e", 2, 16, 56, 84, 81)
    art.block("#fff3c4", 4, 40, 40, 60, 68)
    art.oval(NIGHT, 46, 49, 54, 59)


@sprite
def portal(art: Sketch) -> None:
    """Where dead monsters return."""
    art.ring("#5d5294", 10, 8, 8, 92, 92)
    art.oval("#5d5294", 34, 34, 66, 66)


@sprite
def fairy(art: Sketch) -> None:
    art.oval("#ffe08a40", 10, 10, 90, 90)
    art.shape("#ffffff", 50, 0, 60, 40, 100, 50, 60, 60, 50, 100, 40, 60, 0, 50, 40, 40)


@sprite
def footprint(art: Sketch) -> None:
    art.oval(ROUTE, 0, 0, 100, 100)


@sprite
def whole_heart(art: Sketch, colour: str) -> None:
    art.oval(colour, 2, 8, 54, 60)
    art.oval(colour, 46, 8, 98, 60)
    art.shape(colour, 8, 51, 50, 96, 92, 51, 50, 30)


@cache
def heart(size: int, tenths: int) -> Image.Image:
    """A heart that is filled so far from the left."""
    picture = whole_heart(size, "#3a3f55").copy()
    picture.paste(whole_heart(size, HEART).crop((0, 0, -(-size * tenths // 10), size)))
    return picture
