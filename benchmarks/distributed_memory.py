"""Memory over a long `--hosts` run: `python -m benchmarks.distributed_memory [MINUTES]`.

The games sleep, so ten minutes (the default) take little CPU.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import evo

GAME = """
import random, time
def play(params, seed):
    time.sleep(0.02)
    return random.gauss(params["x"], 1)
"""
CONFIG = """
game: napper.py
parameters: {x: {type: float, low: 0, high: 1}}
tuner: {name: ga, population: 50, generations: 1000000, games: 10}
test_games: 100
seed: 1
"""
WORKERS = 8
SAMPLES = 10


def roles(origin):
    """The run's processes, by what they do."""
    children = origin.children()
    broker = [p for p in children if "evo.execution.scoop.broker" in p.cmdline()]
    agent = [p for p in children if "evo.execution.scoop.agent" in p.cmdline()]
    workers = [p for p in agent[0].children() if "resource_tracker" not in str(p.cmdline())]
    games = [p for w in workers for p in w.children()]
    return {"origin": [origin], "broker": broker, "agent": agent, "worker": workers, "game": games}


def main(minutes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "napper.py").write_text(GAME)
        (folder / "config.yaml").write_text(CONFIG)
        (folder / "hosts").write_text(f"localhost {WORKERS}\n")
        command = [sys.executable, "-m", "evo.run", "config.yaml", "--hosts", "hosts"]
        command += ["--out", "run", "--no-report"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, **quiet) as run:
            print("resident MiB, of the largest process in each role")
            for sample in range(1, SAMPLES + 1):
                time.sleep(60 * minutes / SAMPLES)
                sizes = (
                    f"{role} {max(p.memory_info().rss for p in processes) / 2**20:.1f}"
                    for role, processes in roles(psutil.Process(run.pid)).items()
                )
                print(f"{sample * minutes / SAMPLES:4.1f} min:", ", ".join(sizes), flush=True)
            run.terminate()
        print(f"{evo.load(folder / 'run').info['hosts']['localhost']:,} games on {WORKERS} workers")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
