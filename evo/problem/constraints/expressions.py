"""Arithmetic on the parameters' numbers, with its slopes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from evo.core.arrays import Floats


@dataclass(frozen=True)
class Linear:
    """A weighted sum of the numbers, plus a constant."""

    weights: Floats
    constant: float

    def at(self, numbers: Floats) -> tuple[Floats, Floats]:
        """The values (n,) and the slopes (n, numbers), or one row for all, at (n, numbers)."""
        return numbers @ self.weights + self.constant, self.weights[np.newaxis]


@dataclass(frozen=True)
class Operation:
    """One of `OPERATIONS`, applied to the operands from the left."""

    name: str
    operands: Sequence["Expression"]

    def at(self, numbers: Floats) -> tuple[Floats, Floats]:
        return reduce(self._apply, (each.at(numbers) for each in self.operands))

    def _apply(
        self, left: tuple[Floats, Floats], right: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        values, *partials = OPERATIONS[self.name](left[0], right[0])
        first, second = (np.nan_to_num(np.reshape(each, (-1, 1)) * 1.0) for each in partials)
        return values, first * left[1] + second * right[1]


Expression = Linear | Operation

OPERATIONS: dict[str, Callable[[Floats, Floats], tuple[Floats, Any, Any]]] = {
    # Each gives its value, and its derivatives by the two operands.
    "+": lambda a, b: (a + b, 1, 1),
    "*": lambda a, b: (a * b, b, a),
    "/": lambda a, b: (a / b, 1 / b, -a / b**2),
    "//": lambda a, b: (a // b, 1 / b, -a / b**2),
    "%": lambda a, b: (a % b, 1, -(a // b)),
    "**": lambda a, b: (a**b, b * a ** (b - 1), a**b * np.log(a)),
    "min": lambda a, b: (np.minimum(a, b), a <= b, a > b),
    "max": lambda a, b: (np.maximum(a, b), a >= b, a < b),
}


def is_constant(expression: Expression) -> bool:
    return isinstance(expression, Linear) and not expression.weights.any()


def scaled(expression: Expression, factor: float, size: int) -> Expression:
    """`expression` times `factor`, where there are `size` numbers."""
    return apply("*", [Linear(np.zeros(size), factor), expression])


def apply(name: str, operands: Sequence[Expression]) -> Expression:
    """An operation, worked out at once where the result is linear."""
    linear = [each for each in operands if isinstance(each, Linear)]
    if len(linear) < len(operands):
        return Operation(name, operands)
    varied = [not is_constant(each) for each in linear]
    is_scaled = (name == "*" and sum(varied) == 1) or (name == "/" and varied == [True, False])
    if name != "+" and any(varied) and not is_scaled:
        return Operation(name, operands)
    with np.errstate(all="ignore"):
        values, slopes = Operation(name, operands).at(np.zeros((1, len(linear[0].weights))))
    return Linear(np.nan_to_num(slopes[0]), float(values[0]))
