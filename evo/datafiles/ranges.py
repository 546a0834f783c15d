"""A first range and step for a number. These are heuristics, which the user is asked to check."""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

REACH = 2  # from the value divided by this to the value times this
ZERO_REACH = {int: 5, float: 1.0}  # for a zero, when its like are zero too
LEAST_STEPS = {int: 100, float: 25}  # a value is at least so many steps from zero, if it can be
MOST_DIGITS = 6  # a float with more, such as 0.3333333, gets no step
VECTOR_SPREAD = 4  # items that differ by more than this factor get ranges of their own

_CHANCES = {"chance", "probability", "prob", "accuracy", "percent", "percentage", "pct"}


def parameter_for(
    value: float, words: Collection[str], ends: tuple[float, float]
) -> dict[str, Any]:
    """A parameter whose steps pass through `value`.

    `words` are those of its key, and `ends` the least and most that the file has under that key.
    """
    kind, (least, most) = type(value), ends
    size = Decimal(repr(abs(value) or max(most, -least) or ZERO_REACH[kind]))
    step = Decimal(10) ** (size / LEAST_STEPS[kind]).adjusted()
    if value:
        step = min(step, Decimal(10) ** int(size.normalize().as_tuple().exponent))
    step = max(step, Decimal(1)) if kind is int else step
    is_stepped = kind is int or size.adjusted() - step.adjusted() < MOST_DIGITS
    grid = step if is_stepped else Decimal(10) ** (size.adjusted() - 1)
    if value:
        low = max(grid, math.floor(size / REACH / grid) * grid)
        high = max(math.ceil(size * REACH / grid) * grid, low + 2 * grid)
        low, high = (low, high) if value > 0 else (-high, -low)
    else:
        size = math.ceil(size / grid) * grid
        low, high = -size * (least < 0), size
    if least >= 0 and (ceiling := _ceiling(value, words, most)):
        high = min(high, Decimal(ceiling))
        low = Decimal(0) if low == high else low
    parameter = {"type": kind.__name__, "low": kind(low + 0), "high": kind(high)}
    if is_stepped and (kind is float or step > 1):
        parameter["step"] = kind(step)
    return parameter | {"default": value}


def _ceiling(value: float, words: Collection[str], most: float) -> int | None:
    """1 for what looks like a probability, and 100 for a percentage."""
    if _CHANCES.isdisjoint(words):
        return 1 if isinstance(value, float) and value < 1 and most <= 1 else None
    if most <= 1 and (most or isinstance(value, float)):
        return 1
    return 100 if most <= 100 else None


def vector_for(items: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """One parameter for a list of numbers, if they are alike enough to share a range."""
    defaults = [item["default"] for item in items]
    sizes = [abs(value) for value in defaults if value] or [1]
    kinds = {(item["type"], "step" in item) for item in items}
    if len(kinds) > 1 or max(sizes) > VECTOR_SPREAD * min(sizes):
        return None
    vector = {"type": items[0]["type"], "low": min(item["low"] for item in items)}
    vector["high"] = max(item["high"] for item in items)
    if "step" in items[0]:
        vector["step"] = min(item["step"] for item in items)
    return vector | {"size": len(items), "default": defaults}
