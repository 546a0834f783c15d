"""Whose turn is next: a tournament tree over each actor's next-turn time.

A turn is one number, time first and actor second, so the lowest wins and ties go to the hero,
then to monsters by number. Node 1 holds the winner, and each node the lower of its two children.
Unlike a heap, an update takes no unpredictable branch.
"""

from typing import Any

import numpy as np

from game.core.compiled import kernel

HERO = 0  # Monster n is actor n + 1.
ACTOR_BITS = 16
NEVER = 2**62


def new_clock(enemies: int) -> Any:
    """Room for the hero and `enemies` monsters: a power of two of leaves, and as many nodes."""
    return np.zeros(2 << enemies.bit_length(), np.int64)


@kernel
def start_clock(clock: Any, actors: int) -> None:
    for node in range(len(clock)):
        clock[node] = NEVER
    for actor in range(actors):
        schedule(clock, actor, 0)


@kernel
def next_turn(clock: Any) -> tuple[int, int]:
    """The actor whose time is lowest, and that time."""
    return clock[1] & (2**ACTOR_BITS - 1), clock[1] >> ACTOR_BITS


@kernel
def schedule(clock: Any, actor: int, time: int) -> None:
    """Set the time of `actor`'s next turn."""
    node, turn = len(clock) // 2 + actor, time << ACTOR_BITS | actor
    while node > 1:
        clock[node] = turn
        turn = min(turn, clock[node ^ 1])
        node >>= 1
    clock[1] = turn
