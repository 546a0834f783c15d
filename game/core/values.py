"""Declaring a game's named values, checking what users give, and packing it for a kernel."""

import difflib
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Metrics = dict[str, NDArray[Any]]  # What `play_batch` returns: by name, a number for each seed.


class Number(NamedTuple):
    """A value from `low` to `high`, both included. It is whole if its default is an `int`."""

    default: float
    low: float
    high: float

    def packed(self, name: str, given: Any) -> Any:
        """`given`, one number or an array of them, once it is known to be in range."""
        for value in self._suspects(given):
            if not self._allows(value):
                kind = "a whole number" if isinstance(self.default, int) else "a number"
                shown = value.item() if isinstance(value, np.generic) else value
                raise ValueError(
                    f"{name}: must be {kind} from {self.low} to {self.high}, not {shown!r}"
                )
        return given

    def _suspects(self, given: Any) -> list[Any]:
        """The few of `given` that decide whether all are allowed."""
        if not (isinstance(given, np.ndarray) and given.dtype.kind in "iuf" and given.size):
            return _each(given)
        suspects = [given.min(), given.max()]
        if given.dtype.kind == "f" and isinstance(self.default, int):
            suspects.append(given[(given != given.round()).argmax()])
        return suspects

    def _allows(self, value: Any) -> bool:
        return bool(
            isinstance(value, int | float | np.integer | np.floating)
            and not isinstance(value, bool)
            and self.low <= value <= self.high
            and (isinstance(self.default, float) or value == int(value))
        )


class Choice(NamedTuple):
    """One of some words, in any letter case. A kernel sees the word's position in `words`."""

    default: str
    words: tuple[str, ...]

    def packed(self, name: str, given: Any) -> Any:
        """The position of `given`, one word or an array of them."""
        positions = {word.lower(): position for position, word in enumerate(self.words)}
        found = [positions.get(str(value).lower()) for value in _each(given)]
        if None in found:
            wrong = _each(given)[found.index(None)]
            raise ValueError(f"{name}: must be one of {', '.join(self.words)}, not {wrong!r}")
        return found if isinstance(given, np.ndarray) else found[0]


def number(default: float, low: float, high: float) -> Any:
    """A `Number` as a field of a game's `Setting`. Type checkers then go by the annotation."""
    return Number(default, low, high)


def choice(default: str, words: tuple[str, ...]) -> Any:
    """A `Choice` as a field of a game's `Setting`."""
    return Choice(default, words)


class Values:
    """A game's values. Those in `others` are only named here: the game checks them itself."""

    def __init__(
        self, declared: Mapping[str, Number | Choice], others: Mapping[str, Any] | None = None
    ) -> None:
        self.declared = declared
        defaults = {name: value.default for name, value in declared.items()}
        self.defaults: Mapping[str, Any] = MappingProxyType({**defaults, **(others or {})})
        row = {name: declared[name].packed(name, value) for name, value in defaults.items()}
        self.dtype = np.dtype([(name, type(value)) for name, value in row.items()], align=True)
        self._default_row = np.array([tuple(row.values())], self.dtype)

    def table(self, params: Mapping[str, Any], games: int = 1) -> Any:
        """One record a game, with a field for each declared value.

        Each of `params` is one value for all games, or an array with one a game. Raises
        ValueError, starting with the name at fault and a colon.
        """
        table = self._default_row.repeat(games)
        for name, given in params.items():
            if isinstance(given, np.ndarray) and name in self.declared and given.shape != (games,):
                raise ValueError(f"{name}: give one value a seed ({games}), not {given.shape}")
            if name in self.declared:
                table[name] = self.declared[name].packed(name, given)
            elif name not in self.defaults:
                raise ValueError(f"{name}: the game has no such value; {hint(name, self.defaults)}")
        return table


def seed_array(seeds: Any) -> NDArray[np.int64]:
    """`seeds` in the one form that kernels are compiled for."""
    array = np.asarray(seeds)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError("seeds: must be a flat list of whole numbers that fit in 64 bits")
    return array.astype(np.int64)


def hint(wrong: object, names: Iterable[str]) -> str:
    """The nearest of `names`, or else all of them."""
    near = difflib.get_close_matches(str(wrong).lower(), list(names), n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"


def _each(given: Any) -> list[Any]:
    return list(given.tolist()) if isinstance(given, np.ndarray) else [given]
