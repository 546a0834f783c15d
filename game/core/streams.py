"""Random streams that live in a game's state, so a result depends on its seed alone.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Give each purpose, such as placement
or combat, its own stream: two settings on one seed then stay alike for longer.
"""

import numpy as np

from game.core.compiled import kernel

GAMMA = np.uint64(0x9E3779B97F4A7C15)


class Stream:
    """A field of a game's record."""

    state: np.uint64
    ready: np.uint64  # The next draw, mixed early so that no one has to wait for it.


@kernel
def seed_stream(stream: Stream, seed: int, purpose: int) -> None:
    """Start `stream` at a point that is unrelated to any other seed's or purpose's."""
    stream.state = _mix(_mix(np.uint64(seed) + GAMMA) + np.uint64(purpose) * GAMMA)
    bits(stream)


@kernel
def bits(stream: Stream) -> np.uint64:
    """64 random bits."""
    drawn = stream.ready
    stream.state += GAMMA
    stream.ready = _mix(stream.state)
    return drawn


@kernel
def uniform(stream: Stream) -> float:
    """A number in [0, 1)."""
    return float(np.int64(bits(stream) >> np.uint64(11))) * 2.0**-53


@kernel
def below(stream: Stream, count: int) -> int:
    """A whole number in [0, count), for a count under 2**31."""
    return int(np.int64(bits(stream) >> np.uint64(32))) * count >> 32


@kernel
def _mix(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
