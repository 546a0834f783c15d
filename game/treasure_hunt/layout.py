"""Where a game takes place: a map, its three marks and its sections, checked and cached."""

import functools
import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.treasure_hunt.maps import BUILT_IN, Map, Position, read_map
from game.treasure_hunt.values import MARKS, VALUES

PLACES = ("map", *MARKS)
SECTION_ROWS, SECTION_COLUMNS = 2, 3
TIMESTAMP_STEP = 0.02  # Seconds. A file this fresh could change again and keep its timestamp.


class Layout:
    """A playable map. `floor`, `sections` and `lairs` (where monsters begin) are grids."""

    def __init__(self, floor: NDArray[np.bool_], marks: Mapping[str, Position]) -> None:
        self.floor = floor
        self.start, self.treasure, self.respawn = (marks[name] for name in MARKS)
        height, width = floor.shape
        rows, columns = np.ogrid[:height, :width]
        band = rows * SECTION_ROWS // height
        self.sections = (band * SECTION_COLUMNS + columns * SECTION_COLUMNS // width).astype("i1")
        self.lairs = floor & (self.sections != self.sections[self.start])
        self.lairs[self.treasure] = False
        self.room = int(self.lairs.sum())

    def check_room(self, enemies: int) -> None:
        if enemies > self.room:
            raise ValueError(
                f"enemies: this map has room for {self.room} outside the start's section, "
                f"not {enemies}; ask for fewer, or add floor"
            )


def layout_for(params: Mapping[str, Any]) -> Layout:
    """The layout that `map`, `start`, `treasure` and `respawn` describe, each a single value."""
    name = params.get("map", VALUES.defaults["map"])
    overrides = tuple(_position(mark, params.get(mark)) for mark in MARKS)
    if isinstance(name, str) and name.lower() in BUILT_IN:
        return _layout(BUILT_IN[name.lower()], None, overrides)
    if not isinstance(name, str | os.PathLike) or not os.path.isfile(name):  # noqa: PTH113
        raise ValueError(
            f"map: there is no file {name!r}; give a map's path, or one of {', '.join(BUILT_IN)}"
        )
    path = Path(name)
    stat = path.stat()
    version = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    if abs(time.time() - stat.st_mtime) < TIMESTAMP_STEP:
        return _layout.__wrapped__(path, version, overrides)
    return _layout(path, version, overrides)


def layouts_for(params: Mapping[str, Any], count: int) -> Iterator[tuple[Layout, Any]]:
    """Each layout that `params` asks for, with an index of the games that are played on it."""
    tuned = {name: params[name].tolist() for name in PLACES if _is_tuned(params.get(name))}
    if not tuned:
        yield layout_for(params), slice(None)
        return
    for name, column in tuned.items():
        if len(column) != count:
            raise ValueError(f"{name}: give one value a seed ({count}), not {len(column)}")
    groups: dict[tuple[str, ...], list[int]] = {}
    for game, key in enumerate(zip(*(map(repr, column) for column in tuned.values()), strict=True)):
        groups.setdefault(key, []).append(game)
    for games in groups.values():
        chosen = {name: column[games[0]] for name, column in tuned.items()}
        yield layout_for({**params, **chosen}), np.array(games)


def _is_tuned(given: Any) -> bool:
    """Whether `given` has a value for each game. A flat array of numbers is one position."""
    return isinstance(given, np.ndarray) and (given.ndim > 1 or given.dtype.kind in "OUT")


def _position(mark: str, given: Any) -> Position | None:
    match given.tolist() if isinstance(given, np.ndarray) else given:
        case None:
            return None
        case [int() | np.integer() as row, int() | np.integer() as column]:
            if not isinstance(row, bool) and not isinstance(column, bool):
                return int(row), int(column)
    raise ValueError(f"{mark}: must be [row, column], two whole numbers, not {given!r}")


@functools.lru_cache(maxsize=16)
def _layout(path: Path, version: object, overrides: tuple[Position | None, ...]) -> Layout:
    """`version` changes when the file does, and is None for a built-in map."""
    floor, marks = read_map(path)
    given = {mark: place for mark, place in zip(MARKS, overrides, strict=True) if place}
    if version is None and not given:
        return Layout(floor, marks)  # The tests vouch for these, which spares importing scipy.
    for mark, place in given.items():
        _check_on_floor(mark, place, floor, path)
    blame = next((mark for mark in ("treasure", "start") if mark in given), "map")
    return _connected_layout(Map(floor, marks | given), f"{blame}: {path}")


def _check_on_floor(mark: str, place: Position, floor: NDArray[np.bool_], path: Path) -> None:
    height, width = floor.shape
    if not (0 <= place[0] < height and 0 <= place[1] < width):
        raise ValueError(
            f"{mark}: {list(place)} is outside {path}; "
            f"rows run from 0 to {height - 1} and columns from 0 to {width - 1}"
        )
    if not floor[place]:
        raise ValueError(f"{mark}: {list(place)} is a wall in {path}; choose a floor cell")


def _connected_layout(drawn: Map, where: str) -> Layout:
    """Supply the missing marks, and make sure that the hero can reach the treasure."""
    from scipy import ndimage

    # No one cuts corners, so the cells that can be reached are those joined by their sides.
    regions, count = ndimage.label(drawn.floor)
    if not count:
        raise ValueError(f"{where}: there is no floor; draw some with .")
    layout = Layout(drawn.floor, _corner_marks(regions) | drawn.marks)
    start, treasure = list(layout.start), list(layout.treasure)
    if start == treasure:
        raise ValueError(f"{where}: the start and the treasure are both at {start}; move one")
    if regions[layout.start] != regions[layout.treasure]:
        raise ValueError(
            f"{where}: the treasure at {treasure} cannot be reached from the start at {start}; "
            "open a passage (no one cuts a wall's corner), or move one of them"
        )
    return layout


def _corner_marks(regions: NDArray[np.int32]) -> dict[str, Position]:
    """The cells of the largest region nearest the lower-left, upper-right and upper-left."""
    rows, columns = np.nonzero(regions == 1 + np.bincount(regions.ravel())[1:].argmax())
    height, width = regions.shape
    marks = {}
    for mark, (row, column) in zip(MARKS, [(height - 1, 0), (0, width - 1), (0, 0)], strict=True):
        nearest = ((rows - row) ** 2 + (columns - column) ** 2).argmin()
        marks[mark] = int(rows[nearest]), int(columns[nearest])
    return marks
