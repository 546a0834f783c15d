"""The ground of both games, with its trails: darker where stronger, and with arrows."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from game.ant_hunter import view_art as art
from game.ant_hunter.pheromones import MAX_STRENGTH, Pheromones
from game.core.drawing import stamp

SIDE = 600  # Pixels.
MOST_TILES = 50  # To a side. With more, an arrow would be too small to read.
LARGEST_ARROW = 18


def ground(pheromones: Pheromones, scale: float) -> Image.Image:
    """The arena, at `scale` pixels to a position."""
    picture = Image.new("RGB", (SIDE, SIDE), art.SAND)
    nodes = -(-pheromones.side // MOST_TILES)
    strengths, directions = _strongest(pheromones, nodes)
    pitch = nodes * pheromones.node_size * scale
    size = min(round(pitch), SIDE) - 1
    levels = np.minimum(np.ceil(strengths), MAX_STRENGTH).astype(int)
    laid = np.nonzero(levels)
    tops, lefts = np.rint(np.multiply(laid, pitch)).astype(int).tolist()
    for left, top, level, direction in zip(
        lefts, tops, levels[laid].tolist(), directions[laid].tolist(), strict=True
    ):
        picture.paste(_tile(size, level, direction), (left, top))
    return picture


def _strongest(pheromones: Pheromones, nodes: int) -> tuple[Any, Any]:
    """The strength and direction of the strongest node in each block of `nodes` to a side."""
    tiles = -(-pheromones.side // nodes)

    def blocks(grid: Any) -> Any:
        whole = np.pad(grid, (0, tiles * nodes - len(grid)))
        return whole.reshape(tiles, nodes, tiles, nodes).swapaxes(1, 2).reshape(tiles, tiles, -1)

    strengths, directions = blocks(pheromones.strengths()), blocks(pheromones.directions())
    strongest = strengths.argmax(axis=2, keepdims=True)
    return strengths.max(axis=2), np.take_along_axis(directions, strongest, axis=2)[..., 0]


@lru_cache(maxsize=16 * MAX_STRENGTH)
def _tile(size: int, level: int, direction: int) -> Image.Image:
    sand, trail = (Image.new("RGB", (size, size), colour) for colour in (art.SAND, art.TRAIL))
    share = level / MAX_STRENGTH
    tile = Image.blend(sand, trail, 0.45 * share)
    ink = f"#12456e{round(50 + 150 * share):02x}"
    stamp(tile, art.chevron(min(size, LARGEST_ARROW), ink, direction), size / 2, size / 2)
    return tile
