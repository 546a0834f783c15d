"""Every timing benchmark, one after another. Run it with nothing else on the machine.

python -m benchmarks [NAME...]
"""

import subprocess
import sys

TIMINGS = (
    "treasure_hunt",
    "routes",
    "paper_run",
    "busy",
    "warm_start",
    "auto_time",
    "own_game",
    "commands",
    "reports",
    "frames",
    "ant_hunter",
    "distributed",
)

for name in sys.argv[1:] or TIMINGS:
    print(f"\n== python -m benchmarks.{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
