"""Choices that are lists, mappings or null, as they stand in a column."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np


class Boxed:
    """Such a value, made hashable. Unboxed, None would read as inactive, and a list as a vector.

    Two boxes are equal if their values are. `unboxed` gives a copy of the value.
    """

    __slots__ = ("_key", "_value")

    def __init__(self, value: Any) -> None:
        self._value = unboxed(value)
        self._key = frozen(self._value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Boxed) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return repr(self._value)


def boxed(value: Any) -> Any:
    """`value` in a box, if it is a list, a mapping or None."""
    return Boxed(value) if value is None or isinstance(value, list | tuple | dict) else value


def unboxed(value: Any) -> Any:
    """A copy of `value` as plain data, with no box, tuple or array at any depth."""
    match value:
        case str() | int() | float() if not isinstance(value, np.generic):
            return value
        case Boxed():
            return unboxed(value._value)
        case list() | tuple():
            return list(map(unboxed, value))
        case np.ndarray() | np.generic():
            return value.tolist()
        case Mapping():
            return {key: unboxed(inner) for key, inner in value.items()}
    return value


def frozen(value: Any) -> Hashable:
    """A hashable stand-in for plain data. The order of a mapping's keys does not count."""
    if isinstance(value, list):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return frozenset((key, frozen(inner)) for key, inner in value.items())
    return value
