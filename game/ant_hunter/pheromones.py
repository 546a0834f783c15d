"""The pheromone grid, which Ant Hunter and the foraging demonstration share.

Fading and wiping touch no node. The grid counts all the strength that has ever faded, and a
node stores the count at which it will be empty.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.ant_hunter.compass import DX, DY, Body, direction_of
from game.core.compiled import kernel
from game.core.streams import Stream, below

MAX_STRENGTH = 10


class Pheromones(NamedTuple):
    """A square grid. A node's number is row * side + column."""

    node_size: int
    side: int
    faded: NDArray[np.float64]  # One number.
    empty_at: NDArray[np.float64]  # By node.
    direction: NDArray[np.uint8]  # By node.

    def strengths(self) -> Any:
        """Every node's strength, as [row, column]."""
        return np.maximum(self.empty_at - self.faded, 0.0).reshape(self.side, self.side)

    def directions(self) -> Any:
        """Every node's direction, as [row, column]. It means nothing where strength is 0."""
        return self.direction.reshape(self.side, self.side)


def new_pheromones(size: int, node_size: int) -> Pheromones:
    """An empty grid over a square of `size` positions a side."""
    side = (size - 1) // node_size + 1
    return Pheromones(node_size, side, np.zeros(1), np.zeros(side**2), np.zeros(side**2, np.uint8))


@kernel
def node_of(pheromones: Pheromones, body: Body) -> int:
    """The node under `body`: its position over the scale factor (the thesis's Algorithm 2)."""
    column, row = int(body.x / pheromones.node_size), int(body.y / pheromones.node_size)
    return row * pheromones.side + column


@kernel
def fade(pheromones: Pheromones, amount: float) -> None:
    """Take `amount` from every node's strength."""
    pheromones.faded[0] += amount


@kernel
def wipe(pheromones: Pheromones) -> None:
    fade(pheromones, MAX_STRENGTH)


@kernel
def lay(pheromones: Pheromones, node: int, direction: int, strength: float) -> None:
    """Replace what `node` holds."""
    pheromones.empty_at[node] = pheromones.faded[0] + strength
    pheromones.direction[node] = direction


@kernel
def lay_towards(pheromones: Pheromones, node: int, onward: int, strength: float) -> None:
    """Make `node` point at another node."""
    side = pheromones.side
    direction = direction_of(onward % side - node % side, onward // side - node // side)
    lay(pheromones, node, direction, strength)


@kernel
def lay_rays(pheromones: Pheromones, body: Body, length: int, strength: float) -> None:
    """Lay eight rays of `length` nodes that point at `body`'s node, cut off at the edges."""
    side = pheromones.side
    centre_row, centre_column = divmod(node_of(pheromones, body), side)
    for inward in range(8):
        for distance in range(1, length + 1):
            column = centre_column - DX[inward] * distance
            row = centre_row - DY[inward] * distance
            if not (0 <= column < side and 0 <= row < side):
                break
            lay(pheromones, row * side + column, inward, strength)


@kernel
def choose_direction(pheromones: Pheromones, node: int, stream: Stream) -> int:
    """The node's direction if r, from 1 to 10, is under its strength (the thesis's Algorithm 1).

    Otherwise a random one. This is the game's hottest code, so one draw gives both numbers, the
    index is unsigned to spare the test for a negative one, and no branch has to guess the result.
    """
    draw = below(stream, MAX_STRENGTH * 8)
    r, random_direction = (draw >> 3) + 1, draw & 7
    strength = pheromones.empty_at[np.uint64(node)] - pheromones.faded[0]
    follows = -int(r < strength)  # All ones, or none.
    return int(pheromones.direction[np.uint64(node)]) & follows | random_direction & ~follows
