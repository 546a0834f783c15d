"""Every command and every tuner, on small and large inputs: seconds and peak memory.

python -m benchmarks.commands
"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.side_by_side import python
from benchmarks.treasure_hunt import scattered_blocks, write_map
from evo.__main__ import COMMANDS
from evo.tuners import BUILT_IN

BOWL = """
import numpy as np
RELEASES_GIL = True
def play_batch(params, seeds):
    distance = sum((value - 0.3) ** 2 for value in params.values())
    return {"score": (seeds % 1000) / 1000 - distance, "first": params["x0"]}
"""


def timed(folder, label, *arguments, code=0, repeats=1):
    runs = []
    for _ in range(repeats):
        began = time.perf_counter()
        memory = python(*arguments, cwd=folder, code=code)
        runs.append(time.perf_counter() - began)
    print(f"  {label:<52}{median(runs):7.2f} s {memory:6.0f} MB", flush=True)


def run(*changes):
    return ["-m", "evo.run", *(f"--set={change}" for change in changes), "--no-report"]


def start_up(folder):
    print("Start-up")
    for command in COMMANDS:
        timed(folder, f"evo.{command} --help", "-m", f"evo.{command}", "--help", repeats=3)
    for slip in ("budgt=1", "tuner.elitism=99", "fixed.enemys=1"):
        timed(folder, f"a config error: {slip}", *run(slip), "paper", code=2, repeats=5)


def tuners(folder):
    print("4,000 games that cost nothing")
    (folder / "bowl.py").write_text(BOWL)
    for size in (3, 30):
        parameters = {f"x{i}": {"type": "float", "low": 0, "high": 1} for i in range(size)}
        config = {"game": "bowl.py", "parameters": parameters, "budget": 4000}
        (folder / "bowl.yaml").write_text(json.dumps(config))
        for name in BUILT_IN:
            front = ["objective=[{maximize: score}, {maximize: first}]"] * (name == "nsga2")
            timed(folder, f"{name}, {size} parameters", *run(f"tuner={name}", *front), "bowl.yaml")
    timed(folder, "a report on 30 parameters", "-m", "evo.plot", max(folder.glob("runs/bowl*")))


def games(folder):
    print("Treasure Hunt")
    for population, generations in ((50, 100), (5000, 20)):
        changes = (f"tuner.population={population}", f"tuner.generations={generations}")
        label = f"{10 * population * generations:,} games at population {population}"
        timed(folder, label, *run(*changes), "paper", "--out", f"population-{population}")
    large = write_map(scattered_blocks(512), folder / "large.txt")
    for name, level in (("50 x 25", "dungeon"), ("512 x 512", large)):
        for enemies in (5, 200):
            changes = (f"fixed.map={level}", f"fixed.enemies={enemies}", "fixed.hero_health=5000")
            small = ("tuner.generations=4", "test_games=200")
            timed(
                folder, f"2,400 games, {name}, {enemies} monsters", *run(*changes, *small), "paper"
            )
    print("Other commands")
    timed(folder, "Ant Hunter's 150 trials, with the report", "-m", "evo.evaluate", "ant_hunter")
    (folder / "hosts").write_text("localhost 2\n")
    timed(folder, "the paper's run through --hosts", *run(), "paper", "--hosts", "hosts")


def stored_runs(folder):
    for name, size in (("population-50", "50,000"), ("population-5000", "a million")):
        print(f"A stored run of {size} games")
        timed(folder, "replaying its log to resume it", *run("test_games=2001"), "--resume", name)
        timed(folder, "evo.load", "-c", f"import evo; evo.load('{name}').best")
        timed(folder, "evo.load and its history", "-c", f"import evo; evo.load('{name}').history()")
        timed(folder, "evo.plot", "-m", "evo.plot", name)
        timed(folder, "evo.replay to a GIF", "-m", "evo.replay", name, "--out", f"{name}.gif")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for measure in (start_up, tuners, games, stored_runs):
            measure(Path(scratch))


if __name__ == "__main__":
    main()
