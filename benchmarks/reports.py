"""Time and size of reports, each in a fresh process, imports included."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import evo

SCRIPT = """
import re, sys, time
from evo.report import write_report
from evo.storage import Run
write_report(Run(sys.argv[1]))
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def bowl(params, seeds):
    miss = sum((params[f"x{axis}"] - 0.3) ** 2 for axis in range(5))
    return {"score": np.sin(seeds) - 4 * miss}


def runs(folder):
    thirty = {f"x{axis}": {"type": "float", "low": 0, "high": 1} for axis in range(30)}
    million = {"tuner.generations": 2000}
    yield "the paper's run", 5, evo.run_config("paper", out=folder / "paper")
    yield "the same, with a million games", 1, evo.run_config("paper", million, out=folder / "long")
    for games in (10_000, 1_000_000):
        wide = evo.tune(bowl, thirty, budget=games, tuner="random", out=folder / str(games))
        yield f"30 parameters, {games:,} games", 1, wide


def measure(folder):
    began = time.perf_counter()
    cpu, kilobytes = subprocess.check_output([sys.executable, "-c", SCRIPT, folder]).split()
    return time.perf_counter() - began, float(cpu), int(kilobytes) / 1000


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for label, repeats, run in runs(Path(scratch)):
            seconds, cpu, memory = np.median([measure(run.folder) for _ in range(repeats)], axis=0)
            size = (run.folder / "report.html").stat().st_size / 1e6
            print(f"{label}: {seconds:.2f} s ({cpu:.2f} s of CPU), {size:.2f} MB on disk, ", end="")
            print(f"{memory:.0f} MB of memory", flush=True)


if __name__ == "__main__":
    main()
