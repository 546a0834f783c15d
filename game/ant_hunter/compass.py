"""The eight directions, numbered clockwise from east. x grows rightward and y downward."""

import numpy as np

from game.core.compiled import kernel

EAST, SOUTH, WEST, NORTH = 0, 2, 4, 6
NOWHERE = 8
DX = np.array([1, 1, 0, -1, -1, -1, 0, 1, 0])
DY = np.array([0, 1, 1, 1, 0, -1, -1, -1, 0])
STEPS = np.column_stack([DX, DY]).astype(float)
BY_SIGNS = np.array([[5, NORTH, 7], [WEST, NOWHERE, EAST], [3, SOUTH, 1]])


class Body:
    """The centre of something that moves."""

    x: float
    y: float


@kernel
def direction_of(dx: int, dy: int) -> int:
    """The direction whose steps have the signs of `dx` and `dy`."""
    return int(BY_SIGNS[np.sign(dy) + 1, np.sign(dx) + 1])


@kernel
def walk(body: Body, direction: int, stride: float, size: int) -> None:
    """Move `body` by `stride` along each axis of `direction`, stopping at the square's edge."""
    dx, dy = STEPS[np.uint64(direction), 0], STEPS[np.uint64(direction), 1]
    x, y = body.x + dx * stride, body.y + dy * stride
    body.x, body.y = min(max(x, 0.0), size - 1.0), min(max(y, 0.0), size - 1.0)
