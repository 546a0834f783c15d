"""What SCOOP gains and costs: `python -m benchmarks.distributed [HOSTFILE]`.

It prints the figures of docs/distributed.md. Given a hostfile, it measures only the cost of a
task on those hosts.
"""

import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

import evo
from evo.adapters.game import Game
from evo.config import load_config
from evo.execution.chunk_size import LONGEST_CHUNK, ChunkSizer
from evo.execution.dispatcher import Dispatcher
from evo.execution.pool import Resources, open_pool
from evo.problem.table import Request

GAME = """
import time
def play(params, seed):
    time.sleep(params["sleep"])
    until = time.process_time() + params["work"]
    while time.process_time() < until:
        pass
    return params["x"]
"""
PAPER = Path(__file__).parents[1] / "configs" / "paper.yaml"
BATCH = 500  # a generation of the paper's GA
TASKS = 3000


def one_game_to_a_chunk():
    """With a plain function, as the cost of calling a mock would be counted as the origin's."""
    return mock.patch.object(ChunkSizer, "chunk_size", lambda *_: 1)  # noqa: PT008


def hostfile(folder, workers):
    (folder / "hosts").write_text(f"localhost {workers}\n")
    return folder / "hosts"


@contextmanager
def warmed_up(folder, resources, sleep=0.0, work=0.0):
    """A function that plays one batch and returns its seconds, once every worker has started."""
    (folder / "toy.py").write_text(GAME)
    (folder / "toy.yaml").write_text(f"game: toy.py\nfixed: {{sleep: {sleep}, work: {work}}}\n")
    game = Game.find(load_config(folder / "toy.yaml"))
    with open_pool(game, resources) as pool:

        def play(dispatcher, games, **fixed):
            seeds = np.arange(games).reshape(-1, 1)
            began = time.perf_counter()
            dispatcher.play(Request("search", 0, {"x": np.zeros(games)}, seeds, fixed))
            return time.perf_counter() - began

        with one_game_to_a_chunk():
            play(Dispatcher(game, pool), pool.workers, sleep=0.3)
        timed = partial(play, Dispatcher(game, pool))
        timed(4 * pool.workers)
        yield timed


def sleeping_games(folder):
    began = time.perf_counter()
    with warmed_up(folder, Resources(hosts=hostfile(folder, 16)), sleep=0.05) as play:
        start = time.perf_counter() - began
        seconds = statistics.median(play(BATCH) for _ in range(5))
    speed_up = BATCH * 0.05 / seconds
    print(f"50 ms sleeping games, 16 workers: {speed_up:.1f}x, {speed_up / 16:.0%} of ideal")
    print(f"  starting and warming those workers: {start:.1f} s")


def busy_games(folder):
    """In turns, so that any other load on the machine falls on both alike."""
    scoop = Resources(hosts=hostfile(folder, 2))
    with (
        warmed_up(folder, Resources(2), work=0.01) as on_processes,
        warmed_up(folder, scoop, work=0.01) as on_scoop,
    ):
        pairs = [(on_processes(BATCH // 2), on_scoop(BATCH // 2)) for _ in range(5)]
    ratio = statistics.median(there / here for here, there in pairs)
    print(f"10 ms CPU games, 2 workers: --hosts takes {ratio:.2f} of the process pool's time")


def papers_run(folder):
    ways = {"threads": {"workers": 2}, "--hosts": {"hosts": hostfile(folder, 2)}}
    for name, where in ways.items():
        times = []
        for repeat in range(3):
            began = time.perf_counter()
            evo.run_config(PAPER, out=folder / f"{name}-{repeat}", **where)
            times.append(time.perf_counter() - began)
        print(f"the paper's run, 2 workers, {name}: {statistics.median(times):.2f} s")


def task_costs(folder, hosts):
    """The CPU seconds that an empty task costs each process on this machine."""
    with warmed_up(folder, Resources(hosts=hosts)) as play, one_game_to_a_chunk():
        me = psutil.Process()
        roles = {
            "origin": [me],
            "broker": [p for p in me.children() if "scoop.broker" in str(p.cmdline())],
            "ssh": [p for p in me.children() if p.name() == "ssh"],
            "worker and game": [p for child in me.children() for p in child.children(True)],
        }

        def used():
            return np.array([sum(sum(p.cpu_times()[:2]) for p in ps) for ps in roles.values()])

        before = used()
        play(TASKS)
        costs = dict(zip(roles, (used() - before) / TASKS, strict=True))
        delay = statistics.median(play(1) for _ in range(200))
    costs = {role: cost for role, cost in costs.items() if roles[role]}
    print("CPU per task:", ", ".join(f"{role} {1000 * c:.2f} ms" for role, c in costs.items()))
    print(f"one task there and back: {1000 * delay:.2f} ms")
    return costs


def game_cost(folder):
    """The origin's CPU seconds for each further game: tuner, dispatch and log together."""
    used = []
    for generations in (100, 500):
        began = time.process_time()
        changes, out = {"tuner.generations": generations}, folder / f"cost-{generations}"
        evo.run_config(PAPER, changes, out=out, hosts=hostfile(folder, 1))
        used.append(time.process_time() - began)
    cost = (used[1] - used[0]) / (400 * BATCH)
    print(f"origin's CPU per game (the paper's GA, with its log): {1e6 * cost:.1f} us")
    return cost


def model(costs, per_game):
    print(f"model, with {LONGEST_CHUNK} s chunks: workers, origin's load, broker's, shortest game")
    for workers in (16, 100, 1000):
        origin, broker = (workers * costs[role] / LONGEST_CHUNK for role in ("origin", "broker"))
        shortest = f"{1000 * workers * per_game / (1 - origin):.2g} ms" if origin < 1 else "none"
        print(f"  {workers:>5} {origin:6.1%} {broker:6.1%} {shortest}")
    for role in ("origin", "broker"):
        print(f"  the {role} is saturated by {LONGEST_CHUNK / costs[role]:,.0f} workers")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if sys.argv[1:]:
            task_costs(folder, Path(sys.argv[1]).absolute())
            return
        sleeping_games(folder)
        busy_games(folder)
        papers_run(folder)
        model(task_costs(folder, hostfile(folder, 16)), game_cost(folder))


if __name__ == "__main__":
    main()
