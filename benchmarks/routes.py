"""One route search, against tcod and pyastar2d (`pip install tcod pyastar2d`).

    python -m benchmarks.routes [FILE.map ...]

As in a game, each map has one treasure, and searches start from random cells, with and without
five monster zones. Ours always runs A* in full here; a game skips it when no zone is in the way.
The peers cut wall corners, and pyastar2d prices a diagonal as 1, so their routes differ from ours.
Marking zones is timed for us but not for them.

For a Moving AI map with a FILE.map.scen beside it, each scenario's route is also compared with
the published optimal length.
"""

import argparse
import math
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyastar2d
import tcod.path

from benchmarks.treasure_hunt import scattered_blocks, write_map
from game.core.compiled import kernel
from game.treasure_hunt.layout import Layout, layout_for
from game.treasure_hunt.pathfinding import block_zone, find_route, forget, new_search
from game.treasure_hunt.survey import UNREACHABLE, cell_at, survey

ZONES, RADIUS = 5, 9


@kernel
def search_each(dungeon, search, origins, zones, first, stop):
    """Search from origins[first:stop], around `zones` [searches, zones, 2]; the last length."""
    length = 0
    for index in range(first, stop):
        forget(search)
        for zone in zones[index]:
            block_zone(dungeon, search, zone[0] + 1, zone[1] + 1, RADIUS)
        length = find_route(dungeon, search, origins[index])
    return length


def microseconds(action):
    """CPU time: the least of three tries."""
    times = []
    for _ in range(3):
        began = time.process_time()
        action()
        times.append(1e6 * (time.process_time() - began))
    return min(times)


def draw_cases(layout, count, zone_count):
    """Origins, zone centres and open cells, leaving out cases that a zone decides at once."""
    dungeon, generator = survey(layout), np.random.default_rng(0)
    spots = np.argwhere(dungeon.cost.reshape(-1, dungeon.stride)[1:-1, 1:-1] < UNREACHABLE)
    rows, columns = np.indices(layout.floor.shape, sparse=True)
    cases = []
    while len(cases) < count:
        origin, *centres = map(tuple, generator.choice(spots, 1 + zone_count).tolist())
        free = layout.floor.copy()
        for row, column in centres:
            free &= (rows - row) ** 2 + (columns - column) ** 2 > RADIUS
        if free[origin] and free[layout.treasure] and origin != layout.treasure:
            cases.append((origin, centres, free))
    return cases


def time_ours(layout, cases):
    """Microseconds a search: called from Python, and from compiled code as a game calls it."""
    dungeon = survey(layout)
    search = new_search(len(dungeon.moves))
    origins = np.array([cell_at(layout, origin) for origin, _, _ in cases])
    zones = np.array([centres for _, centres, _ in cases], int).reshape(len(cases), -1, 2)
    run = partial(search_each, dungeon, search, origins, zones)
    called = microseconds(lambda: [search.route[: run(n, n + 1)].copy() for n in range(len(cases))])
    inside = microseconds(lambda: run(0, len(cases)))
    return called / len(cases), inside / len(cases)


def time_peers(layout, cases):
    goal, spent = layout.treasure, {"tcod": 0.0, "pyastar2d": 0.0}
    for origin, _, free in cases:
        finder = tcod.path.AStar(free.astype(np.int8), diagonal=1.4)
        weights = np.where(free, 1, np.inf).astype(np.float32)
        spent["tcod"] += microseconds(partial(finder.get_path, *origin, *goal))
        spent["pyastar2d"] += microseconds(
            partial(pyastar2d.astar_path, weights, origin, goal, True)
        )
    return {name: total / len(cases) for name, total in spent.items()}


def compare(name):
    layout = layout_for({"map": name})
    survey(layout)
    once = microseconds(lambda: survey.__wrapped__(layout))
    height, width = layout.floor.shape
    print(f"{Path(name).name} ({width} x {height}): {once:.0f} us once for the map and treasure")
    for zone_count in (0, ZONES):
        cases = draw_cases(layout, 500 if layout.floor.size < 50_000 else 40, zone_count)
        (called, inside), peers = time_ours(layout, cases), time_peers(layout, cases)
        fastest = min(peers.values())
        print(
            f"  {zone_count} zones: ours {inside:.1f} us ({fastest / inside:.1f}x), "
            f"or {called:.1f} from Python ({fastest / called:.1f}x); "
            + ", ".join(f"{peer} {spent:.1f}" for peer, spent in peers.items())
        )


def check_scenarios(name, scenarios):
    floor, misses = layout_for({"map": name}).floor, []
    for line in scenarios.read_text().splitlines()[1:]:
        if fields := line.split():
            x, y, goal_x, goal_y = map(int, fields[4:8])
            layout = Layout(
                floor, {"start": (y, x), "treasure": (goal_y, goal_x), "respawn": (y, x)}
            )
            dungeon = survey(layout)
            search = new_search(len(dungeon.moves))
            origins, no_zones = np.array([dungeon.start]), np.zeros((1, 0, 2), int)
            steps = search_each(dungeon, search, origins, no_zones, 0, 1)
            length = np.where(search.route[:steps] < 4, 1, math.sqrt(2)).sum()
            misses.append(abs(length - float(fields[8])) / max(float(fields[8]), 1))
    print(f"  {len(misses)} scenarios: at most {max(misses):.3%} from the published length")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", metavar="FILE.map")
    with tempfile.TemporaryDirectory() as folder:
        large = write_map(scattered_blocks(512), Path(folder) / "scattered-blocks.txt")
        for name in ("dungeon", "labyrinth", *parser.parse_args().maps, large):
            compare(name)
            if Path(f"{name}.scen").exists():
                check_scenarios(name, Path(f"{name}.scen"))


if __name__ == "__main__":
    main()
